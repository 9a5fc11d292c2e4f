"""What leaves at month end: hand-overs for billing, and messages for claimants."""
