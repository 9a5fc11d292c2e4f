"""Commands for reviewers and auditors."""
