"""Sends claims through a real service while breaking it, then audits what it published."""
