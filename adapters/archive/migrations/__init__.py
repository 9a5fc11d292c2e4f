"""Alembic's scripts. Revisions are numbered 0001, 0002 and so on."""
