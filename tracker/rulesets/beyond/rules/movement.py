"""The move of a turn, on the map or without one."""

from typing import Literal

from tracker.engine.copying import replace
from tracker.engine.maps.grids import Space
from tracker.engine.story import count
from tracker.rulesets.beyond.rules.state import BeyondFight, BeyondPlay, Fighter
from tracker.rulesets.beyond.rules.turns import Action, TurnCommand, spend_action

WALK, RUN = 3, 6


def spaces_left(fighter: Fighter) -> int:
    return max(0, (RUN if fighter.pace == "run" else WALK) - fighter.moved)


class Walk(TurnCommand):
    """The whole move at once, for a fighter who is not on a map."""

    kind: Literal["walk"] = "walk"

    def objection(self, fight: BeyondFight, actor: Fighter) -> str | None:
        return super().objection(fight, actor) or (None if spaces_left(actor) else f"{actor.called} has already moved.")

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        play.say("moved", _travel(play, actor, spaces_left(actor)), " moves.")


class Run(TurnCommand):
    kind: Literal["run"] = "run"

    def objection(self, fight: BeyondFight, actor: Fighter) -> str | None:
        if actor.pace == "run":
            return super().objection(fight, actor) or f"{actor.called} is already running."
        too_late = f"{actor.called} has taken an action, and so cannot run."
        return super().objection(fight, actor) or (too_late if actor.action_used else None)

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        # On a map the spaces are spent by tapping where it goes.
        runner = _break_into_run(play, actor)
        play.say("moved", _travel(play, runner, 0 if actor.at else spaces_left(runner)), " runs.")


class MoveCarefully(Action):
    kind: Literal["move-carefully"] = "move-carefully"

    def objection(self, fight: BeyondFight, actor: Fighter) -> str | None:
        moved = actor.moved or actor.pace == "run"
        return super().objection(fight, actor) or (f"{actor.called} has already moved this turn." if moved else None)

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        careful = replace(actor, pace="careful")
        play.say("moved", _travel(play, careful, 0 if actor.at else WALK), " moves carefully.")


def _break_into_run(play: BeyondPlay, actor: Fighter) -> Fighter:
    play.put(replace(actor, pace="run"))
    if not play.fight.settings.run_keeps_action:
        spend_action(play, actor.id)
    return play.get(actor.id)


def _travel(play: BeyondPlay, mover: Fighter, spaces: int) -> Fighter:
    return play.put(replace(mover, moved=mover.moved + spaces, in_cover=mover.in_cover and mover.pace == "careful"))


def _bars_the_way(other: Fighter, mover: Fighter) -> bool:
    return other.id != mover.id and (other.is_object or (other.side != mover.side and other.is_contender))


def paths(fight: BeyondFight, mover: Fighter) -> dict[Space, int]:
    """The steps to each space that even a run could still get to."""
    if not (fight.map and mover.at):
        return {}
    enemies = {c.at for c in fight.combatants if c.at and c.able and not c.hidden and _bars_the_way(c, mover)}
    return fight.map.reach(mover.at, RUN - mover.moved, enemies)


def reach(fight: BeyondFight, mover: Fighter) -> tuple[tuple[Space, ...], ...]:
    """The spaces that a move reaches, and then those that take a run."""
    if TurnCommand(kind="", actor=mover.id).objection(fight, mover):
        return ()
    steps, left = paths(fight, mover), spaces_left(mover)
    may_run = Run(actor=mover.id).objection(fight, mover) is None
    return tuple(s for s in steps if steps[s] <= left), tuple(s for s in steps if steps[s] > left and may_run)


def move_on_map(play: BeyondPlay, mover: Fighter, to: Space) -> None:
    play.check_rule(TurnCommand(kind="", actor=mover.id).objection(play.fight, mover))
    steps = paths(play.fight, mover).get(to)
    if steps is None:
        play.check_rule(f"{mover.called} cannot get there this turn, even at a run.")
        steps = play.fight.distance(mover, replace(mover, at=to)) or 0
    elif steps > spaces_left(mover):
        play.check_rule(Run(actor=mover.id).objection(play.fight, mover))
        mover = _break_into_run(play, mover)
    verb = "runs" if mover.pace == "run" else "moves"
    # How far a foe went would tell where in the fog it is.
    is_lost = mover.is_foe and play.fight.map is not None and not play.fight.map.shows(to)
    play.say("moved", _travel(play, replace(mover, at=to), steps), f" {verb} {count(steps, 'space')}.", private=is_lost)
