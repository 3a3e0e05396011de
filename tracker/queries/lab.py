"""The odds lab: whom and what a viewer may pick, and the figures for a duel."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import isnan
from typing import Any

from django.db.models import Case, Q, QuerySet, When, prefetch_related_objects

from tracker.analysis.analyst import Appraisal, Circumstance, Duel, OddsAnalyst, Situation
from tracker.engine.copying import replace
from tracker.engine.documents import Unreadable
from tracker.engine.state import Combatant, Weapon
from tracker.engine.story import Chance, percent
from tracker.engine.visibility import GM
from tracker.importers.roster import Roster, library_of
from tracker.models import Campaign, Character, Seat, WeaponProfile
from tracker.models.conditions import in_fights
from tracker.queries.records import R, matching
from tracker.queries.table import Table

MOST_WEAPONS, MOST_TARGETS = 40, 12
# In each menu.
MOST_OFFERED = 150


@dataclass(frozen=True)
class Subject:
    sheet: Any
    # Its weapons' titles.
    carries: tuple[str, ...]
    is_foe: bool
    # What comes with it when it attacks, such as its wounds.
    situation: Situation = frozenset()


@dataclass
class Shelf:
    """Everything is known by its name, so an address reads well and means the same to whoever may open it."""

    subjects: dict[str, Subject] = field(default_factory=dict)
    weapons: dict[str, Any] = field(default_factory=dict)
    # The campaign has more, which a search can find.
    is_partial: bool = False

    def stock(self, roster: Roster) -> None:
        titles: dict[str, list[str]] = defaultdict(list)
        for w in roster.weapons:
            titles[w.name].append(title := Weapon(id="", name=w.name, profile=w.profile, stats=w.stats).title)
            self.weapons.setdefault(title, w.stats)
        for c in sorted(roster.characters, key=lambda c: c.kind != "player"):
            carries = tuple(title for name in c.weapons for title in titles[name])
            self.subjects.setdefault(c.name, Subject(c.sheet, carries, c.kind != "player"))


def shelf_for(campaign: Campaign, seat: Seat | None, picked: Collection[str] = (), search: str = "") -> Shelf:
    """Players get their own, whoever they know the numbers of in the fight, and the library if nothing is kept back.

    Of a long roster it holds the first that match the search, and those that are `picked` by name.
    """
    shelf, picked = Shelf(), [name for name in picked if "\0" not in name]
    everyone = (seat.characters if seat else campaign.characters).filter(archived=False)
    party_first = everyone.order_by(Case(When(kind="player", then=0), default=1), "search_name", "pk")
    characters = _some(shelf, party_first, search, Q(name__in=picked))
    prefetch_related_objects(characters, "weapons")
    _stock_characters(shelf, campaign, characters, seat)
    if seat is None:
        # A title is a name, and perhaps a profile in brackets.
        names = [
            title[:end] for title in picked for end in (None, *(m.start() for m in re.finditer(r" \(", title[:200])))
        ]
        _stock_weapons(shelf, campaign, _some(shelf, campaign.weapons.all(), search, Q(name__in=names, archived=False)))
    is_kept_back = campaign.foes_hide_numbers
    if encounter := Table(campaign.pk).followed_by(seat):
        fight = encounter.read_fight()
        viewer = seat.viewer_of(fight) if seat else GM
        for c in (viewer.redact(fight) if seat else fight).combatants:
            # The whole library goes, since a gap in it would name a disguised model.
            is_kept_back |= not viewer.knows_numbers(c)
            if not (seat and (c.secret_numbers or c.secret_health)):
                shelf.weapons = {w.title: w.stats for w in c.weapons} | shelf.weapons
                # Copies of a template share a name here, and not their wounds.
                own = _own_situation(campaign, c) if c.kind != "template" and encounter.is_live else frozenset()
                carries = (*_stock_own_weapon(shelf, campaign, c.stem, c.sheet), *(w.title for w in c.weapons))
                shelf.subjects.setdefault(c.stem, Subject(c.sheet, carries, c.kind != "player", own))
    if seat and not is_kept_back and campaign.game.rules.library_is_public:
        shelf.stock(library_of(campaign.game))
    shelf.weapons = dict(sorted(shelf.weapons.items(), key=lambda pair: pair[0].casefold()))
    return shelf


def _some(shelf: Shelf, records: QuerySet[R], search: str, picked: Q) -> list[R]:
    first = list(matching(records, search)[: MOST_OFFERED + 1])
    shelf.is_partial |= bool(search) or len(first) > MOST_OFFERED
    return list(dict.fromkeys([*first[:MOST_OFFERED], *records.filter(picked)[:MOST_OFFERED]]))


def _stock_characters(shelf: Shelf, campaign: Campaign, characters: list[Character], seat: Seat | None) -> None:
    rules, fighting = campaign.game.rules, in_fights(campaign, characters)
    for character in characters:
        with suppress(Unreadable):
            carries = _stock_weapons(shelf, campaign, character.weapons.all())
            combatant = rules.stand_in(character.snapshot(), "a", "a")
            if character.pk in fighting:
                encounter, now = fighting[character.pk]
                combatant = now if seat is None or seat.viewer_of(encounter.read_fight()).knows_all(now) else combatant
            own, sheet = _own_situation(campaign, combatant), rules.sheet_format.load(character.sheet)
            carries = (*_stock_own_weapon(shelf, campaign, character.name, sheet), *carries)
            shelf.subjects.setdefault(character.name, Subject(sheet, carries, character.kind != "player", own))


def _stock_weapons(shelf: Shelf, campaign: Campaign, weapons: Iterable[WeaponProfile]) -> tuple[str, ...]:
    """Returns their titles."""
    titles = []
    for weapon in weapons:
        title = f"{weapon} (archived)" if weapon.archived else str(weapon)
        with suppress(Unreadable):
            if title not in shelf.weapons:
                shelf.weapons[title] = campaign.game.rules.weapon_format.load(weapon.stats)
            titles.append(title)
    return tuple(titles)


def _stock_own_weapon(shelf: Shelf, campaign: Campaign, name: str, sheet: Any) -> tuple[str, ...]:
    stats, title = campaign.game.analyst and campaign.game.analyst.own_weapon(sheet), f"{name}’s attack"
    if stats:
        shelf.weapons.setdefault(title, stats)
    return (title,) if stats else ()


def _own_situation(campaign: Campaign, combatant: Combatant) -> Situation:
    return campaign.game.analyst.own_situation(combatant) if campaign.game.analyst else frozenset()


@dataclass(frozen=True)
class Worth:
    circumstance: Circumstance
    on: bool
    # What having it does, against not having it.
    points: float
    mean: float

    @property
    def matters(self) -> bool:
        return abs(self.points) > 1e-9 or abs(self.mean) > 1e-9


@dataclass(frozen=True)
class Heat:
    chance: float
    mean: float

    @property
    def percent(self) -> str:
        return percent(self.chance)

    @property
    def shade(self) -> int:
        return round(42 * self.chance)


@dataclass(frozen=True, kw_only=True)
class Findings:
    odds: Appraisal
    headline: str
    bars: list[Chance]
    attacks: str
    worths: list[Worth]
    targets: list[str]
    # For each weapon, a cell for each target.
    heat: list[tuple[str, list[tuple[str, Heat | None]]]]
    cut_short: bool
    # The distance that the heat map takes.
    place: str = ""


def findings(
    analyst: OddsAnalyst[Any, Any], duel: Duel[Any, Any], shelf: Shelf, picked: Mapping[str, str] | None = None
) -> Findings:
    """`picked` names the duel's parts, which the heat map never leaves out. Raises ValueError if the rules cannot roll it."""
    picked = picked or {}
    odds, attacks = analyst.appraise(duel), analyst.attacks_to_drop(duel)
    foes_first = sorted(shelf.subjects, key=lambda name: not shelf.subjects[name].is_foe)
    foes = _first(foes_first, MOST_TARGETS, [picked.get("target", "")])
    attacker = shelf.subjects.get(picked.get("attacker", ""))
    weapons = _first(
        list(shelf.weapons), MOST_WEAPONS, [picked.get("weapon", ""), *(attacker.carries if attacker else ())]
    )
    targets = {
        name: analyst.stand_in(name, shelf.subjects[name].sheet, "b", settings=duel.fight.settings) for name in foes
    }

    def heat(stats: Any, target: Any) -> Heat | None:
        try:
            found = analyst.appraise(analyst.rearmed(replace(duel, target=target), stats))
        except ValueError:
            return None
        return Heat(found.any_harm, found.mean)

    last = len(odds.listed) - 1
    return Findings(
        odds=odds,
        headline=f"{percent(odds.any_harm)} to {analyst.verb}",
        bars=[
            Chance(label, chance, "muted" if not n else "bad" if n == last else "warn" if n == 1 else "hurt")
            for n, (label, chance) in enumerate(odds.listed)
        ],
        attacks=f"{attacks:.1f}" if attacks < 1000 else "Uncounted" if isnan(attacks) else "Over 1,000",
        worths=list(_worths(analyst, duel)),
        targets=foes,
        heat=[
            (title, [(name, heat(shelf.weapons[title], target)) for name, target in targets.items()])
            for title in weapons
        ],
        cut_short=len(shelf.weapons) > MOST_WEAPONS or len(shelf.subjects) > MOST_TARGETS,
        place=analyst.place(duel),
    )


def _first(names: list[str], most: int, wanted: list[str]) -> list[str]:
    """In their order, with room made for the wanted ones."""
    kept = list(dict.fromkeys([*(name for name in wanted if name in names), *names]))[:most]
    return [name for name in names if name in kept]


def _appraised(analyst: OddsAnalyst[Any, Any], duel: Duel[Any, Any]) -> Appraisal | None:
    try:
        return analyst.appraise(duel)
    except ValueError:
        return None


def _worths(analyst: OddsAnalyst[Any, Any], duel: Duel[Any, Any]) -> Iterable[Worth]:
    for each in analyst.circumstances:
        rest = duel.situation - {
            other.key for other in analyst.circumstances if other is each or other.group == each.group != ""
        }
        without, with_it = (_appraised(analyst, replace(duel, situation=keys)) for keys in (rest, rest | {each.key}))
        if without and with_it:
            yield Worth(
                each,
                each.key in duel.situation,
                100 * (with_it.any_harm - without.any_harm),
                with_it.mean - without.mean,
            )
