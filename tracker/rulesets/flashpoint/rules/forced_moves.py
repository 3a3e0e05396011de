"""Forced moves: being thrown or pushed one cube, into a wall, off a ledge or among enemies."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.maps.terrain import WALL
from tracker.engine.prompts import ChoicePrompt, DicePrompt, Option, source_of
from tracker.engine.state import Phase
from tracker.engine.story import Die, Roll, Span, Throw, count
from tracker.rulesets.flashpoint.rules.casualties import (
    Blame,
    outcome_for,
    pin,
    roll_survive,
    suffer,
    tell_aside,
    tell_test,
)
from tracker.rulesets.flashpoint.rules.cubes import DIRECTIONS, MOST_LEVEL, Cube, cube_of, is_full, label_for
from tracker.rulesets.flashpoint.rules.damage import Punch
from tracker.rulesets.flashpoint.rules.dice import Pool, roll_test
from tracker.rulesets.flashpoint.rules.keywords import abilities_of, apply_keywords
from tracker.rulesets.flashpoint.rules.plan import Plan
from tracker.rulesets.flashpoint.rules.state import Match, MatchPlay, Model

WALL_DICE = 4


def roll_scatter(play: MatchPlay, key: str, owner: str, label: str) -> str:
    answer = play.dice(DicePrompt(key=key, owner=owner, label=f"{label}: 1 die", count=1, sides=8))
    direction = list(DIRECTIONS)[answer.faces[0] - 1]
    throw = Throw((Die(answer.faces[0], 8),))
    play.rolls[key] = Roll(
        label=label, throws=(throw,), result=(Span(direction, "strong"),), source=source_of(answer), by=owner
    )
    return direction


def knock_back(play: MatchPlay, key: str, attacker: Model, model: Model, blame: Blame) -> bool:
    here, origin = cube_of(model), cube_of(attacker)
    direction = "back"
    if here and origin and here.at != origin.at:
        offset = (here.at[0] - origin.at[0], here.at[1] - origin.at[1])
        # The one of the eight directions that is nearest to straight away.
        direction = max(
            DIRECTIONS,
            key=lambda d: (DIRECTIONS[d][0] * offset[0] + DIRECTIONS[d][1] * offset[1]) / abs(complex(*DIRECTIONS[d])),
        )
    elif here:
        options = tuple(Option(each, each.capitalize()) for each in DIRECTIONS)
        label = f"Which way is {model.badge} pushed?"
        (direction,) = play.choose(
            ChoicePrompt(key=f"{key}.way", owner=attacker.id, label=label, options=options, default=("up",))
        )
    return force(play, key, model, f"is pushed {direction}", direction, blame)


def force(play: MatchPlay, key: str, model: Model, words: str, direction: str, blame: Blame) -> bool:
    """Says whether the model changed cubes."""
    here = cube_of(model)
    there = here.step(direction) if here else None
    landing = _on_board(play, key, model, there) if there else _ask_the_table(play, key, model, words)
    if landing in ("stays", "wall"):
        tell_aside(
            play, model, f" {words}, {'into a wall' if landing == 'wall' else 'but has nowhere to go'}.", rolls=(key,)
        )
        if landing == "wall" and _impact(play, key, model, "Wall", WALL_DICE, blame):
            pin(play, model.id)
        return False
    among = play.fight.find(landing)
    cube = label_for(play, among) if among else ""
    model = play.put(replace(model, at=there.at if there else None, cube=cube, crouched=False))
    tell_aside(play, model, f" {words}.", rolls=(key,))
    if landing.isdecimal() and not among:
        fall(play, key, model, int(landing), blame)
    return True


def _on_board(play: MatchPlay, key: str, model: Model, there: Cube) -> str:
    board = play.fight.map
    assert board is not None
    if not board.holds(there.at) or is_full(play.fight, there, model):
        return "stays"
    is_walled_off = board.is_drawn and model.at is not None and there.at not in board.reach(model.at, 1)
    if board.at(there.at) == WALL or is_walled_off:
        return "wall"
    if not there.level:
        return "lands"
    # The board does not know which cubes have a floor.
    drops = (Option(str(levels), f"Falls {count(levels, 'level')}") for levels in range(1, there.level + 1))
    return _choose(play, key, model, f"Does {model.badge} fall?", Option("lands", "It does not fall"), *drops)


def _ask_the_table(play: MatchPlay, key: str, model: Model, words: str) -> str:
    enemies = (m for m in play.combatants if m.side != model.side and m.able and not m.hidden and not m.at)
    return _choose(
        play,
        key,
        model,
        f"{model.badge} {words}. What is there?",
        Option("lands", "Open ground"),
        Option("wall", "A wall"),
        Option("stays", "The edge, or a full cube"),
        *(Option(str(levels), f"A drop of {levels}{'+' if levels == 4 else ''}") for levels in (2, 3, 4)),
        *(Option(enemy.id, f"{enemy.badge}’s cube") for enemy in enemies),
    )


def _choose(play: MatchPlay, key: str, model: Model, label: str, *options: Option) -> str:
    return play.choose(
        ChoicePrompt(key=f"{key}.landing", owner=model.id, label=label, options=options, default=("lands",))
    )[0]


def fall(play: MatchPlay, key: str, model: Model, levels: int, blame: Blame) -> None:
    model = play.put(replace(model, level=max(0, model.level - levels)))
    if levels < 2 or not abilities_of(play.fight, model).falls:
        tell_aside(play, model, f" drops {count(levels, 'level')}, unharmed.")
        return
    _impact(play, key, model, f"Fall of {levels}", min(levels + 2, 6), blame)
    pin(play, model.id)


def _impact(play: MatchPlay, key: str, model: Model, label: str, dice: int, blame: Blame) -> bool:
    """Says whether the wall or the ground won."""
    plan = Plan(
        mode="impact",
        errata=play.fight.settings.errata,
        target=model,
        attack=Pool(label=label, number=4, base=dice),
        defence=Pool(label=f"{model.badge} Survive", number=model.sheet.survive),
        punch=Punch(),
    )
    apply_keywords(play.fight, plan, ())
    keys = (f"{key}.impact", f"{key}.survive")
    done = plan.damage(roll_survive(play, keys[1], plan, roll_test(play, keys[0], model.id, plan.attack)))
    tell_test(play, model, lambda viewer: (Span(f", {label.lower()}: "), *outcome_for(viewer, done).summary), *keys)
    suffer(play, plan, done, blame)
    return done.hits > 0


class Fall(Command):
    """A fall that the table calls, such as a jump."""

    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["fall"] = "fall"
    who: str
    levels: int = Field(default=2, ge=1, le=MOST_LEVEL)

    def controller(self, fight: Match) -> str:
        return self.who

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        if not model.able:
            play.refuse(f"{model.called} is dead.")
        play.label = f"{model.called}’s fall"
        fall(play, "fall", model, self.levels, Blame())
