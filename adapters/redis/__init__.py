"""Reaching a Redis, or starting one. What is kept in it is the business of `adapters.ledger`."""
