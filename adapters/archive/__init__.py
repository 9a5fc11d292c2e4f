"""The record of every claim, in SQLite or PostgreSQL. `adapters.ledger.archiving` fills it."""
