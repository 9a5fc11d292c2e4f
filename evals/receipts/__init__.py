"""Generated receipts with their truth, and the receipt reader's score on them."""
