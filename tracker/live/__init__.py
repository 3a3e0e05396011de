"""Serving the app, and pushing changes to open screens."""
