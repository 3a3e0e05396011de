"""Bringing the fog up to date after a step, and with it which foes the players see."""

from tracker.engine.copying import replace
from tracker.engine.maps.fog import looked_at
from tracker.engine.play import AnyPlay
from tracker.engine.state import Combatant
from tracker.engine.visibility import Words

# The kind of the event that shows the players a foe.
SIGHTED = "sighted"


def sees_for_the_party(combatant: Combatant) -> bool:
    """The view from an ally who is hidden would give that ally away."""
    return combatant.kind == "player" or not (combatant.hidden or _is_apart(combatant))


def _is_apart(combatant: Combatant) -> bool:
    return combatant.is_foe or combatant.waiting or combatant.is_passive


def look_around(play: AnyPlay, *, quietly: bool = False) -> None:
    """A command that names a newcomer calls this first, quietly, or it would name one who is in the fog."""
    fight, board = play.fight, play.fight.map
    if board and board.fog == "as-seen":
        return
    if board and board.fog != "off":
        eyes = [c.at for c in fight.combatants if c.at and sees_for_the_party(c)]
        # The GM may try the party's tokens in several places before play.
        board = looked_at(board, eyes, remember=fight.phase != "preparing")
        play.fight = replace(fight, map=board)
    elif not any(c.fogged for c in fight.combatants):
        return
    came, went = list[Combatant](), list[Combatant]()
    for c in (c for c in fight.combatants if not c.is_marked_hidden):
        fogged = _is_apart(c) and board is not None and not board.shows(c.at)
        if fogged != c.fogged:
            play.put(replace(c, hidden=fogged, fogged=fogged))
            (went if fogged else came).append(c)
    if (came or went) and not quietly and fight.phase != "preparing":
        play.settle_names()
        _tell(play, "lost-sight", [c for c in went if c.able], "goes", "go", " out of sight.")
        _tell(play, SIGHTED, [play.get(c.id) for c in came], "comes", "come", " into sight.")


def _tell(play: AnyPlay, kind: str, combatants: list[Combatant], one: str, several: str, rest: str) -> None:
    words: list[Words] = []
    for position, combatant in enumerate(sorted(combatants, key=lambda c: c.joined)):
        words += [" and " if position == len(combatants) - 1 else ", ", combatant]
    if words:
        play.say(kind, *words[1:], f" {one if len(combatants) == 1 else several}{rest}")
