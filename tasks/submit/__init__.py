"""Getting claims in: from files, uploads and the claims stream."""
