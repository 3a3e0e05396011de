"""Flashpoint in the odds lab and the forecast."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from tracker.analysis.analyst import Analyst, Appraisal, Choice, Circumstance, Duel, Situation
from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.story import Span, count, percent
from tracker.rulesets.flashpoint.content.parsing import read_keywords, read_number_to_roll, read_value
from tracker.rulesets.flashpoint.rules.assault import UNARMED, Assault, blades
from tracker.rulesets.flashpoint.rules.casualties import Blame, suffer
from tracker.rulesets.flashpoint.rules.explosions import ShootCube
from tracker.rulesets.flashpoint.rules.keywords import handling_of
from tracker.rulesets.flashpoint.rules.movement import Respawn, StandUp
from tracker.rulesets.flashpoint.rules.odds import Forecast, margin_chances
from tracker.rulesets.flashpoint.rules.opposed_rolls import uses_left
from tracker.rulesets.flashpoint.rules.plan import Plan
from tracker.rulesets.flashpoint.rules.scenarios import DEFAULT_SCENARIO
from tracker.rulesets.flashpoint.rules.scoring import winner
from tracker.rulesets.flashpoint.rules.sheets import Keyword, Settings, Sheet, WeaponStats, amount, has
from tracker.rulesets.flashpoint.rules.shooting import Shoot
from tracker.rulesets.flashpoint.rules.state import Arm, Match, MatchPlay, Model
from tracker.rulesets.flashpoint.screen.attacks import plan_summary

FlashpointDuel = Duel[Match, Model]
Attack = Shoot | ShootCube | Assault
CHIPS = {
    "clear-shot": "Clear Shot",
    "high-ground": "High Ground",
    "crouched": "Crouched",
    "target-crouched": "Target crouched",
    "friend-in-cube": "Friend in their cube",
    "moved-in": "Moved in, for an Assault",
}
RANGES = (3, 1, 2, 4, 5, 6, 7)


def typed_target(survive: int, armour: int, shields: int, health: int, keywords: tuple[Keyword, ...]) -> Sheet:
    if shields and amount(keywords, "Energy Shield"):
        raise ValueError("Give the shields as a number or as a keyword, not both.")
    shield = (Keyword(name="Energy Shield", n=shields),) if shields else ()
    return Sheet(survive=survive, armour=armour, health=health, keywords=(*shield, *keywords))


def _attack(fight: Match, attacker: Model, target: Model, weapon: Arm, situation: Situation) -> Attack:
    handling, chips = handling_of(fight, weapon), dict.fromkeys(situation & CHIPS.keys(), True)
    if weapon.stats.range is None:
        chips |= {"friend": True} if "friend-in-cube" in situation else {}
        how: Any = "advance" if "moved-in" in situation else "within"
        return Assault(actor=attacker.id, target=target.id, weapon=weapon.id, how=how, chips=chips)
    if handling.at_cube:
        return ShootCube(actor=attacker.id, weapon=weapon.id, in_cube=(target.id,))
    style: Any = "scoped" if "scoped" in situation and handling.scope else "shot"
    return Shoot(actor=attacker.id, target=target.id, weapon=weapon.id, style=style, chips=chips)


def _cases(fight: Match, attacker: Model, target: Model, weapon: Arm, attack: Attack) -> list[tuple[float, Plan]]:
    """Each roll that the attack may come to, with its chance."""
    if isinstance(attack, ShootCube):
        return attack.cases(fight, attacker, weapon, target)
    return [(1, attack.plan(fight, attacker, target, weapon))]


def _duel_cases(duel: FlashpointDuel) -> list[tuple[float, Plan]]:
    who = (duel.fight, duel.attacker, duel.target, duel.weapon)
    return _cases(*who, _attack(*who, duel.situation))


def _wounds(target: Model, cases: list[tuple[float, Plan]]) -> tuple[float, ...]:
    return Forecast.mixed(target.health_left, ((chance, plan.forecast()) for chance, plan in cases)).wounds


class FlashpointAnalyst(Analyst[Match, Model]):
    unit = "wounds"
    verb = "wound"
    circumstances = (*map(Circumstance, CHIPS, CHIPS.values()), Circumstance("scoped", "Using the scope"))
    attrition = "The target starts whole, and its shields do not recharge between the attacks."
    choices = (
        Choice("Range", tuple(Circumstance(f"range-{cubes}", count(cubes, "cube")) for cubes in RANGES)),
        Choice(
            "Cover",
            (Circumstance("clear-shot", "None: every shot is a Clear Shot"), Circumstance("cover", "Everyone has it")),
        ),
    )
    tactics = (
        "Each activation, a model respawns or stands up if it must. Then it makes the attack with the most expected "
        "wounds, as a share of what its target has left. Stripping a shield counts as half a wound.",
        "Everyone is at the range and in the cover that you pick. A model with nothing in range, or 1 cube away, can "
        "Advance in and Assault. An explosion catches one model.",
        "Only kills score. A scenario that is won by objectives is played as Slayer to 8, to its own last round.",
    )
    left_out = "the board, objectives, Command Dice and orders, second weapons, Blaze Away, free attacks, items to use, and Medics"
    loss_names = ("Is killed", "Is out for good")
    most_rounds = 40

    def appraise(self, duel: FlashpointDuel) -> Appraisal:
        cases, health = _duel_cases(duel), duel.target.health_left
        plan, lands = cases[0][1], sum(chance for chance, _ in cases)
        if plan.attack.size > limits.POOL_DICE:
            raise ValueError(f"A pool holds at most {limits.POOL_DICE} dice, and this one has {plan.attack.size}.")
        return Appraisal(
            chances=_wounds(duel.target, cases),
            labels=("No wound", *(count(n, "wound") for n in range(1, health)), "Killed"),
            summary=(
                *([Span(f"{percent(lands)} to land, then ")] if plan.mode == "explosion" else []),
                *plan_summary(plan),
            ),
            by_hand=tuple(plan.by_hand),
        )

    def is_ranged(self, stats: WeaponStats) -> bool:
        return stats.range is not None

    def is_one_use(self, stats: WeaponStats) -> bool:
        return has(stats.keywords, "One-Use")

    def arsenal(self, attacker: Model) -> tuple[Arm, ...]:
        return *attacker.weapons, UNARMED

    def outcomes(self, duel: FlashpointDuel) -> Iterator[tuple[float, Model]]:
        fight = replace(duel.fight, combatants=(duel.attacker, duel.target))
        for chance, plan in _duel_cases(duel):
            by_harm: dict[tuple[int, int], list[tuple[int, float]]] = defaultdict(list)
            for margin, share in margin_chances(plan.attack, plan.defence).items():
                done = plan.damage(margin)
                by_harm[done.stripped + done.shielded, done.wounds_taken].append((margin, share))
            for margins in by_harm.values():
                play = MatchPlay(self.rules, fight, Command(kind=""), {})
                suffer(play, plan, plan.damage(margins[0][0]), Blame())
                yield chance * sum(share for _, share in margins), play.get(duel.target.id)

    def state_of(self, combatant: Model) -> Hashable:
        c = combatant
        return c.wounds, c.shields, c.crouched, c.pinned, c.effort, c.actions, c.items, c.used, c.picked_up, c.effects

    def add_flags(self, parser: ArgumentParser) -> None:
        parser.add_argument("--ranged", required=True, help="the shooter's number to roll, such as 4")
        parser.add_argument("--survive", required=True, help="the target's")
        parser.add_argument("--health", default="4", help="default: 4")
        for name in ("armour", "shields", "ap"):
            parser.add_argument(f"--{name}", default="0", help="default: 0")
        parser.add_argument("--weapon", default="", help="its keywords, such as “Optics, Lethal (1)”")
        parser.add_argument("--target", default="", help="its keywords, such as “Guarded”")
        parser.add_argument("--with", default="", help=f"any of these, with commas: {', '.join(self._flag_keys)}")
        parser.add_argument(
            "--errata",
            action="store_true",
            help="use the later rules, from a community data set that calls itself homebrew",
        )

    @property
    def _flag_keys(self) -> list[str]:
        return [each.key for each in self.circumstances if each.key != "moved-in"]

    def from_flags(self, flags: Namespace) -> FlashpointDuel:
        def read(name: str, reader: Callable[[str], Any]) -> Any:
            try:
                return reader(getattr(flags, name))
            except ValueError as error:
                raise ValueError(f"--{name}: {error}") from error

        situation = getattr(flags, "with").lower().replace(",", " ").split()
        if unknown := [key for key in situation if key not in self._flag_keys]:
            raise ValueError(f"--with: “{unknown[0]}” is not one of {', '.join(self._flag_keys)}.")
        number, health = read("ranged", read_number_to_roll), read("health", lambda text: read_value(text, 1))
        protection = read("survive", read_number_to_roll), read("armour", read_value), read("shields", read_value)
        duel = self.duel(
            Settings(errata=flags.errata),
            Sheet(ranged=number, fight=number),
            WeaponStats(ap=read("ap", read_value), keywords=read("weapon", read_keywords)),
            typed_target(*protection, health, read("target", read_keywords)),
            situation,
        )
        if "scoped" in situation and not handling_of(duel.fight, duel.weapon).scope:
            raise ValueError("--with scoped needs “Sniper Scope” in --weapon.")
        return duel

    def attacks(
        self, fight: Match, attacker: Model, target: Model, situation: Situation
    ) -> Iterator[tuple[Command, float]]:
        cubes = next(cubes for cubes in RANGES if f"range-{cubes}" in situation)
        usable = [w for w in attacker.weapons if (w.stats.range or 0) >= cubes and uses_left(fight, attacker, w) != 0]
        for weapon in (*usable, *(blades(attacker) if cubes == 1 or not usable else ())):
            for extra in ({"scoped"}, set()) if handling_of(fight, weapon).scope else ({"moved-in"},):
                attack = _attack(fight, attacker, target, weapon, situation | extra)
                cases = [] if attack.objection(fight, attacker) else _cases(fight, attacker, target, weapon, attack)
                if cases and not cases[0][1].barred and cases[0][1].attack.size <= limits.POOL_DICE:
                    yield (
                        attack,
                        sum(chance * _worth(plan) for chance, plan in cases)
                        / (target.health_left + target.all_shields / 2),
                    )

    def opening(self, fight: Match) -> Match:
        scenario = fight.scenario
        if scenario.kills == "nothing" and scenario.respawns is None:
            scenario = DEFAULT_SCENARIO.model_copy(update={"last_round": scenario.last_round})
            fight = replace(fight, teams={side: replace(team, score=0) for side, team in fight.teams.items()})
        return replace(
            fight, scenario=scenario, markers=(), settings=fight.settings.model_copy(update={"enter_dice": True})
        )

    def readying(self, fight: Match, actor: Model) -> Command | None:
        return Respawn(actor=actor.id) if not actor.able else StandUp(actor=actor.id) if actor.pinned else None

    def tidied(self, fight: Match) -> Match:
        """After an Assault, everyone is back at the range that was picked."""
        return replace(
            fight, owed=(), combatants=tuple([replace(m, cube="") if m.cube else m for m in fight.combatants])
        )

    def winner(self, fight: Match) -> str | None:
        return winner(fight) if fight.phase == "ended" else None

    def losses(self, fight: Match, combatant: Model, winner: str | None) -> tuple[bool, bool]:
        return not combatant.able, combatant.out


def _worth(plan: Plan) -> float:
    results = (
        (plan.damage(margin), chance)
        for margin, chance in margin_chances(plan.attack, plan.defence).items()
        if chance > 1e-5
    )
    return sum(chance * (done.wounds_taken + (done.stripped + done.shielded) / 2) for done, chance in results)
