"""Costs, limits and purchases in BattleScribe and New Recruit files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from tracker.rulesets.base.parsing import squashed

POINTS = ("points", "point", "pts", "pt", "cost")


@dataclass(frozen=True, kw_only=True)
class MemberLine:
    # Its name as a template, and then the other names that the roster gives it.
    names: tuple[str, ...]
    included: tuple[str, ...]
    weapons: tuple[str, ...]
    items: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class SquadLine:
    name: str
    limit: int | None
    # What the roster says that it comes to.
    total: int | None
    members: tuple[MemberLine, ...]
    orders: tuple[str, ...]
    upgrades: tuple[str, ...]


def _whole(text: str) -> int | None:
    """None for what no cost can be, such as the −1 that stands for no limit."""
    match = re.fullmatch(r"\s*([0-9]{1,4})([.,]0*)?\s*", text)
    return int(match[1]) if match else None


def _in_points(element: Element, path: str) -> Element | None:
    return next((cost for cost in element.iterfind(path) if squashed(cost.get("name", "")) in POINTS), None)


def cost_of(entries: Sequence[Element], path: str = "costs/*") -> int | None:
    """Of an entry, or of a link and its entry. A link's own cost stands, and so does one that a modifier always sets."""
    costs = (_in_points(entry, path) for entry in entries)
    cost = next((each for each in costs if each is not None), None)
    if cost is None:
        return None
    for modifier in (each for entry in entries for each in entry.iterfind("modifiers/*[@type='set']")):
        if modifier.get("field") == cost.get("typeId", "") and modifier.find("*/*") is None:
            return _whole(modifier.get("value", ""))
    return _whole(cost.get("value", ""))


def most_of(entry: Element) -> int:
    """How many a squad may have. 0 is no limit."""
    for limit in entry.iterfind("constraints/*[@type='max']"):
        if limit.get("scope") in ("roster", "force") and limit.get("field", "selections") == "selections":
            return _whole(limit.get("value", "")) or 0
    return 0


def number_of(selection: Element) -> int:
    number = re.match(r"[0-9]{1,2}", selection.get("number", "1"))
    return int(number[0]) if number else 1


def cost_of_one(selection: Element) -> int | None:
    """A roster's cost is for all `number` of them."""
    cost = cost_of([selection])
    return cost and cost // max(number_of(selection), 1)


def labels_of(element: Element, by_id: Mapping[str | None, Element]) -> str:
    """The names of its profiles' types and of its categories."""
    links = (by_id.get(link.get("targetId") or "none", link) for link in element.iterfind("categoryLinks/*"))
    names = (each.get("name", "") for each in (*links, *element.iterfind("categories/*")))
    return "|".join([*names, *(profile.get("typeName", "") for profile in element.iterfind("profiles/profile"))])
