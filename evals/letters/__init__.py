"""Documents that state expense terms, and how well terms written from them decide claims."""
