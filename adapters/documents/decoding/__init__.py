"""From a PDF or a picture to words at places on a page, for receipts and letters alike."""
