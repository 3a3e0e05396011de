"""What attacks and checks share: 2d6, shifted by Signal and Noise, plus a bonus, against a number."""

from dataclasses import dataclass

from tracker.engine.effects import modifiers_from
from tracker.engine.modifiers import Modifier, waivers
from tracker.engine.prompts import Answer, source_of
from tracker.engine.story import Roll, Span, Story, added
from tracker.engine.visibility import Viewer
from tracker.rulesets.beyond.rules.dice import Pool, cancelled, labelled
from tracker.rulesets.beyond.rules.sheets import Career, Settings, Wound
from tracker.rulesets.beyond.rules.state import BeyondFight, Fighter

# Starts the keys of the campaign's own chips.
SAVED = "saved-"
GMS_WORD = (
    Modifier("surprise", "Surprise", 1, on=False),
    Modifier("surprised", "Surprised", -1, on=False),
    Modifier("position", "Good position", 1, on=False),
    Modifier("bad-position", "Bad position", -1, on=False),
    Modifier("momentum", "Momentum", 1, on=False),
    Modifier("movement", "Movement", -1, on=False),
    Modifier("own-cover", "Firing from cover", 1, on=False),
    Modifier("lesser-cover", "Lesser cover", -1, on=False),
)


@dataclass(frozen=True, kw_only=True)
class Attempt:
    settings: Settings
    career: Career | None
    terms: tuple[tuple[str, int], ...]
    number: int
    modifiers: tuple[Modifier, ...]

    @property
    def bonus(self) -> int:
        return sum(value for _, value in self.terms)

    @property
    def arithmetic(self) -> str:
        return " + ".join(f"{name} {value}" for name, value in self.terms)

    @property
    def pool(self) -> Pool:
        return Pool.of(self.modifiers, self.settings)

    @property
    def notes(self) -> list[str]:
        shifts = (labelled(modifier).replace(" · ", ": ") for modifier in self.modifiers if modifier.on)
        return list(filter(None, [*shifts, cancelled(self.modifiers), *waivers(self.modifiers)]))

    def total(self, answer: Answer) -> int:
        return self.pool.total(answer.faces) + self.bonus

    def roll(self, label: str, answer: Answer, *, bonus_known: bool = True, number_known: bool = True) -> Roll:
        against = (Span(f" vs {self.number}", "muted"),) if number_known else ()
        result = (Span(f"{added(self.bonus)} = "), Span(str(self.total(answer)), "strong"), *against)
        return Roll(
            label=label,
            throws=(self.pool.throw(answer.faces),),
            result=result if bonus_known else (),
            detail=f"{self.pool} + {self.arithmetic}" if bonus_known else "",
            source=source_of(answer),
        )

    def told(self, viewer: Viewer, roller: Fighter, label: str, answer: Answer, *, number_known: bool = True) -> Story:
        """The dice and their reasons, as far as this audience may know them. Noise dice would give a wound away."""
        if not viewer.knows_health(roller):
            return Story(title=())
        known = viewer.knows_numbers(roller)
        roll = self.roll(label, answer, bonus_known=known, number_known=number_known)
        return Story(title=(), rolls=(roll,), notes=tuple(self.notes) if known else ())


def career_for(fighter: Fighter, named: str | None) -> Career | None:
    """With no name given: the last one used, or at first the highest. A name that it lacks means none."""
    if named is None:
        return max(fighter.sheet.careers, key=lambda c: (c.name == fighter.last_career, c.rating), default=None)
    return next((career for career in fighter.sheet.careers if career.name == named), None)


def sheet_terms(
    fight: BeyondFight, fighter: Fighter, attribute_key: str, career: Career | None
) -> list[tuple[str, int]]:
    attribute = fight.settings.attribute(attribute_key)
    value = fighter.sheet.attributes.get(attribute.key, 0)
    return [(attribute.name, value), *([(career.name, career.rating)] if career else [])]


def personal_modifiers(fight: BeyondFight, fighter: Fighter) -> list[Modifier]:
    """What shifts, or may shift, any roll that this fighter makes."""
    sheet, modifiers = fighter.sheet, []
    if fighter.wound >= Wound.WOUNDED:
        modifiers.append(Modifier("wounded", fighter.word_for(Wound.WOUNDED), -1))
    elif fighter.reeling:
        modifiers.append(Modifier("stunned", "Stunned", -1))
    exempt = {name.casefold() for name in fight.settings.zero_g_careers}
    if fight.zero_g and not sheet.zero_g_trained and not any(c.name.casefold() in exempt for c in sheet.careers):
        modifiers.append(Modifier("zero-g", "Zero-g", -1))
    if fighter.pace == "run" and fight.current == fighter.id:
        modifiers.append(Modifier("ran", "Running", -1))
    if fighter.assisted:
        modifiers.append(Modifier("assisted", "Assisted", 1))
    traits = [Modifier(f"trait-{t.text}", t.text, t.shift, on=False) for t in sheet.edges + sheet.drawbacks if t.shift]
    saved = [Modifier(f"{SAVED}{chip.name}", chip.name, chip.shift, on=False) for chip in fight.settings.chips]
    return [*modifiers, *modifiers_from(fighter, "own"), *traits, *saved, *GMS_WORD]
