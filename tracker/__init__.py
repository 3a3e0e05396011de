"""Roundkeeper: an encounter tracker for a real table."""
