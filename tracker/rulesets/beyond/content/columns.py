"""Beyond's characters and weapons in a spreadsheet."""

from collections.abc import Callable
from functools import partial
from typing import Literal, TypeVar

from tracker.engine import limits
from tracker.engine.documents import Json
from tracker.engine.state import Kind
from tracker.rulesets.base.columns import Columns, Headings, Row
from tracker.rulesets.base.parsing import quoted, read_whole, read_word, read_yes, squashed
from tracker.rulesets.beyond.content.parsing import (
    read_bands,
    read_careers,
    read_condition,
    read_rating,
    read_role,
    read_traits,
)
from tracker.rulesets.beyond.rules.sheets import MOST_BLAST, MOST_USES, Condition, Settings, Sheet, Trait, WeaponStats

T = TypeVar("T")

NAME = {"name": "unit model unitname modelname"}
RATINGS = {"initiative": "init ini", "melee": "mel", "ranged": "rng", "defense": "defence def"}
OTHERS = {
    "careers": "career",
    "morphotype": "morph",
    "edges": "edge",
    "drawbacks": "drawback",
    "zero-g": "zerogtrained",
    "mook": "",
    "counts as": "",
    "wound": "wounds woundtrack condition status",
}
REACHES: dict[str, Literal["melee", "ranged"]] = {"melee": "melee", "cc": "melee", "ranged": "ranged"}


def _attribute_titles(settings: Settings) -> dict[str, str]:
    """By key. An Attribute that is named like another column is told apart from it."""
    taken = {"name", "kind", "weapons", "notes", "zerog", "countsas", *RATINGS, *OTHERS}
    return {a.key: f"{a.name} attribute" if squashed(a.name) in taken else a.name for a in settings.attributes}


class BeyondColumns(Columns):
    default_kind = "player"

    def character_headings(self, settings: Settings) -> Headings:
        return NAME | RATINGS | dict.fromkeys(_attribute_titles(settings).values(), "") | OTHERS

    def weapon_headings(self, settings: Settings) -> Headings:
        return {
            "reach": "kind type",
            "attribute": "attr",
            "bands": "range ranges rangebands",
            "heavy": "",
            "blast": "blastradius",
            "uses": "",
        }

    def read_sheet(self, row: Row, settings: Settings, stored: Sheet | None) -> Sheet:
        old, unsaid = stored or Sheet(), []

        def rating(column: str, before: int) -> int:
            if row.cells.get(column, stored is not None):
                return row.read(column, read_rating, before)
            unsaid.append(column.capitalize())
            return 0

        attributes = {
            key: rating(title, old.attributes.get(key, 0)) for key, title in _attribute_titles(settings).items()
        }
        sheet = Sheet(
            **{name: rating(name, getattr(old, name)) for name in RATINGS},
            attributes=old.attributes | attributes,
            careers=row.read("careers", _or_none(read_careers), old.careers),
            morphotype=row.read("morphotype", _short_text, old.morphotype),
            edges=row.read("edges", partial(_read_traits, old.edges), old.edges),
            drawbacks=row.read("drawbacks", partial(_read_traits, old.drawbacks), old.drawbacks),
            zero_g_trained=row.read("zero-g", read_yes, old.zero_g_trained),
            mook=row.read("mook", read_yes, old.mook),
            role=row.read("counts as", read_role, old.role),
        )
        if unsaid:
            row.warn(f"nothing is given for {', '.join(unsaid)}, so 0 is used.")
        if sheet.defense >= settings.defense_base > 0:
            total = settings.defense_base + sheet.defense
            row.warn(
                f"Defense {sheet.defense} is added to the base of {settings.defense_base}, which makes {total}. "
                f"For {sheet.defense} in all, give {sheet.defense - settings.defense_base}."
            )
        return sheet

    def read_condition(self, row: Row) -> Condition | None:
        return row.read("wound", read_condition, None) if squashed(row.cells.get("wound", "")) else None

    def read_weapon(self, row: Row, settings: Settings, stored: WeaponStats | None) -> WeaponStats:
        old, is_new = stored or WeaponStats(), stored is None
        keys = {squashed(attribute.name): attribute.key for attribute in settings.attributes}
        attribute = partial(read_word, meanings=keys, allowed="one of the campaign’s Attributes")
        return WeaponStats(
            reach=row.require(
                "reach", lambda text: read_word(text, REACHES, "melee or ranged"), old.reach, is_new=is_new
            ),
            attribute=row.require("attribute", attribute, old.attribute, is_new=is_new),
            bands=row.read("bands", lambda text: read_bands(text) if squashed(text) else None, old.bands),
            heavy=row.read("heavy", read_yes, old.heavy),
            blast=row.read("blast", partial(_read_count, MOST_BLAST), old.blast),
            uses=row.read("uses", partial(_read_count, MOST_USES), old.uses),
        )

    def missing_weapon(
        self, settings: Settings, in_library: dict[str, WeaponStats]
    ) -> tuple[dict[str, WeaponStats], str]:
        stats = in_library.get("", WeaponStats()).model_copy(update={"bands": None})
        attribute = settings.attribute(stats.attribute).name
        return {"": stats}, f"as a {stats.reach} weapon that uses {attribute}, with the default bands"

    def character_cells(self, sheet: Sheet, condition: Condition, settings: Settings) -> Json:
        return {
            **{name: getattr(sheet, name) for name in RATINGS},
            **{title: sheet.attributes.get(key, 0) for key, title in _attribute_titles(settings).items()},
            "careers": ", ".join(map(str, sheet.careers)),
            "morphotype": sheet.morphotype,
            "edges": _traits_cell(sheet.edges),
            "drawbacks": _traits_cell(sheet.drawbacks),
            "zero-g": "yes" if sheet.zero_g_trained else "",
            "mook": "yes" if sheet.mook else "",
            "counts as": "" if sheet.role == "fighter" else sheet.role,
            "wound": condition.label,
        }

    def weapon_cells(self, stats: WeaponStats, settings: Settings) -> Json:
        return {
            "reach": stats.reach,
            "attribute": settings.attribute(stats.attribute).name,
            "bands": ", ".join(map(str, stats.bands or ())),
            "heavy": "yes" if stats.heavy else "",
            "blast": stats.blast or "",
            "uses": stats.uses or "",
        }

    def character_json(self, kind: Kind, sheet: Sheet, condition: Condition, settings: Settings) -> Json:
        cells = self.character_cells(sheet, condition, settings)
        return {"kind": kind} | {
            title.lower(): cell for title, cell in cells.items() if cell != "" or title == "careers"
        }

    def weapon_json(self, stats: WeaponStats, settings: Settings) -> Json:
        cells = {title: cell for title, cell in self.weapon_cells(stats, settings).items() if cell != ""}
        return cells | {"bands": list(stats.bands or settings.bands), "heavy": stats.heavy}


def _read_count(most: int, text: str) -> int:
    return 0 if _says_none(text) else read_whole(text, 0, most)


def _or_none(reader: Callable[[str], tuple[T, ...]]) -> Callable[[str], tuple[T, ...]]:
    return lambda text: () if _says_none(text) else reader(text)


def _says_none(text: str) -> bool:
    return squashed(text) in ("", "none", "na")


def _traits_cell(traits: tuple[Trait, ...]) -> str:
    """One that is called “None” is written in quotation marks, since the bare word means that there is none."""
    text = "\n".join(map(str, traits))
    return f"“{text}”" if traits and _says_none(text) else text


def _read_traits(stored: tuple[Trait, ...], text: str) -> tuple[Trait, ...]:
    if not _says_none(text):
        return read_traits(text)
    if text.startswith("“") and text.endswith("”"):
        return read_traits(text[1:-1])
    return stored if f"“{text}”" == _traits_cell(stored) else ()


def _short_text(text: str) -> str:
    if len(text) > limits.NAME_LENGTH:
        raise ValueError(f"{quoted(text)} is longer than {limits.NAME_LENGTH} characters.")
    return text
