"""An event's standings and pairings. Pure, and of no game."""
