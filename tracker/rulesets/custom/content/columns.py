"""Characters and weapons in a spreadsheet, under the campaign's own names."""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import TypeVar

from tracker.engine.documents import Json
from tracker.engine.state import Kind
from tracker.rulesets.base.columns import Columns, Headings, Noun, Row
from tracker.rulesets.base.parsing import quoted, read_whole, squashed
from tracker.rulesets.custom.content import parsing
from tracker.rulesets.custom.rules.settings import MOST_NUMBER, Meter, Settings, Stat
from tracker.rulesets.custom.rules.sheets import Condition, Sheet, WeaponStats
from tracker.rulesets.custom.rules.written import typed

T = TypeVar("T")
HIT_POINTS, ATTACK, DAMAGE, RANGE = "hit points", "attack formula", "damage formula", "attack range"
BLOCK, HIT_DICE = "stat block", "hit dice"
STRIKING = {ATTACK: "attack attackroll attackbonus tohit", DAMAGE: "damage dmg damageroll", RANGE: "range reach"}
OTHERS = {HIT_POINTS: "hp hitpoint maxhp", HIT_DICE: "", **STRIKING, BLOCK: "block abilities"}
TAKEN = {"name", "kind", "weapons", "notes", *map(squashed, OTHERS)}


def _titles(named: tuple[Stat, ...] | tuple[Meter, ...], noun: str, taken: Collection[str]) -> dict[str, str]:
    """By key. One that is named like another column is told apart from it."""
    return {each.key: f"{each.name} {noun}" if squashed(each.name) in taken else each.name for each in named}


def _stat_titles(settings: Settings) -> dict[str, str]:
    return _titles(settings.stats, "stat", TAKEN)


def _meter_titles(settings: Settings) -> dict[str, str]:
    return _titles(settings.meters, "meter", {*TAKEN, *(squashed(stat.name) for stat in settings.stats)})


def _other_spellings(title: str) -> list[str]:
    """“Armour Class” is also “Armor Class” and “AC”."""
    words, whole = title.split(), squashed(title)
    initials = ["".join(squashed(word)[:1] for word in words)] if words[1:] else []
    return [*initials, re.sub("armou?r", "armor", whole), re.sub("armou?r", "armour", whole)]


class CustomColumns(Columns):
    default_kind = "template"
    # A list of monsters has a Type of its own.
    kind_words = ""

    def label(self, column: str) -> str:
        return column[:1].upper() + column[1:]

    def likelier(self, columns: Collection[str | None]) -> Noun:
        return "weapon" if set(columns) & STRIKING.keys() and HIT_POINTS not in columns else "character"

    def character_headings(self, settings: Settings) -> Headings:
        spellings = {title: _other_spellings(title) for title in _stat_titles(settings).values()}
        every = [word for words in spellings.values() for word in set(words)] + " ".join(OTHERS.values()).split()
        stats = {title: " ".join(w for w in words if every.count(w) == 1) for title, words in spellings.items()}
        return {"name": "monster creature"} | OTHERS | stats | dict.fromkeys(_meter_titles(settings).values(), "")

    def weapon_headings(self, settings: Settings) -> Headings:
        return STRIKING | {"against": ""}

    def read_sheet(self, row: Row, settings: Settings, stored: Sheet | None) -> Sheet:
        old, stats, meters = stored or Sheet(), {}, {}
        for key, title in _stat_titles(settings).items():
            if cell := row.cells.get(title):
                stats[key] = row.read(title, parsing.read_number, 0)
                if re.search(r"\(\s*[+−-]?[0-9]+\s*\)", cell):
                    row.warn(f"{title} is {quoted(cell)}, and the first of those numbers is used.")
            elif title in row.cells:
                row.warn(
                    f"nothing is given for {title}, so it {'stays as it is' if stored else 'has its usual value'}."
                )
        for key, title in _meter_titles(settings).items():
            if row.cells.get(title):
                meters[key] = row.read(title, partial(read_whole, least=0, most=MOST_NUMBER), 0)
        points, dice, reader = old.hit_points, old.hit_dice, partial(parsing.read_hit_points, settings=settings)
        if not settings.track or row.cells.get(HIT_POINTS):
            column = HIT_DICE if HIT_DICE in row.cells and not row.cells.get(HIT_POINTS) else HIT_POINTS
            points, dice = row.require(column, reader, (points, dice), is_new=stored is None)
        striking = self.read_weapon(row, settings, WeaponStats(attack=old.attack, damage=old.damage, range=old.range))
        return Sheet(
            stats=old.stats | stats,
            meters=old.meters | meters,
            hit_points=points,
            hit_dice=_read(row, HIT_DICE, parsing.read_formula, settings, dice) or dice,
            attack=striking.attack,
            damage=striking.damage,
            range=striking.range,
            block=_read(row, BLOCK, parsing.read_block, settings, old.block),
        )

    def read_weapon(self, row: Row, settings: Settings, stored: WeaponStats | None) -> WeaponStats:
        old, word = stored or WeaponStats(), parsing.damage_type(row.cells.get(DAMAGE, ""), settings)
        if word:
            row.warn(f"damage has no types here, so {quoted(word.strip())} is left out.")
        damage = row.read(DAMAGE, lambda text: parsing.read_damage(text.removesuffix(word), settings), old.damage)
        return WeaponStats(
            attack=_read(row, ATTACK, parsing.read_attack, settings, old.attack),
            damage=damage,
            range=_read(row, RANGE, parsing.read_range, settings, old.range),
            against=_read(row, "against", parsing.read_against, settings, old.against),
        )

    def missing_weapon(
        self, settings: Settings, in_library: dict[str, WeaponStats]
    ) -> tuple[dict[str, WeaponStats], str]:
        """The library's go by one starting point's stats, which this campaign may not have."""
        return {"": WeaponStats()}, "with no formulas, so you judge its hits and type its damage"

    def character_cells(self, sheet: Sheet, condition: Condition, settings: Settings) -> Json:
        values, meters = sheet.values(settings), _meter_titles(settings)
        dice = f" ({settings.formula(sheet.hit_dice)})" if sheet.hit_dice else ""
        own = self.weapon_cells(WeaponStats(attack=sheet.attack, damage=sheet.damage, range=sheet.range), settings)
        return {
            **({} if settings.track else {HIT_POINTS: f"{sheet.hit_points}{dice}" if dice else sheet.hit_points}),
            **{title: values[settings.names[key]] for key, title in _stat_titles(settings).items()},
            **{meters[meter.key]: sheet.most_of(meter) for meter in settings.meters},
            **{title: own[title] for title in STRIKING},
            BLOCK: typed(sheet.block, settings.names),
        }

    def weapon_cells(self, stats: WeaponStats, settings: Settings) -> Json:
        return {
            ATTACK: str(settings.formula(stats.attack)) if stats.attack else "",
            DAMAGE: str(settings.formula(stats.damage)) if stats.damage else "",
            RANGE: stats.range or "",
            "against": parsing.against_words(stats.against, settings),
        }

    def character_json(self, kind: Kind, sheet: Sheet, condition: Condition, settings: Settings) -> Json:
        cells = self.character_cells(sheet, condition, settings)
        points = {
            HIT_POINTS: sheet.hit_points,
            HIT_DICE: str(settings.formula(sheet.hit_dice)) if sheet.hit_dice else "",
        }
        return {"kind": kind} | {title.lower(): cell for title, cell in (cells | points).items() if cell != ""}


def _read(row: Row, column: str, reader: Callable[[str, Settings], T], settings: Settings, otherwise: T) -> T:
    return row.read(column, lambda text: reader(text, settings), otherwise)
