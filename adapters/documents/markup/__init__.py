"""From formats that mark their own structure, or only hint at it, to blocks."""
