"""Files of terms: YAML, JSON or a spreadsheet."""
