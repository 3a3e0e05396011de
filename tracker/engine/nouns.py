"""What a game calls the things that every game has."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Nouns:
    encounter: str = "encounter"
    encounters: str = "encounters"
    # An encounter, once it is being played.
    fight: str = "fight"
    fights: str = "fights"
    combatant: str = "combatant"
    combatants: str = "combatants"
    # Those whom the players bring.
    party: str = "the party"
    # One of a kind, where a template is copied.
    character: str = "character"
    characters: str = "characters"
    player_character: str = "player character"
    named_character: str = "named character"
    template: str = "template"
    templates: str = "templates"
    # Characters and templates together.
    roster: str = "characters"
    # What attacks deal.
    wounds: str = "wounds"

    def own(self, noun: str) -> str:
        """The game's word for one of the nouns above, such as “Player character”. Any other stays as it is."""
        return str(vars(self).get(noun.lower().replace(" ", "_"), noun))
