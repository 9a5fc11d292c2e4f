"""Drafting terms and answering questions with a hosted model. Code checks all that it says."""
