"""Harm and healing that are no attack: a typed amount, a character's own healing, and a condition's."""

from typing import Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.formulas import Formula, parse
from tracker.engine.story import Line, Outcome, Roll, Span, Story, count
from tracker.engine.throwing import Throwing
from tracker.engine.visibility import Viewer
from tracker.rulesets.custom.rules.settings import MOST_NUMBER
from tracker.rulesets.custom.rules.state import TONES, Creature, CustomFight, CustomPlay
from tracker.rulesets.custom.rules.turns import TurnCommand

How = Literal["damage", "half", "heal", "temporary"]


def change_seen(viewer: Viewer, before: Creature, after: Creature) -> Line:
    """As much as this audience may know. Anyone can see someone fall, or get up."""
    if viewer.knows_health(before):
        soaked = before.temporary - after.temporary
        spent = (Span(f" ({soaked} temporary)", "muted"),) if soaked > 0 else ()
        return (
            (Span(f"{before.health.text} → "), after.health, *spent)
            if before.lost != after.lost
            else (after.health, *spent)
        )
    if before.gives_a_word or not after.able:
        return (Span(after.word, TONES[after.word]),)
    return () if before.able else (Span("on its feet", "good"),)


def apply(
    play: CustomPlay,
    target: Creature,
    how: How,
    amount: int,
    roll: Roll | None,
    cause: str = "",
    *,
    is_result: bool = False,
) -> None:
    """With `is_result`, it takes the place of the turn's last attack on the screens."""
    amount = min(max(amount // 2 if how == "half" else amount, 0), MOST_NUMBER)
    size = count(amount, "step") if target.track else str(amount)
    if how == "temporary":
        after, words, vaguely = replace(target, temporary=amount), f" has {size} temporary hit points", ""
    elif how == "heal":
        after, words, vaguely = target.healed(amount), f" heals {size}", " heals"
    else:
        after, words, vaguely = target.hurt(amount), f" takes {size}{' (halved)' * (how == 'half')}", " takes damage"
    play.put(after)

    def story(viewer: Viewer) -> Story:
        is_known = viewer.knows_health(target)
        change = () if how == "temporary" else change_seen(viewer, target, after)
        told = (words if is_known else vaguely) + cause
        # Its sum could hold a secret stat.
        shown = (
            roll and is_known and (viewer.gm or not any(c.secret_numbers and c.id == roll.by for c in play.combatants))
        )
        rolls = (replace(roll, by=""),) if roll and shown else ()
        if is_result and change:
            return Story(title=viewer.line(target, told), rolls=rolls, outcomes=(Outcome(change),))
        return Story(title=viewer.line(target, told + (": " if change else "."), *change), rolls=rolls)

    def can_tell(viewer: Viewer) -> bool:
        return viewer.knows_health(target) or bool(vaguely and change_seen(viewer, target, after))

    play.tell("dealt", story, about=[target], only_if=can_tell, private=play.fight.phase == "preparing")


def thrown(play: CustomPlay, throwing: Throwing, stats: dict[str, int]) -> tuple[int, Roll | None]:
    """With no roll to show, if it is a plain number."""
    dice, bonus = throwing.throw(play), throwing.formula.bonus(stats)
    roll = replace(dice.roll("Roll", bonus, str(throwing.formula)), by=throwing.owner)
    return dice.of_dice + bonus, roll if throwing.formula.dice else None


def read_amount(text: str, stats: dict[str, int]) -> Formula:
    """Raises ValueError."""
    if text.strip()[:1] in ("+", "-", "−"):
        raise ValueError(f"Type “{text.strip()[:20]}” without its sign. The button says whether it harms or heals.")
    formula = parse(text, stats)
    if formula.bonus(stats) > MOST_NUMBER:
        raise ValueError(f"The most that can be dealt or healed is {MOST_NUMBER:,}.")
    return formula


class Deal(Command):
    """The GM's, and a player's correction to their own character. Nothing reduces it."""

    kind: Literal["deal"] = "deal"
    targets: tuple[str, ...] = Field(min_length=1, max_length=limits.COMBATANTS)
    amount: str = Field(default="", max_length=limits.LINE_LENGTH)
    how: How = "damage"

    def controller(self, fight: CustomFight) -> str:
        return "" if self.targets[1:] else self.targets[0]

    def run(self, play: CustomPlay) -> None:
        targets = list(map(play.get, dict.fromkeys(self.targets)))
        try:
            formula = read_amount(self.amount, {})
        except ValueError as error:
            play.refuse(str(error))
        if self.how == "temporary" and play.fight.settings.track:
            play.refuse("A track has no temporary hit points.")
        who = count(len(targets), "combatant") if targets[1:] else targets[0].called
        play.label = {"heal": "healing {}", "temporary": "{}’s temporary hit points"}.get(
            self.how, "the damage to {}"
        ).format(who)
        amount, roll = thrown(
            play, Throwing(formula=formula, key="amount", owner="", label="Amount", automatic=True), {}
        )
        for target in targets:
            play.check_rule(f"{target.called} is dead." if target.dead and self.how == "heal" else None)
            apply(play, target, self.how, amount, roll, ", as its player says" * self.by_player)


class Heal(TurnCommand):
    kind: Literal["heal"] = "heal"
    target: str
    amount: str = Field(max_length=limits.LINE_LENGTH)

    def perform(self, play: CustomPlay, actor: Creature) -> None:
        patient, stats = play.get(self.target), actor.sheet.values(play.fight.settings)
        try:
            formula = read_amount(self.amount, stats)
        except ValueError as error:
            play.refuse(str(error))
        play.check_rule(f"{patient.called} is dead." if patient.dead else None)
        play.label = f"{actor.called} healing {patient.called}"
        amount, roll = thrown(play, Throwing(formula=formula, key="healing", owner=actor.id, label="Healing"), stats)
        play.say("tended", play.put(replace(actor, has_acted=True)), " tends to ", patient, ".")
        apply(play, play.get(patient.id), "heal", amount, roll, is_result=True)


def run_conditions(play: CustomPlay, holder: Creature, edge: str) -> None:
    """The app rolls these, so that passing the turn never waits. A turn that is handed on and comes back repeats none."""
    settings = play.fight.settings
    for effect in holder.effects:
        now = play.get(holder.id)
        mark = (play.fight.round, effect.id)
        if effect.tick and effect.tick.edge == edge and now.takes_turns and mark not in now.ticked:
            now = replace(now, ticked=(*(each for each in now.ticked if each[0] == play.fight.round), mark))
            key, formula = f"tick.{play.fight.round}.{now.id}.{effect.id}", settings.formula(effect.tick.formula)
            throwing = Throwing(formula=formula, key=key, owner=now.id, label=effect.name, automatic=True)
            amount, roll = thrown(play, throwing, now.sheet.values(settings))
            if now.track:
                amount = amount // settings.points_per_step if settings.points_per_step else min(amount, 1)
            apply(play, now, "heal" if effect.tick.heals else "damage", amount, roll, f" from {effect.name}")
