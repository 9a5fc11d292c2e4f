"""What reads the terms in a client's documents, and finds passages in them."""
