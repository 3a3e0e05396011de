"""Flashpoint has players, squads and matches."""

from tracker.engine.nouns import Nouns

NOUNS = Nouns(
    encounter="match",
    encounters="matches",
    fight="match",
    fights="matches",
    combatant="model",
    combatants="models",
    party="squads",
    character="named model",
    characters="named models",
    player_character="player’s model",
    named_character="named model",
    template="model",
    templates="models",
    roster="models",
)
