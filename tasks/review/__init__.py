"""What a reviewer sees of a claim, and does about it."""
