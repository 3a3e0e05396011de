"""Flashpoint has players, squads and matches."""

from tracker.rulesets.base.words import Words

WORDS = Words(encounter="match", encounters="matches")
