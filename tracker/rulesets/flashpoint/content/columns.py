"""Flashpoint's models and weapons in a spreadsheet."""

import re
from functools import partial

from tracker.engine.documents import Json
from tracker.engine.state import Kind
from tracker.rulesets.base.columns import INCLUDED, Columns, Headings, Noun, Row
from tracker.rulesets.base.parsing import quoted, squashed
from tracker.rulesets.base.squads import ExtraKind
from tracker.rulesets.flashpoint.content.costs import LAUNCH_EXTRAS
from tracker.rulesets.flashpoint.content.parsing import (
    qualified_in,
    read_keywords,
    read_loadouts,
    read_number_to_roll,
    read_points,
    read_range,
    read_speed,
    read_value,
)
from tracker.rulesets.flashpoint.content.squad_limits import most_of
from tracker.rulesets.flashpoint.rules.keywords import by_hand
from tracker.rulesets.flashpoint.rules.sheets import (
    MOST_KEYWORDS,
    MOST_VALUE,
    Condition,
    Keyword,
    Loadout,
    Settings,
    Sheet,
    WeaponStats,
    amount,
)

TESTS = ("ranged", "fight", "survive")
KEYWORDS = "keyword kw traits abilities specialrules"
SHIELD = "Energy Shield"
COST = {"points": "pts pt cost pointscost", "most": "max limit mostinasquad"}


class FlashpointColumns(Columns):
    default_kind = "template"
    reads_battlescribe = True

    def label(self, column: str) -> str:
        return "AP" if column == "ap" else super().label(column)

    def is_battlescribe_system(self, name: str) -> bool:
        return bool(re.search("(?i)halo|flashpoint", name))

    def least_in_profile(self, noun: Noun) -> int:
        return 6 if noun == "character" else 3

    def character_headings(self, settings: Settings) -> Headings:
        return {
            "name": "unit model unitname modelname",
            "speed": "sp spd move",
            "advance": "adv",
            "sprint": "",
            "ranged": "ra",
            "fight": "fi",
            "survive": "sv",
            "armour": "ar armor",
            "health": "hp",
            "shields": "es shield energyshield energyshields",
            "initiative": "init",
            "keywords": KEYWORDS,
            **COST,
            "loadouts": "",
        }

    def weapon_headings(self, settings: Settings) -> Headings:
        return {"range": "rng", "ap": "armourpiercing armorpiercing", "keywords": KEYWORDS, **COST}

    def read_sheet(self, row: Row, settings: Settings, stored: Sheet | None) -> Sheet:
        old, require = stored or Sheet(), partial(row.require, is_new=stored is None)
        advance, sprint = _speed(row, stored)
        initiative = partial(read_value, least=-MOST_VALUE)
        return Sheet(
            advance=advance,
            sprint=sprint,
            **{name: require(name, read_number_to_roll, getattr(old, name)) for name in TESTS},
            armour=require("armour", read_value, old.armour),
            health=require("health", partial(read_value, least=1), old.health),
            initiative=row.read("initiative", lambda text: initiative(text or "0"), old.initiative),
            keywords=_with_shields(row, _keywords(row, old.keywords)),
            points=row.read("points", read_points, old.points),
            most=row.read("most", lambda text: read_points(text) or 0, old.most),
            loadouts=_loadouts(row, old),
        )

    def read_weapon(self, row: Row, settings: Settings, stored: WeaponStats | None) -> WeaponStats:
        old = stored or WeaponStats()
        if not row.cells.get("ap", stored is not None):
            row.warn("nothing is given for AP, so 0 is used.")
        stats = WeaponStats(
            range=row.require("range", read_range, old.range, is_new=stored is None),
            ap=row.read("ap", lambda text: read_value(text or "0"), old.ap),
            keywords=_keywords(row, old.keywords),
            points=row.read("points", read_points, old.points),
            most=row.read("most", read_points, old.most),
        )
        # A limit that it has by the rules already is no change.
        as_it_was = stats.model_copy(update={"most": old.most})
        return as_it_was if stored and stats.most == most_of(as_it_was) else stats

    def missing_weapon(
        self, settings: Settings, in_library: dict[str, WeaponStats]
    ) -> tuple[dict[str, WeaponStats], str]:
        if in_library:
            return in_library, "from the starter library"
        blank = WeaponStats()
        return {"": blank}, f"with range {blank.range} and AP {blank.ap}, for you to correct from its card"

    def character_cells(self, sheet: Sheet, condition: Condition, settings: Settings) -> Json:
        return {
            "advance": sheet.advance,
            "sprint": sheet.sprint,
            **{name: f"{getattr(sheet, name)}+" for name in TESTS},
            "armour": sheet.armour,
            "health": sheet.health,
            "initiative": sheet.initiative,
            "keywords": ", ".join(map(str, sheet.keywords)),
            "points": "" if sheet.points is None else sheet.points,
            "most": sheet.most or "",
            "loadouts": "; ".join(map(str, sheet.loadouts)),
        }

    def weapon_cells(self, stats: WeaponStats, settings: Settings) -> Json:
        reach = "CC" if stats.range is None else stats.range
        cost = {name: "" if getattr(stats, name) is None else getattr(stats, name) for name in COST}
        return {"range": reach, "ap": stats.ap, "keywords": ", ".join(map(str, stats.keywords)), **cost}

    def character_json(self, kind: Kind, sheet: Sheet, condition: Condition, settings: Settings) -> Json:
        return {
            "speed": f"{sheet.advance}-{sheet.sprint}",
            **{name: getattr(sheet, name) for name in (*TESTS, "armour", "health")},
            **({"initiative": sheet.initiative} if sheet.initiative else {}),
            "keywords": list(map(str, sheet.keywords)),
            **({} if sheet.points is None else {"points": sheet.points}),
        }

    def weapon_json(self, stats: WeaponStats, settings: Settings) -> Json:
        reach = self.weapon_cells(stats, settings)["range"]
        return {"range": reach, "ap": stats.ap, "keywords": list(map(str, stats.keywords))}

    def extra_named(self, name: str, labels: str) -> tuple[ExtraKind, str] | None:
        # Catalogues add a remark in brackets, which only the upgrades need to tell them apart.
        for each in LAUNCH_EXTRAS:
            if squashed(each.name) in (squashed(name), squashed(name.partition("(")[0])):
                return each.kind, each.name
        words: dict[ExtraKind, str] = {
            "order": "special ?order",
            "upgrade": "(command|team) upgrade",
            "item": r"\bitem",
        }
        kind = next((kind for kind, pattern in words.items() if re.search(pattern, labels, re.IGNORECASE)), None)
        return (kind, name) if kind else None


def _speed(row: Row, stored: Sheet | None) -> tuple[int, int]:
    old, require = stored or Sheet(), partial(row.require, is_new=stored is None)
    if not (row.cells.get("advance") or row.cells.get("sprint")) and (
        "speed" in row.cells or "advance" not in row.cells
    ):
        return require("speed", read_speed, (old.advance, old.sprint))
    apart = require("advance", read_value, old.advance), require("sprint", read_value, old.sprint)
    if row.cells.get("speed") and row.read("speed", read_speed, apart) != apart:
        raise row.refusal("speed", "it does not agree with the Advance and Sprint columns.")
    return apart


def _loadouts(row: Row, stored: Sheet) -> tuple[Loadout, ...]:
    """A roster says which of a model's weapons were not bought. That is news only for a model with no loadouts."""
    included = row.cells.get(INCLUDED)
    if included and not stored.loadouts:
        return row.read(INCLUDED, read_loadouts, ())
    return row.read("loadouts", read_loadouts, stored.loadouts)


def _keywords(row: Row, stored: tuple[Keyword, ...]) -> tuple[Keyword, ...]:
    keywords = row.read("keywords", read_keywords, stored)
    for unknown in by_hand(keyword for keyword in keywords if keyword not in stored):
        if known := qualified_in(unknown):
            row.warn(f"for {quoted(unknown)} the app always applies {known}. The rest is kept, to apply by hand.")
        else:
            row.warn(f"the app does not know the keyword {quoted(unknown)}. It is kept, to apply by hand.")
    return keywords


def _with_shields(row: Row, keywords: tuple[Keyword, ...]) -> tuple[Keyword, ...]:
    if not row.cells.get("shields"):
        return keywords
    shields, listed = row.read("shields", read_value, 0), amount(keywords, SHIELD)
    if shields == listed:
        return keywords
    if listed and "keywords" in row.cells:
        raise row.refusal("shields", f"this says {shields}, and the keywords say {SHIELD} ({listed}).")
    others = tuple(keyword for keyword in keywords if keyword.name != SHIELD)
    if len(others) >= MOST_KEYWORDS:
        raise row.refusal("keywords", f"at most {MOST_KEYWORDS} fit, with the shield.")
    return (Keyword(name=SHIELD, n=shields), *others) if shields else others
