"""Clients' documents, and the drafts of terms that people are working on."""
