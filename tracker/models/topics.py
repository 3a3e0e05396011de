"""What a change can be about, when it is not about the whole campaign. A screen is drawn again only for its own topics."""

from tracker.models.encounters import Encounter

# Which tables there are, and their results.
LOBBY = "lobby"
# How the matches at them stand, and who is ready.
SCORES = "scores"


def of_fight(pk: int) -> str:
    return f"fight:{pk}"


def of_player(pk: int) -> str:
    return f"player:{pk}"


def of_encounter(encounter: Encounter) -> frozenset[str] | None:
    """Only a match at a table is sure to concern no other screen."""
    return frozenset([of_fight(encounter.pk)]) if encounter.table_number else None
