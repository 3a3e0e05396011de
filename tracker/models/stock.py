"""A campaign's records as squads draw on them, and squads as they stand at a table."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Case, Q, QuerySet, When

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.commands.roster import SetSides
from tracker.engine.documents import Json, Unreadable
from tracker.engine.state import SIDE_IDS, AnyFight, CharacterSnapshot, WeaponSnapshot
from tracker.models.campaigns import Campaign
from tracker.models.club import GameTable, Place, Squad
from tracker.models.encounters import Encounter
from tracker.models.records import new_id
from tracker.models.roster import Character
from tracker.rulesets.base.parsing import squashed
from tracker.rulesets.base.squads import Offer, Reckoning, SquadList, SquadRules, Stock, Terms

# In one list, on a phone.
MOST_OFFERED = 150


def squad_rules(campaign: Campaign) -> SquadRules:
    assert campaign.game.squads is not None
    return campaign.game.squads


def _has_a_cost(campaign: Campaign, document: str) -> Q:
    points = f"{document}__data__{squad_rules(campaign).cost_fields[0]}"
    # With both bounds, since SQLite reads a JSON null as text, which is above every number.
    return Q(**{f"{points}__gte": 0, f"{points}__lte": limits.POINTS})


def _replaced(campaign: Campaign, models: Mapping[int, CharacterSnapshot]) -> dict[int, CharacterSnapshot]:
    """The library's models that a catalogue has brought again, as a unit for each loadout, at the catalogue's costs."""
    rules, sheets = squad_rules(campaign), campaign.game.rules.sheet_format
    library = {each.name for each in campaign.game.library.characters}
    units = campaign.characters.filter(_has_a_cost(campaign, "sheet"), archived=False, name__endswith=")")
    rows = units.values_list("name", *(f"sheet__data__{name}" for name in rules.cost_fields[:2]))[:MOST_OFFERED]
    costs, replaced = {squashed(name): (points, most or 0) for name, points, most in rows}, {}
    for pk, model in models.items():
        newer = [costs.get(each.unit) for each in rules.loadouts(model)] if model.name in library else [None]
        if all(newer):
            points, most = zip(*filter(None, newer), strict=True)
            sheet = rules.with_loadouts(sheets.load(model.sheet), points, most[0])
            replaced[pk] = model.model_copy(update={"sheet": sheets.dump(sheet)})
    return replaced


def _stock(campaign: Campaign, characters: Iterable[Character], weapon_names: Iterable[str]) -> Stock:
    models, names = {each.pk: each.snapshot() for each in characters}, set(weapon_names)
    for pk, model in list(models.items()):
        try:
            names.update(name for loadout in squad_rules(campaign).loadouts(model) for name in loadout.weapons)
        except Unreadable:
            del models[pk]
    replaced = _replaced(campaign, models)
    weapons: dict[str, tuple[WeaponSnapshot, ...]] = {}
    for profile in campaign.weapons.filter(name__in=names, archived=False):
        weapons[profile.name] = (*weapons.get(profile.name, ()), profile.snapshot())
    return Stock(models=models | replaced, weapons=weapons, extras=campaign.read_extras(), replaced=frozenset(replaced))


def stock_for(campaign: Campaign, squads: Iterable[SquadList]) -> Stock:
    """Only what these squads have."""
    members = [member for squad in squads for member in squad.members]
    characters = campaign.characters.filter(pk__in={each.record_id for each in members}, archived=False)
    return _stock(campaign, characters.prefetch_related("weapons"), (name for each in members for name in each.weapons))


def _offered(
    campaign: Campaign, records: QuerySet[Any], document: str, library: Iterable[Any], *, everything: bool
) -> QuerySet[Any]:
    """One that has a cost is public, and so is the library's. Any other may be the GM's secret."""
    is_public = _has_a_cost(campaign, document) | Q(name__in=[each.name for each in library])
    records = records.filter(archived=False)
    public_first = records.order_by(Case(When(is_public, then=0), default=1), "search_name", "pk")
    return (public_first if everything else records.filter(is_public))[:MOST_OFFERED]


def on_offer(campaign: Campaign, *, everything: bool = False, names: Collection[str] = ()) -> tuple[Stock, list[Offer]]:
    """The models that a squad can take, and the weapons that it can buy. The organiser has `everything`.

    With `names`, it has those models, however many others there are.
    """
    library = campaign.game.library
    characters = campaign.characters.filter(name__in=names) if names else campaign.characters.all()
    characters = _offered(campaign, characters, "sheet", library.characters, everything=everything)
    weapons = _offered(campaign, campaign.weapons.all(), "stats", library.weapons, everything=everything)
    for_sale = dict.fromkeys(weapons.values_list("name", flat=True))
    stock, offers = _stock(campaign, characters.prefetch_related("weapons"), for_sale), []
    for name in for_sale:
        with suppress(Unreadable):
            offers.append(squad_rules(campaign).weapon(stock.weapons[name]))
    hidden = () if names else stock.replaced
    return replace(stock, models={pk: each for pk, each in stock.models.items() if pk not in hidden}), offers


def reckon(squad: Squad, limit: int | None = None) -> Reckoning:
    """Against its own limit, unless a table has another."""
    listed = squad.read()
    listed = listed if limit is None else listed.model_copy(update={"limit": limit})
    return squad_rules(squad.campaign).reckon(listed, stock_for(squad.campaign, [listed]))


@dataclass(frozen=True)
class Readiness:
    place: Place
    squad: Reckoning | None
    # Of all that Ready agrees to: the terms, their own squad, and the limits that the other breaks.
    version: str

    @property
    def is_ready(self) -> bool:
        return self.place.ready_for == self.version


def readiness(table: GameTable) -> list[Readiness]:
    places = list(table.places.select_related("player", "squad__campaign"))
    squads = {place: reckon(place.squad, table.read_terms().limit) if place.squad else None for place in places}

    def version(own: Place) -> str:
        broken = [limit for squad in squads.values() if squad for limit in squad.broken]
        agreed = table.read_terms(), own.squad and (own.squad.pk, own.squad.read()), broken
        return hashlib.blake2b(repr(agreed).encode(), digest_size=8).hexdigest()

    return [Readiness(place, squads[place], version(place)) for place in places]


def settings_in(encounter: Encounter) -> Json:
    """The campaign's or, at a table, those that its players agreed on."""
    campaign = encounter.campaign
    table = campaign.tables.filter(encounter=encounter).first() if encounter.table_number else None
    return _settings_for(campaign, table.read_terms()) if table else campaign.settings


def _settings_for(campaign: Campaign, terms: Terms) -> Json:
    return campaign.game.rules.settings_format.dump(squad_rules(campaign).settings_for(terms, campaign.read_settings()))


def line_up(campaign: Campaign, terms: Terms, squads: Mapping[str, Squad]) -> tuple[AnyFight, list[Command]]:
    """A new fight, and what brings the squads into it. They are by the names that their sides are to have."""
    rules, lists = campaign.game.rules, []
    for squad in (each.read() for each in squads.values()):
        # Both sides may have the same one of the club's.
        members = tuple(member.model_copy(update={"id": new_id()}) for member in squad.members)
        lists.append(squad.model_copy(update={"members": members}))
    stock = stock_for(campaign, lists)
    sides = {side: squad_rules(campaign).reckon(each, stock) for side, each in zip(SIDE_IDS, lists, strict=False)}
    commands = [SetSides(names=tuple(squads)), *squad_rules(campaign).set_up(terms, sides, stock)]
    return rules.new_fight(_settings_for(campaign, terms)), commands
