"""What is published about a claim."""
