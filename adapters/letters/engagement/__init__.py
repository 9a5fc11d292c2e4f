"""An engagement's id, client, matter, period and currency, where the documents state them plainly.

A wrong period or matter would query every claim, so whatever is doubtful is left out.
"""
