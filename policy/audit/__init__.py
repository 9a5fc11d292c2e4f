"""Checks that give findings for a person. None of them changes a verdict."""
