"""Hits becoming wounds. The odds and the result both come through `damage`."""

from dataclasses import dataclass, replace

from tracker.engine.story import Line, Span, Stage, Tone, count
from tracker.rulesets.flashpoint.state import Model


@dataclass(kw_only=True)
class Punch:
    """What a weapon brings to its Hits."""

    ap: int = 0
    esd: int = 0
    lethal: int = 0


@dataclass(frozen=True, kw_only=True)
class Damage:
    before: Model
    punch: Punch
    hits: int
    stripped: int = 0
    shielded: int = 0
    armoured: int = 0
    wounds: int = 0

    @property
    def after(self) -> Model:
        shields = self.before.shields - self.stripped - self.shielded
        return with_wounds(replace(self.before, shields=shields), self.before.wounds + self.wounds)

    @property
    def wounds_taken(self) -> int:
        return min(self.wounds, self.before.health_left)

    @property
    def result(self) -> Span:
        if not self.wounds:
            return Span("no wound", "good")
        wounds = count(self.wounds, "wound")
        return Span(f"{wounds}, killed", "bad") if self.wounds >= self.before.health_left else Span(wounds, "hurt")

    @property
    def summary(self) -> Line:
        if not self.hits:
            return (Span("No Hits"),)
        lost = self.stripped + self.shielded
        shields = f"{count(lost, 'shield')} down · " if lost else ""
        return Span(f"{count(self.hits, 'Hit')} · {shields}"), self.result

    @property
    def stages(self) -> tuple[Stage, ...]:
        before, punch = self.before, self.punch
        stages = [Stage("Hits", str(self.hits))]
        if self.hits and before.shields:
            esd = f"ESD strips {self.stripped}, " if self.stripped else ""
            label = f"Shields {before.shields} → {self.after.shields}"
            stages.append(Stage(label, f"{esd}stop {self.shielded}", "accent"))
        if self.hits > self.shielded:
            label = f"Armour {before.sheet.armour}" + (f" − AP {punch.ap}" if punch.ap else "")
            stages.append(Stage(label, f"stops {self.armoured}"))
        if self.wounds and punch.lethal:
            stages.append(Stage("Lethal", f"adds {punch.lethal}", "hurt"))
        return *stages, Stage("Result", self.result.text.capitalize(), self.result.tone)


def damage(target: Model, hits: int, punch: Punch) -> Damage:
    if hits <= 0:
        return Damage(before=target, punch=punch, hits=0)
    stripped = min(punch.esd, target.shields)
    shielded = min(hits, target.shields - stripped)
    armoured = min(hits - shielded, max(0, target.sheet.armour - punch.ap))
    through = hits - shielded - armoured
    return Damage(
        before=target,
        punch=punch,
        hits=hits,
        stripped=stripped,
        shielded=shielded,
        armoured=armoured,
        wounds=through + punch.lethal if through else 0,
    )


def with_wounds(model: Model, wounds: int) -> Model:
    if wounds < model.sheet.health:
        return replace(model, wounds=wounds)
    return replace(model, wounds=model.sheet.health, shields=0, crouched=False)


def health_tone(left: int, health: int) -> Tone:
    return "good" if left == health else "bad" if left == 0 else "warn" if left * 2 > health else "hurt"
