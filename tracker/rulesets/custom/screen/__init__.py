"""How it looks in play."""
