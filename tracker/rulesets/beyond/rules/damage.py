"""The Wound Track. The odds and the result both come through here."""

from tracker.engine.copying import replace
from tracker.engine.story import Span, Tone
from tracker.rulesets.beyond.rules.sheets import Settings, Wound
from tracker.rulesets.beyond.rules.state import Fighter

TONES: dict[Wound, Tone] = {Wound.HEALTHY: "good", Wound.STUNNED: "warn", Wound.WOUNDED: "hurt", Wound.DOWN: "bad"}


def step_causes(margin: int, settings: Settings, *, heavy: bool) -> list[str]:
    """One cause for each step that an attack moves its target, given how far it beat Defense."""
    if margin < 0:
        return []
    causes = ["hit"]
    if 0 < settings.strong_margin <= margin:
        causes.append("strong success")
    if heavy and settings.heavy_adds_step:
        causes.append("heavy weapon")
    return causes


def worsened(wound: Wound, steps: int) -> Wound:
    return Wound(min(wound + steps, Wound.DOWN))


def after_steps(fighter: Fighter, steps: int) -> Wound:
    """An object's track is a step shorter."""
    track = fighter.track
    return track[min(track.index(fighter.wound) + steps, len(track) - 1)]


def at_step(fighter: Fighter, wound: Wound, clock: int = 0) -> Fighter:
    """`clock` is the campaign's dying clock, which starts when a player character goes Down."""
    wound = wound if wound in fighter.track else Wound.WOUNDED
    if wound == fighter.wound:
        return fighter
    moved = replace(fighter, wound=wound, reeling=wound == Wound.STUNNED, down="incapacitated", clock=0, dead=False)
    if wound < Wound.DOWN:
        return moved
    moved = replace(moved, aim=0, assisted=False)
    return replace(moved, down="dying", clock=clock) if fighter.kind == "player" and clock else moved


def named(wound: Wound, fighter: Fighter | None = None) -> Span:
    return Span(fighter.word_for(wound) if fighter else wound.label, TONES[wound])


def steps_between(before: Fighter, after: Fighter) -> int:
    return after.track.index(after.wound) - before.track.index(before.wound)
