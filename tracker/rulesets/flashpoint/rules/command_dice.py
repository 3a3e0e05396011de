"""Each side's Command Dice: rolling, re-rolling, keeping and spending them."""

from typing import ClassVar, Literal, get_args

from pydantic import Field

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.prompts import Answer, DicePrompt, source_of
from tracker.engine.state import Phase
from tracker.engine.story import Die, Roll, Span, Story, Throw, count
from tracker.engine.turns.alternating import ALTERNATING
from tracker.rulesets.flashpoint.rules.keywords import abilities_of
from tracker.rulesets.flashpoint.rules.scoring import playing_sides
from tracker.rulesets.flashpoint.rules.state import CommandDie, Face, Match, MatchPlay, Model
from tracker.rulesets.flashpoint.rules.upgrades import EVERY_ROUND, EXTRA_D8, ONE_ROUND

FACES: tuple[Face, ...] = get_args(Face)
BASE_DICE = 2


def tactics(match: Match, side: str) -> int:
    """A hidden Tactician does not count, since its dice would give it away."""
    on_board = (model for model in match.combatants if model.side == side and model.able and not model.hidden)
    return min(sum(abilities_of(match, model).tactics for model in on_board), limits.POOL_DICE - BASE_DICE)


def deal(play: MatchPlay) -> None:
    """A new round's dice. A kept die takes the place of one of the Tacticians' extra dice."""
    for side in playing_sides(play.fight):
        team, extra = play.fight.team(side), tactics(play.fight, side)
        kept = tuple(CommandDie(die.face) for die in team.dice if die.keep and not die.spent)[:extra]
        bought = (CommandDie("+1 Die", bought=True),) * team.upgrades.count(EXTRA_D8)
        owed = min(BASE_DICE + extra + team.upgrades.count(EVERY_ROUND), limits.POOL_DICE) - len(kept)
        play.fight = play.fight.with_team(side, replace(team, dice=kept + bought, dice_owed=owed, rerolls=extra))
        if not play.fight.settings.enter_dice:
            _roll_owed(play, side)


def _ask(play: MatchPlay, side: str, key: str, label: str, dice: int) -> Answer:
    automatic = not play.fight.settings.enter_dice
    return play.dice(DicePrompt(key=f"{key}.{side}", owner=side, label=label, count=dice, sides=6, automatic=automatic))


def _tell(play: MatchPlay, side: str, words: str, answer: Answer) -> None:
    faces = ", ".join(FACES[face - 1] for face in answer.faces)
    roll = Roll(label="Command Dice", throws=(Throw(tuple(Die(f, 6) for f in answer.faces)),), source=source_of(answer))
    title = (Span(play.fight.side_name(side), "strong"), Span(f" {words} {faces}"))
    play.tell("command-dice", lambda _: Story(title=title, rolls=(roll,)))


def _roll_owed(play: MatchPlay, side: str) -> None:
    team = play.fight.team(side)
    answer = _ask(play, side, "command", f"{play.fight.side_name(side)}’s Command Dice", team.dice_owed)
    rolled = tuple(CommandDie(FACES[face - 1]) for face in answer.faces)
    play.fight = play.fight.with_team(side, replace(team, dice=team.dice + rolled, dice_owed=0))
    _tell(play, side, "rolls", answer)


def lacks(match: Match, side: str, face: Face, needed: int = 1) -> str | None:
    held = match.team(side).unspent(face)
    return None if held >= needed else f"{match.side_name(side)} has {count(held, f'“{face}” die', f'“{face}” dice')}."


def _change(play: MatchPlay, side: str, position: int, die: CommandDie) -> None:
    team = play.fight.team(side)
    old, upgrades = team.dice[position], team.upgrades
    if old.bought and old.spent != die.spent:
        upgrades = _without(upgrades, EXTRA_D8) if die.spent else (*upgrades, EXTRA_D8)
    dice = (*team.dice[:position], replace(die, bought=old.bought), *team.dice[position + 1 :])
    play.fight = play.fight.with_team(side, replace(team, dice=dice, upgrades=upgrades))


def _without(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    position = names.index(name) if name in names else len(names)
    return names[:position] + names[position + 1 :]


def has_started(match: Match, side: str) -> bool:
    """Whether it has taken an action in this round."""
    return any(model.side == side and (model.acted or model.committed) for model in match.combatants)


def spend(
    play: MatchPlay, side: str, face: Face, number: int = 1, *, private: bool = False, on: tuple[Model, ...] = ()
) -> None:
    """Dice marked to keep go last but for an Extra d8. It is told to those who see every model that it is spent `on`."""
    play.check_rule(lacks(play.fight, side, face, number))
    dice = play.fight.team(side).dice
    matching = sorted(
        (i for i, die in enumerate(dice) if die.face == face and not die.spent),
        key=lambda i: (dice[i].bought, dice[i].keep),
    )
    for position in matching[:number]:
        _change(play, side, position, CommandDie(face, spent=True))
    if number:
        play.say(
            "spent",
            Span(play.fight.side_name(side), "strong"),
            f" spends {f'{number} × ' if number > 1 else ''}{face}.",
            private=private,
            only_if=lambda viewer: all(map(viewer.sees, on)),
        )


class SideCommand(Command):
    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    side: str

    def controller(self, fight: Match) -> str:
        return self.side

    def objection(self, match: Match) -> str | None:
        return None

    def perform(self, play: MatchPlay) -> None:
        raise NotImplementedError

    def run(self, play: MatchPlay) -> None:
        if self.side not in playing_sides(play.fight):
            play.refuse("That side is not in this match.")
        play.check_rule(self.objection(play.fight))
        self.perform(play)


class EnterCommandDice(SideCommand):
    kind: Literal["enter-command-dice"] = "enter-command-dice"

    def perform(self, play: MatchPlay) -> None:
        if not play.fight.team(self.side).dice_owed:
            play.refuse("This round’s Command Dice are already in.")
        play.label = f"{play.fight.side_name(self.side)}’s Command Dice"
        _roll_owed(play, self.side)


class RollExtraDie(SideCommand):
    kind: Literal["roll-extra-die"] = "roll-extra-die"

    def objection(self, match: Match) -> str | None:
        started = has_started(match, self.side)
        return "The extra die comes before the side’s first action of a round." if started else None

    def perform(self, play: MatchPlay) -> None:
        team, name = play.fight.team(self.side), play.fight.side_name(self.side)
        if ONE_ROUND not in team.upgrades:
            play.refuse(f"{name} has no extra Command Die left.")
        play.label = f"{name}’s extra Command Die"
        answer = _ask(play, self.side, "extra", play.label, 1)
        dice = (*team.dice, CommandDie(FACES[answer.faces[0] - 1]))
        play.fight = play.fight.with_team(
            self.side, replace(team, dice=dice, upgrades=_without(team.upgrades, ONE_ROUND))
        )
        _tell(play, self.side, "rolls its extra die:", answer)


class DieCommand(SideCommand):
    position: int = Field(ge=0)

    def die(self, play: MatchPlay) -> CommandDie:
        dice = play.fight.team(self.side).dice
        return dice[self.position] if self.position < len(dice) else play.refuse("That die is gone.")


class RerollDie(DieCommand):
    kind: Literal["reroll-die"] = "reroll-die"

    def objection(self, match: Match) -> str | None:
        if not match.team(self.side).rerolls:
            return f"{match.side_name(self.side)} has no Tactician re-roll left."
        started = has_started(match, self.side)
        return "Re-rolls come before the side’s first action of the round." if started else None

    def perform(self, play: MatchPlay) -> None:
        old = self.die(play)
        if old.spent:
            play.refuse("That die has been spent.")
        if old.bought:
            play.refuse("An Extra d8 is not a Command Die, and is not re-rolled.")
        play.label = "re-rolling a Command Die"
        answer = _ask(play, self.side, "reroll", "Re-roll a Command Die", 1)
        _change(play, self.side, self.position, CommandDie(FACES[answer.faces[0] - 1]))
        team = play.fight.team(self.side)
        play.fight = play.fight.with_team(self.side, replace(team, rerolls=max(0, team.rerolls - 1)))
        _tell(play, self.side, f"re-rolls {old.face}:", answer)


class KeepDie(DieCommand):
    kind: Literal["keep-die"] = "keep-die"
    keep: bool

    def perform(self, play: MatchPlay) -> None:
        die, may_keep = self.die(play), tactics(play.fight, self.side)
        if die.bought:
            play.refuse("An Extra d8 stays by itself until it is spent.")
        if self.keep and sum(each.keep for each in play.fight.team(self.side).dice) >= may_keep:
            play.refuse(f"{play.fight.side_name(self.side)}’s Tacticians can keep {count(may_keep, 'die', 'dice')}.")
        _change(play, self.side, self.position, replace(die, keep=self.keep and not die.spent))
        play.label = f"{'keeping' if self.keep else 'not keeping'} {die.face}"


class MarkDie(DieCommand):
    """For a die that the table has used, or given back, in a way that the app does not know."""

    kind: Literal["mark-die"] = "mark-die"
    spent: bool

    def perform(self, play: MatchPlay) -> None:
        face = self.die(play).face
        _change(play, self.side, self.position, CommandDie(face, spent=self.spent))
        play.say(
            "set",
            f"{play.fight.side_name(self.side)}’s {face} is marked {'spent' if self.spent else 'unspent'} by hand.",
        )


class SpecialOrder(SideCommand):
    kind: Literal["special-order"] = "special-order"
    name: str = Field(default="", max_length=200)

    def perform(self, play: MatchPlay) -> None:
        spend(play, self.side, "Special Order")
        if self.name.strip():
            play.say("order", Span(play.fight.side_name(self.side), "strong"), f" orders: {self.name.strip()}")


def _waiting(match: Match, side: str) -> bool:
    return any(model.side == side and model.id != match.current for model in ALTERNATING.ready(match))


def _no_alternation(match: Match) -> str | None:
    return "This match goes in initiative order." if match.settings.rolled_initiative else None


class SecondModel(SideCommand):
    kind: Literal["second-model"] = "second-model"

    def objection(self, match: Match) -> str | None:
        name, current = match.side_name(self.side), match.find(match.current)
        if not current or current.side != self.side:
            return f"Spend it during one of {name}’s activations."
        if not any(model.side == self.side and model.acted for model in match.combatants):
            return f"Not on {name}’s first turn of the round."
        if match.goes_next == self.side:
            return f"{name} already activates another model next."
        return _no_alternation(match) or (
            None if _waiting(match, self.side) else f"{name} has no other model to activate."
        )

    def perform(self, play: MatchPlay) -> None:
        spend(play, self.side, "+1 Model")
        play.fight = replace(play.fight, goes_next=self.side)


class GoFirst(SideCommand):
    kind: Literal["go-first"] = "go-first"

    def objection(self, match: Match) -> str | None:
        if match.claimed_start:
            return f"{match.side_name(match.claimed_start)} has already claimed the next round’s start."
        too_soon = f"This is for the round’s end, and {match.side_name(self.side)} still has a model to activate."
        return _no_alternation(match) or (too_soon if _waiting(match, self.side) else None)

    def perform(self, play: MatchPlay) -> None:
        spend(play, self.side, "+1 Model")
        others = tuple(side for side in play.fight.finished if side != self.side)
        play.fight = replace(play.fight, claimed_start=self.side, finished=(self.side, *others))
        play.say("claimed", Span(play.fight.side_name(self.side), "strong"), " will start the next round.")
