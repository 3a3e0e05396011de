"""Reads. A record and a viewer become a finished screen object, which is all that a live template is given."""
