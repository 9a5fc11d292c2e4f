"""The pages that need only one module each."""
