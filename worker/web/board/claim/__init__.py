"""The page of one claim, and its parts."""
