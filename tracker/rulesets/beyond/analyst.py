"""Beyond in the odds lab and the forecast."""

from argparse import ArgumentParser, Namespace
from bisect import bisect_left
from collections.abc import Hashable, Iterator

from tracker.analysis.analyst import Analyst, Appraisal, Choice, Circumstance, Duel, Situation, last_side_standing
from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.state import Effect
from tracker.engine.story import count
from tracker.rulesets.base.parsing import read_whole
from tracker.rulesets.beyond.rules.attack import Attack, Plan
from tracker.rulesets.beyond.rules.attempts import GMS_WORD
from tracker.rulesets.beyond.rules.damage import after_steps, at_step, named
from tracker.rulesets.beyond.rules.dice import labelled
from tracker.rulesets.beyond.rules.ranges import SHORT
from tracker.rulesets.beyond.rules.sheets import BAND_NAMES, MOST_RATING, Settings, Sheet, WeaponStats, Wound
from tracker.rulesets.beyond.rules.state import BeyondFight, Fighter
from tracker.rulesets.beyond.screen.rolls import attempt_summary

BeyondDuel = Duel[BeyondFight, Fighter]
BANDS = tuple(
    Circumstance(name.lower().replace(" ", "-"), name + " range" * bool(n), "range")
    for n, name in enumerate(BAND_NAMES)
)
COVER = Circumstance("cover", "Good cover")
MOST_SHIFT = 10


def typed_attacker(bonus: int) -> Sheet:
    return Sheet(melee=bonus, ranged=bonus)


def typed_target(defense: int, settings: Settings) -> Sheet:
    return Sheet(defense=read_whole(str(defense - settings.defense_base), -MOST_RATING, MOST_RATING))


def _band(situation: Situation) -> int:
    return next((n for n, each in enumerate(BANDS) if each.key in situation), SHORT)


def _distance(duel: BeyondDuel) -> int:
    """The far end of the band that is picked, by the weapon's own bands."""
    stats = duel.weapon.stats
    return 1 if stats.reach == "melee" else int((stats.bands or duel.fight.settings.bands)[_band(duel.situation)])


def _attack(attacker: Fighter, target: Fighter, weapon_id: str, situation: Situation) -> Attack:
    chips = {key: True for key in (COVER.key, *(modifier.key for modifier in GMS_WORD)) if key in situation}
    return Attack(actor=attacker.id, target=target.id, weapon=weapon_id, band=_band(situation), chips=chips)


def _plan(duel: BeyondDuel) -> Plan:
    has, attacker = duel.situation.__contains__, duel.attacker
    wound = Wound.WOUNDED if has("wounded") else Wound.STUNNED if has("stunned") else Wound.HEALTHY
    attacker = replace(at_step(attacker, wound), aim=has("aim"), assisted=has("assisted"))
    attack = _attack(attacker, duel.target, duel.weapon.id, duel.situation)
    return attack.plan(replace(duel.fight, zero_g=has("zero-g")), attacker, duel.target, duel.weapon)


class BeyondAnalyst(Analyst[BeyondFight, Fighter]):
    unit = "steps"
    verb = "hit"
    circumstances = (
        *(band for n, band in enumerate(BANDS) if n != SHORT),
        COVER,
        Circumstance("aim", "Aiming"),
        Circumstance("assisted", "Assisted"),
        Circumstance("stunned", "Attacker Stunned", "wound"),
        Circumstance("wounded", "Attacker Wounded", "wound"),
        Circumstance("zero-g", "Zero-g"),
        *(Circumstance(modifier.key, labelled(modifier)) for modifier in GMS_WORD),
    )
    attrition = "The target starts Healthy, and never recovers."
    personal = frozenset({"stunned", "wounded"})
    choices = (
        Choice("Range", (BANDS[SHORT], *(band for n, band in enumerate(BANDS) if n != SHORT))),
        Choice(
            "Good cover",
            (
                Circumstance("open", "Only those who have taken it"),
                Circumstance("cover", "Everyone"),
                Circumstance("cover-a", "The first side"),
                Circumstance("cover-others", "The other sides"),
            ),
        ),
    )
    tactics = (
        "Each turn, a combatant makes the attack with the most expected steps, as a share of what its target has left.",
        "Everyone is at the range and in the cover that you pick. Melee needs Point Blank, but someone with no ranged "
        "weapon closes in at once.",
        "A side wins when nobody else is standing or still to arrive.",
        "A player character dies if their dying clock runs out during the fight, or if they are dying when their side loses.",
    )
    left_out = (
        "the map, groups that wait on it, bystanders, objects, blasts, moving, hiding, Aim, Assist, Recover, Stabilise, "
        "Edges, retreat and surrender"
    )
    loss_names = ("Goes Down", "Dies")
    most_rounds = 30

    def appraise(self, duel: BeyondDuel) -> Appraisal:
        if not self.is_ranged(duel.weapon.stats) and (band := _band(duel.situation)) > SHORT:
            raise ValueError(f"A melee weapon reaches only an adjacent space. Untick “{BANDS[band].label}”.")
        plan = _plan(duel)
        labels = (
            "Miss",
            *(f"{count(n, 'step')}: {named(after_steps(duel.target, n), duel.target).text}" for n in (1, 2, 3)),
        )
        return Appraisal(chances=tuple(plan.chances()), labels=labels, summary=attempt_summary(plan, "Defense "))

    def is_ranged(self, stats: WeaponStats) -> bool:
        return stats.reach == "ranged"

    def own_situation(self, attacker: Fighter) -> Situation:
        if attacker.wound == Wound.WOUNDED:
            return frozenset({"wounded"})
        return frozenset({"stunned"} if attacker.reeling else ())

    def rearmed(self, duel: BeyondDuel, stats: WeaponStats) -> BeyondDuel:
        distance, bands = _distance(duel), stats.bands or duel.fight.settings.bands
        if distance > (bands[-1] if self.is_ranged(stats) else 1):
            raise ValueError("It does not reach.")
        is_alike = self.is_ranged(duel.weapon.stats) and bands == (duel.weapon.stats.bands or duel.fight.settings.bands)
        band = _band(duel.situation) if is_alike else bisect_left(bands, distance) if self.is_ranged(stats) else 0
        situation = duel.situation - {each.key for each in BANDS} | {BANDS[band].key}
        return replace(super().rearmed(duel, stats), situation=situation)

    def place(self, duel: BeyondDuel) -> str:
        ends = f"where the picked weapon’s {BANDS[_band(duel.situation)].label} ends"
        why = ends if self.is_ranged(duel.weapon.stats) else "as the picked weapon is a melee one"
        return (
            f"All are {count(_distance(duel), 'space')} away, {why}. Each uses its own bands, and “–” does not reach."
        )

    def outcomes(self, duel: BeyondDuel) -> Iterator[tuple[float, Fighter]]:
        for steps, chance in enumerate(_plan(duel).chances()):
            yield chance, at_step(duel.target, after_steps(duel.target, steps))

    def state_of(self, combatant: Fighter) -> Hashable:
        c = combatant
        return (
            c.wound,
            c.reeling,
            c.aim > 0,
            c.assisted,
            c.in_cover,
            c.action_used,
            c.pace,
            c.effects,
            *c.uses_gone.items(),
        )

    def add_flags(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bonus", type=int, required=True, help="Attribute + Career + Combat Ability")
        parser.add_argument("--defense", type=int, required=True, help="the whole number to reach")
        parser.add_argument("--shift", type=int, default=0, help="net Signals; a negative number is Noise")
        parser.add_argument("--heavy", action="store_true", help="a heavy weapon")

    def from_flags(self, flags: Namespace) -> BeyondDuel:
        for name, least, most in (
            ("bonus", -MOST_RATING, MOST_RATING),
            ("defense", 0, MOST_RATING),
            ("shift", -MOST_SHIFT, MOST_SHIFT),
        ):
            if not least <= getattr(flags, name) <= most:
                raise ValueError(f"--{name} must be from {least} to {most}.")
        settings = Settings()
        sheets = typed_attacker(flags.bonus), WeaponStats(heavy=flags.heavy), typed_target(flags.defense, settings)
        duel = self.duel(settings, *sheets, ())
        return replace(
            duel, attacker=replace(duel.attacker, effects=(Effect(id="shift", name="Shift", value=flags.shift),))
        )

    def attacks(
        self, fight: BeyondFight, attacker: Fighter, target: Fighter, situation: Situation
    ) -> Iterator[tuple[Command, float]]:
        if ("cover-a" if target.side == fight.sides[0].id else "cover-others") in situation:
            situation |= {COVER.key}
        usable = [weapon for weapon in attacker.arsenal if not weapon.stats.blast and attacker.uses_left(weapon) != 0]
        guns = [weapon for weapon in usable if self.is_ranged(weapon.stats)]
        left = Wound.DOWN - target.wound
        for weapon in usable if BANDS[0].key in situation or not guns else guns:
            attack = _attack(attacker, target, weapon.id, situation)
            if not attack.objection(fight, attacker):
                chances = attack.plan(fight, attacker, target, weapon).chances()
                yield attack, sum(min(steps, left) * chance for steps, chance in enumerate(chances)) / left

    def winner(self, fight: BeyondFight) -> str | None:
        return last_side_standing(fight)

    def losses(self, fight: BeyondFight, combatant: Fighter, winner: str | None) -> tuple[bool, bool]:
        abandoned = winner not in (None, combatant.side)
        return not combatant.able, combatant.dead or (combatant.dying and (abandoned or not combatant.clock))
