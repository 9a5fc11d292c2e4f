"""Checking a claim: in this process, or as a task of the service."""
