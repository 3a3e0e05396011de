"""The games. Adding one is a folder here, a line below, and a module of forms in `tracker.web.forms`."""

from tracker.engine.game import Game
from tracker.rulesets import beyond, flashpoint

GAMES: dict[str, Game] = {game.rules.key: game for game in (beyond.GAME, flashpoint.GAME)}
