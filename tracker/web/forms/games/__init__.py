"""The forms for each game's own numbers."""

from tracker.rulesets.base.game import Game
from tracker.web.forms.base import GameForms
from tracker.web.forms.games import beyond, custom, flashpoint

# By the game's key.
FORMS: dict[str, GameForms] = {"beyond": beyond.FORMS, "flashpoint": flashpoint.FORMS, "custom": custom.FORMS}


def game_forms(game: Game) -> GameForms:
    return FORMS.get(game.rules.key, GameForms())
