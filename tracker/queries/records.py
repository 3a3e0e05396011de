"""Lists of records. One that cannot be read says so in its own row, and the rest still show."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import QuerySet

from tracker.engine.documents import Unreadable
from tracker.engine.state import Combatant
from tracker.engine.story import Span
from tracker.models import Campaign, Character, Encounter, WeaponProfile
from tracker.models.conditions import in_fights
from tracker.models.records import Record, searchable
from tracker.queries.faces import Token
from tracker.queries.record_faces import RecordFaces

R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class Listed:
    record: Record
    summary: str
    detail: str = ""
    state: Span | None = None
    fit_to_fight: bool = True
    readable: bool = True
    # For a GM's page. A weapon has none.
    token: Token | None = None


def matching(records: QuerySet[R], search: str, *, archived: bool = False) -> QuerySet[R]:
    for word in searchable(search.replace("\0", "")).split()[:10]:
        records = records.filter(search_name__contains=word[:200])
    return records.filter(archived=archived)


def state_in(encounter: Encounter, combatant: Combatant) -> Span:
    gauge = encounter.campaign.game.presenter.gauge(combatant)
    return Span(gauge.word, gauge.tone)


def listed_characters(campaign: Campaign, characters: Iterable[Character]) -> list[Listed]:
    rules, presenter = campaign.game.rules, campaign.game.presenter
    characters = list(characters)
    fighting = in_fights(campaign, characters)

    def listed(character: Character) -> Listed:
        token = RecordFaces(campaign).of_record(character.name, character.kind, character.face)
        try:
            condition = rules.condition_format.load(character.condition)
            state = None if character.kind == Character.Kind.TEMPLATE else presenter.describe_condition(condition)
            return Listed(
                character,
                presenter.describe_sheet(rules.sheet_format.load(character.sheet), campaign.read_settings()),
                ", ".join(dict.fromkeys(weapon.name for weapon in character.weapons.all())),
                state_in(*fighting[character.pk]) if state and character.pk in fighting else state,
                presenter.fit_to_fight(condition),
                token=token,
            )
        except Unreadable as error:
            return Listed(character, str(error), fit_to_fight=False, readable=False, token=token)

    return [listed(character) for character in characters]


@dataclass(frozen=True)
class Squad:
    side: str
    name: str
    # Each by its name. `more` counts those there is no room for.
    members: list[tuple[str, Token]]
    more: int


def squads(encounter: Encounter, most: int = 8) -> list[Squad]:
    """The sides of a fight, for its GM. One that cannot be read has none."""
    try:
        fight = encounter.read_fight()
    except Unreadable:
        return []
    faces = RecordFaces(encounter.campaign)
    sides = {side: [c for c in fight.combatants if c.side == side.id] for side in fight.sides}
    return [
        Squad(side.id, side.name, [(c.called, faces.of_combatant(c)) for c in members[:most]], len(members[most:]))
        for side, members in sides.items()
        if members
    ]


def weapon_stats(campaign: Campaign) -> Iterator[tuple[int, str, Any]]:
    """The key, name and stats of each that can be read."""
    for pk, name, stats in campaign.weapons.values_list("pk", "name", "stats"):
        with suppress(Unreadable):
            yield pk, name, campaign.game.rules.weapon_format.load(stats)


def own_attacks(campaign: Campaign) -> Iterator[tuple[int, str, Any]]:
    """The same for those that are written on sheets. They have no key."""
    game = campaign.game
    for name, sheet in campaign.characters.filter(archived=False).values_list("name", "sheet"):
        with suppress(Unreadable):
            if stats := game.analyst and game.analyst.own_weapon(game.rules.sheet_format.load(sheet)):
                yield 0, name, stats


def listed_weapons(campaign: Campaign, weapons: Iterable[WeaponProfile]) -> list[Listed]:
    def listed(weapon: WeaponProfile) -> Listed:
        try:
            stats = campaign.game.rules.weapon_format.load(weapon.stats)
            return Listed(weapon, campaign.game.presenter.describe_weapon(stats, campaign.read_settings()))
        except Unreadable as error:
            return Listed(weapon, str(error), readable=False)

    return [listed(weapon) for weapon in weapons]
