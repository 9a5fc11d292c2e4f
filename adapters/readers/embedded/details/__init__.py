"""What a description says beyond the nine standard categories and a count."""
