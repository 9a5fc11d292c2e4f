"""The extractor that needs no key: a small model finds the clauses, and a grammar reads them."""
