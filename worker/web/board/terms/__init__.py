"""The Terms pages: what is registered, drafts of changes, and the documents behind both."""
