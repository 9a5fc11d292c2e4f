"""What a claimant states, and what a model reads in it."""
