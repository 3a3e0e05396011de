"""Squads as their pages show them, as text, and against each other."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from tracker.analysis.analyst import Duel, OddsAnalyst, Situation
from tracker.engine.state import SIDE_IDS, AnyFight, CharacterSnapshot, Combatant, Side
from tracker.engine.step import Done, step
from tracker.engine.visibility import PLAYERS
from tracker.models import Campaign, Squad
from tracker.models.stock import line_up, reckon, squad_rules, stock_for
from tracker.queries.chronicle import PrintedCard
from tracker.queries.faces import Token
from tracker.queries.lab import Heat
from tracker.queries.record_faces import RecordFaces
from tracker.rulesets.base.squads import Offer, Reckoning, Terms


@dataclass(frozen=True)
class SquadLine:
    squad: Squad
    reckoning: Reckoning
    faces: list[Token]


def face_of(campaign: Campaign, model: CharacterSnapshot) -> Token:
    """Without its portrait, which a phone is served only once the model is in a match."""
    return RecordFaces(campaign).of_record(model.name, "player", replace(model.face, portrait=""))


def listed_squads(campaign: Campaign, squads: Iterable[Squad]) -> list[SquadLine]:
    lists = {squad: squad.read() for squad in squads}
    stock = stock_for(campaign, lists.values())
    reckoned = {squad: squad_rules(campaign).reckon(listed, stock) for squad, listed in lists.items()}
    return [
        SquadLine(squad, each, [face_of(campaign, member.model) for member in each.members])
        for squad, each in reckoned.items()
    ]


def as_text(name: str, reckoning: Reckoning) -> str:
    def cost(points: int | None) -> str:
        return f" ({points or 0})" if reckoning.unit == "points" else ""

    def each_of(offers: Iterable[Offer]) -> str:
        return ", ".join(f"{offer.name}{cost(offer.points)}" for offer in offers)

    lines = [f"{name}: {reckoning.summary}"]
    lines += [
        f"- {each.model.name}{cost(each.points)}: {', '.join(each.gear) or 'unarmed'}" for each in reckoning.members
    ]
    lines += [f"Special Orders: {each_of(reckoning.orders)}"] if reckoning.orders else []
    lines += [f"Team upgrades: {each_of(reckoning.upgrades)}"] if reckoning.upgrades else []
    return "\n".join([*lines, *(f"Note: {limit}" for limit in reckoning.broken)])


def mustered(campaign: Campaign, squads: Sequence[Squad]) -> AnyFight:
    """A fight of one or two squads, ready to begin. Raises ValueError if one has no model."""
    if not all(reckon(squad).members for squad in squads):
        raise ValueError("Each squad needs a model in it.")
    names = [squad.name for squad in squads]
    if len({name.casefold() for name in names}) < 2:
        names = list(campaign.game.rules.side_names)
    terms = Terms(scenario=squad_rules(campaign).scenarios[0].value)
    fight, commands = line_up(campaign, terms, dict(zip(names, (squads[0], squads[-1]), strict=True)))
    for command in commands:
        done = step(campaign.game.rules, fight, command, {})
        if not isinstance(done, Done):
            raise ValueError(getattr(done, "reason", "These squads cannot meet."))
        fight = done.state
    return fight


def cards_of(squad: Squad) -> list[PrintedCard]:
    campaign, presenter = squad.campaign, squad.campaign.game.presenter
    if not reckon(squad).members:
        return []
    fight = mustered(campaign, [squad])
    return [
        PrintedCard(
            name=each.name,
            headline=presenter.headline(fight, each),
            status=presenter.status(fight, each, PLAYERS),
            token=RecordFaces(campaign).in_fight(each.stem, each.side, replace(each.face, portrait="")),
            layout=presenter.sheet_layout(fight, each),
        )
        for each in fight.combatants
        if each.side == SIDE_IDS[0]
    ]


@dataclass(frozen=True)
class Matchup:
    """One side's attacks on the other. Each cell has the weapon with the most mean harm, if it has any of that kind."""

    side: str
    targets: list[str]
    rows: list[tuple[str, list[tuple[str, Heat] | None]]]

    @property
    def mean(self) -> float:
        """If each of its models attacks once, at a target picked at random."""
        return sum(cell[1].mean for _, cells in self.rows for cell in cells if cell) / len(self.targets)


def matchups(analyst: OddsAnalyst[Any, Any], fight: AnyFight, situation: Situation, *, ranged: bool) -> list[Matchup]:
    def best(attacker: Combatant, target: Combatant) -> tuple[str, Heat] | None:
        found = []
        lasting = (each for each in analyst.arsenal(attacker) if not analyst.is_one_use(each.stats))
        for weapon in (each for each in lasting if analyst.is_ranged(each.stats) == ranged):
            with suppress(ValueError):
                odds = analyst.appraise(
                    Duel(fight=fight, attacker=attacker, target=target, weapon=weapon, situation=situation)
                )
                found.append((weapon.title, Heat(odds.any_harm, odds.mean)))
        return max(found, key=lambda pair: pair[1].mean, default=None)

    def of_side(side: Side) -> Matchup:
        own, others = ([c for c in fight.combatants if (c.side == side.id) == is_own] for is_own in (True, False))
        rows = [(attacker.name, [best(attacker, target) for target in others]) for attacker in own]
        return Matchup(side.name, [each.name for each in others], rows)

    return [of_side(side) for side in fight.sides]
