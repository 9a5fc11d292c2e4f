"""The rules for each unit that an expense is counted in."""
