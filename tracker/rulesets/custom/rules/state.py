"""What lasts for one fight."""

from dataclasses import dataclass, field
from math import ceil
from typing import Self

from tracker.engine.copying import replace
from tracker.engine.effects import modifiers_from
from tracker.engine.modifiers import Modifier
from tracker.engine.play import Play
from tracker.engine.secrecy import GmOnly, Health, Numbers, Public, Secrecy, blanked
from tracker.engine.state import Combatant, Fight, Weapon
from tracker.engine.story import Span, Tone
from tracker.rulesets.custom.rules.settings import Meter, Settings, Shown, Step
from tracker.rulesets.custom.rules.sheets import Condition, Sheet, WeaponStats

TONES: dict[str, Tone] = {"Unhurt": "good", "Hurt": "warn", "Badly hurt": "hurt", "Down": "bad"}


@dataclass(frozen=True, kw_only=True)
class Creature(Combatant):
    sheet: Numbers[Sheet]
    weapons: Numbers[tuple[Weapon[WeaponStats], ...]] = ()
    # The settings' own. Empty with hit points.
    track: Public[tuple[Step, ...]] = ()
    # What its record said when it was copied, to tell a change on the record from one made while preparing.
    brought: Health[Condition] = Condition()
    # In hit points, or in steps.
    most: Health[int] = 1
    lost: Health[int] = 0
    temporary: Health[int] = 0
    # What it had lost before the rules last went from hit points to a track, or back, and what that became.
    converted: Health[tuple[int, ...]] = ()
    dead: Health[bool] = False
    # While its health is secret, players still get a word for it. That is `looks`, which only redaction sets.
    gives_a_word: Public[bool] = False
    looks: Public[str] = ""
    # The setting that those last followed.
    shown_as: GmOnly[Shown | None] = None
    # It was Down when the fight ended, and the players have not been told what became of it.
    secret_fate: GmOnly[bool] = False
    keeps_turn: Public[bool] = False
    # By key: how far each meter is from where it starts.
    meters: Numbers[dict[str, int]] = field(default_factory=dict)
    # This turn so far.
    has_acted: Public[bool] = False
    moved: Public[int] = 0
    # The round and the id of each condition that has lately dealt or healed.
    ticked: Public[tuple[tuple[int, str], ...]] = ()

    @property
    def left(self) -> int:
        return self.most - self.lost

    @property
    def able(self) -> bool:
        return self.left > 0

    @property
    def takes_turns(self) -> bool:
        return (self.able or (self.keeps_turn and not self.dead)) and not self.waiting

    @property
    def rolls_initiative(self) -> bool:
        return not self.dead

    @property
    def committed(self) -> bool:
        return self.has_acted

    @property
    def word(self) -> str:
        if not self.lost:
            return "Unhurt"
        return "Down" if not self.able else "Badly hurt" if 2 * self.left <= self.most else "Hurt"

    @property
    def health(self) -> Span:
        """Exactly."""
        exact = self.track[self.lost].name if self.track else f"{self.left}/{self.most}" if self.able else "Down"
        return Span("Dead" if self.dead else exact, TONES[self.word])

    @property
    def shown(self) -> Shown:
        """What players get of its health."""
        return "number" if not self.secret_health else "word" if self.gives_a_word else "nothing"

    def showing(self, shown: Shown) -> Self:
        return replace(self, secret_health=shown != "number", gives_a_word=shown == "word")

    def hurt(self, amount: int) -> Self:
        """Temporary hit points go first."""
        soaked = min(amount, self.temporary)
        return replace(self, temporary=self.temporary - soaked, lost=min(self.lost + amount - soaked, self.most))

    def healed(self, amount: int) -> Self:
        return replace(self, lost=max(self.lost - amount, 0), dead=self.dead and not amount)

    def carrying_over(self, lost: int, of: int, *, is_alike: bool) -> Self:
        """With harm from another scale. Hit points and steps change into each other by share. Down stays Down."""
        if lost >= of:
            return replace(self, lost=self.most)
        return replace(self, lost=min(lost if is_alike else ceil(lost * self.most / of), self.most - 1))

    def meter(self, meter: Meter) -> int:
        most = self.sheet.most_of(meter)
        moved = min(max(self.meters.get(meter.key, 0), 0), most)
        return most - moved if meter.starts_full else moved

    @property
    def arsenal(self) -> tuple[Weapon[WeaponStats], ...]:
        """Someone with nothing at all still attacks, and people judge it."""
        own = self.sheet.own_weapon or (None if self.weapons else WeaponStats())
        return (*([Weapon(id="own", name="Its attack", stats=own)] if own else []), *self.weapons)

    @property
    def modifiers(self) -> list[Modifier]:
        """To its own attacks and checks."""
        step = self.track[self.lost] if self.track else None
        wound = [Modifier("step", step.name, step.modifier)] if step and step.modifier else []
        return [*wound, *modifiers_from(self, "own")]

    def without_health(self) -> Self:
        most, sheet = max(len(self.track) - 1, 1), self.sheet.model_copy(update={"hit_points": 1, "hit_dice": ""})
        looks = self.looks or (self.word if self.gives_a_word else "")
        return replace(
            blanked(self, Secrecy.HEALTH), most=most, lost=0 if self.able else most, looks=looks, sheet=sheet
        )

    def as_last_seen(self) -> Self:
        return replace(self, lost=self.most, dead=False) if self.secret_fate else self

    def for_outsiders(self) -> Self:
        return replace(self, sheet=self.sheet.model_copy(update={"block": ""})) if self.sheet.block else self


@dataclass(frozen=True, kw_only=True)
class CustomFight(Fight[Creature]):
    settings: Public[Settings]
    combatants: Public[tuple[Creature, ...]] = ()
    offstage: GmOnly[tuple[Creature, ...]] = ()


CustomPlay = Play[CustomFight, Creature]
