"""The games. Adding one is a folder here, a line below, and its forms in `tracker.web.forms.games`."""

from tracker.rulesets import beyond, custom, flashpoint
from tracker.rulesets.base.game import Game

GAMES: dict[str, Game] = {game.rules.key: game for game in (beyond.GAME, flashpoint.GAME, custom.GAME)}
