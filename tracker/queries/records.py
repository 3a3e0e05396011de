"""Lists of records. One that cannot be read says so in its own row, and the rest still show."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from django.db.models import QuerySet

from tracker.engine.documents import Unreadable
from tracker.engine.story import Span
from tracker.models import Campaign, Character, WeaponProfile
from tracker.models.records import Record, searchable

R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class Listed:
    record: Record
    summary: str
    detail: str = ""
    state: Span | None = None
    fit_to_fight: bool = True
    readable: bool = True


def matching(records: QuerySet[R], search: str, *, archived: bool = False) -> QuerySet[R]:
    for word in searchable(search.replace("\0", "")).split()[:10]:
        records = records.filter(search_name__contains=word[:200])
    return records.filter(archived=archived)


def listed_characters(campaign: Campaign, characters: Iterable[Character]) -> list[Listed]:
    rules, presenter = campaign.game.rules, campaign.game.presenter

    def listed(character: Character) -> Listed:
        try:
            condition = rules.condition_format.load(character.condition)
            return Listed(
                character,
                presenter.describe_sheet(rules.sheet_format.load(character.sheet), campaign.read_settings()),
                ", ".join(dict.fromkeys(weapon.name for weapon in character.weapons.all())),
                None if character.kind == Character.Kind.TEMPLATE else presenter.describe_condition(condition),
                presenter.fit_to_fight(condition),
            )
        except Unreadable as error:
            return Listed(character, str(error), fit_to_fight=False, readable=False)

    return [listed(character) for character in characters]


def listed_weapons(campaign: Campaign, weapons: Iterable[WeaponProfile]) -> list[Listed]:
    def listed(weapon: WeaponProfile) -> Listed:
        try:
            stats = campaign.game.rules.weapon_format.load(weapon.stats)
            return Listed(weapon, campaign.game.presenter.describe_weapon(stats, campaign.read_settings()))
        except Unreadable as error:
            return Listed(weapon, str(error), readable=False)

    return [listed(weapon) for weapon in weapons]
