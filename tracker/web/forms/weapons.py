"""Picking from a campaign's weapons, of which there may be thousands."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from crispy_forms.layout import HTML, Field
from django.db.models import QuerySet
from django.utils.html import format_html, format_html_join

from tracker.models import WeaponProfile
from tracker.queries.records import listed_weapons, matching

MOST_OFFERED = 50


def with_numbers(name: str, lines: Iterable[str]) -> str:
    """A weapon's label in a list."""
    return format_html("{} {}", name, format_html_join(" ", "<small>{}</small>", zip(lines)))


def weapon_list(field: str, *, short: bool = False) -> Any:
    """For a layout: its boxes or radio buttons as tiles. A `short` list scrolls."""
    return Field(field, template="parts/weapon_list.html", wrapper_class="short" if short else "")


class Offer:
    """The first names that match a search, and any that have been picked already."""

    def __init__(self, weapons: QuerySet[WeaponProfile], search: str, picked: Iterable[str]) -> None:
        self.weapons, self.search = weapons.filter(archived=False), search
        first = list(matching(weapons, search).values_list("name", flat=True)[: MOST_OFFERED + 1])
        storable = [name for name in picked if "\0" not in name]
        chosen = self.weapons.filter(name__in=storable).values_list("name", flat=True)
        self.found, self.is_cut_short = bool(first), len(first) > MOST_OFFERED
        self.is_partial = bool(search) or self.is_cut_short
        self.names = list(dict.fromkeys([*(chosen if self.is_partial else ()), *first[:MOST_OFFERED]]))

    @cached_property
    def choices(self) -> list[tuple[str, str]]:
        """Each name, labelled with the numbers of its profiles."""
        profiles, lines = list(self.weapons.filter(name__in=self.names)), defaultdict(list)
        described = listed_weapons(profiles[0].campaign, profiles) if profiles else []
        for weapon, listed in zip(profiles, described, strict=True):
            lines[weapon.name].append(f"{weapon.profile}: {listed.summary}" if weapon.profile else listed.summary)
        return [(name, with_numbers(name, lines[name])) for name in self.names]

    @property
    def remark(self) -> str:
        """For under the list, if it is short of something."""
        if self.is_cut_short:
            return "The list stops here. Search for the rest."
        if self.found:
            return ""
        return "No weapon has that in its name." if self.search else "The campaign has no other weapons."

    def finder(self, field: str, *, focused: bool = False) -> list[Any]:
        """For a layout: a search box that draws the field again."""
        options = f'name="{field}" is_partial={self.is_partial} focused={focused}'
        return [HTML(f'{{% include "parts/finder.html" with {options} %}}')] if self.found or self.search else []
