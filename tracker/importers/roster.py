"""Reading rows against what a campaign holds already, and writing records back out as rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

from tracker.engine import limits
from tracker.engine.documents import Json
from tracker.engine.state import Kind
from tracker.engine.story import count
from tracker.importers.costs import SquadLine
from tracker.importers.files import File, rows_in
from tracker.importers.text import Decoder, plain
from tracker.rulesets.base.columns import BadFile, Columns, Noun, Row
from tracker.rulesets.base.game import Game
from tracker.rulesets.base.parsing import is_blank, quoted, read_word, squashed
from tracker.rulesets.base.squads import Extra

KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
KINDS |= {"pc": "player", "playercharacter": "player", "npc": "named", "namedcharacter": "named"}
MOST_CARRIED = 40
MOST_MODES = 12
MOST_WARNINGS = 200
MOST_FAULTS = 10

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class CharacterLine:
    # The key of the record that it is, or that it updates.
    pk: int | None = None
    name: str
    kind: Kind
    sheet: Any
    condition: Any
    weapons: tuple[str, ...]
    notes: str


@dataclass(frozen=True, kw_only=True)
class WeaponLine:
    pk: int | None = None
    name: str
    profile: str = ""
    stats: Any
    notes: str = ""


@dataclass(frozen=True)
class Roster:
    characters: Sequence[CharacterLine] = ()
    weapons: Sequence[WeaponLine] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
    # The names that a campaign has put away.
    archived: Collection[tuple[Noun, str]] = ()
    extras: Sequence[Extra] = ()
    squads: Sequence[SquadLine] = ()


def library_of(game: Game) -> Roster:
    fresh = game.rules.condition_format.shape()
    return Roster(
        [CharacterLine(**vars(character), condition=fresh) for character in game.library.characters],
        [WeaponLine(**vars(weapon)) for weapon in game.library.weapons],
    )


def columns_of(game: Game) -> Columns:
    if game.columns is None:
        raise BadFile(f"{game.short_title} has no roster import.")
    return game.columns


def read_roster(
    files: Iterable[File], game: Game, settings: Any, held: Roster, decoder: Decoder | None = None
) -> Roster:
    """Raises BadFile. Otherwise every value in the result is one that a form would take."""
    found = rows_in(files, columns_of(game), settings, decoder)
    if not any(found.rows.values()):
        raise BadFile(" ".join(["There is no character or weapon to import.", *found.warnings[:3]]))
    reading = _Reading(game, settings, held)
    with found.hinting():
        # Apart, since a bad weapon would be missed by everyone who carries it.
        _read_each(found.rows["weapon"], reading.weapon)
        characters = _read_each(found.rows["character"], reading.character)
    of_rows = [warning for rows in found.rows.values() for row in rows for warning in dict.fromkeys(row.warnings)]
    warnings = [*filter(None, [found.hint]), *reading.undoings, *found.warnings, *of_rows]
    if len(warnings) > MOST_WARNINGS:
        warnings[MOST_WARNINGS:] = [f"There are {len(warnings) - MOST_WARNINGS:,} more warnings."]
    extras = [_with_limit(each, held.extras) for each in found.extras]
    weapons, notes = list(reading.weapons.values()), found.notes[:MOST_WARNINGS]
    return Roster(characters, weapons, warnings, notes, extras=extras, squads=found.squads)


def _read_each(rows: Iterable[Row], read: Callable[[Row], T]) -> list[T]:
    """The refusal has a line for each fault, so that a long sheet can be mended in one go."""
    lines, faults = [], defaultdict[str, list[str]](list)
    for row in rows:
        try:
            lines.append(read(row))
        except BadFile as error:
            faults[str(error).removeprefix(row.where)].append(str(error))
            if len(faults) > MOST_FAULTS:
                break
    told = [
        f"{first} The same goes for {count(len(same), 'more row')}." if same else first
        for first, *same in faults.values()
    ]
    if len(told) > MOST_FAULTS:
        told[MOST_FAULTS:] = ["There are more faults after these."]
    if told:
        raise BadFile("\n".join(told))
    return lines


def _with_limit(extra: Extra, held: Iterable[Extra]) -> Extra:
    """A roster gives no limit, so that stays as it is."""
    limits_held = (each.most for each in held if (each.kind, each.name) == (extra.kind, extra.name))
    return Extra(**extra.model_dump() | ({} if "most" in extra.model_fields_set else {"most": next(limits_held, 0)}))


def _loosely(name: str) -> str:
    return re.sub("[’‘ʼ`´]", "'", _as_read(name).casefold())


def _as_read(name: str) -> str:
    return " ".join(plain(name).split())


def _keep_spelling(row: Row, stored: Json) -> None:
    """A cell that differs from the record only by what reading tidies away, such as a no-break space, is no change."""
    for column, cell in stored.items():
        if isinstance(cell, str) and row.cells.get(column, cell) != cell and row.cells[column] == plain(cell) != "":
            row.cells[column] = cell


class _Reading:
    def __init__(self, game: Game, settings: Any, held: Roster) -> None:
        self.game, self.settings, self.library = game, settings, library_of(game).weapons
        self.fresh = game.rules.condition_format.shape()
        self.held_weapons = {(weapon.name, _loosely(weapon.profile)): weapon for weapon in held.weapons}
        self.weapons: dict[tuple[str, str], WeaponLine] = {}
        # Each weapon's name, under itself and under its bare letters.
        self.spellings: dict[str, str] = {}
        for weapon in held.weapons:
            self._learn(weapon.name)
        self.namesakes: dict[str, list[CharacterLine]] = defaultdict(list)
        for character in held.characters:
            self.namesakes[_loosely(character.name)].append(character)
        self.listed = Counter[str]()
        self.archived = {(noun, _loosely(name)) for noun, name in held.archived}
        # Warnings that the file would undo what has happened since it was written. They go first.
        self.undoings: list[str] = []

    def _learn(self, name: str) -> None:
        self.spellings[name] = name
        self.spellings.setdefault(_as_read(name), name)
        self.spellings.setdefault(squashed(name) or name, name)

    def _known(self, name: str) -> str | None:
        return self.spellings.get(name) or self.spellings.get(squashed(name))

    def _check_archived(self, row: Row, noun: Noun, name: str) -> None:
        if (noun, _loosely(name)) in self.archived:
            self.undoings.append(
                f"{row.where}: {quoted(name)} is archived, and this adds a second {noun} of that name. "
                "To use the archived one, restore it first."
            )

    def weapon(self, row: Row) -> None:
        name = _name_in(row)
        if not self._known(name):
            self._check_archived(row, "weapon", name)
        name, profile = self._known(name) or name, row.read("profile", _read_name, "")
        # A catalogue can give two modes of a weapon one name.
        modes = (f"{profile[:60] or 'mode'} {n}" for n in range(2, MOST_MODES + 1) if row.generated)
        for mode in (profile, *modes):
            key, line = (name, _loosely(mode)), self._profile(row, name, mode)
            if self.weapons.get(key, line) == line:
                break
        else:
            raise row.refusal(
                "name", f"{quoted(name)} is listed twice, differently. Give each row a name in a “profile” column."
            )
        if key in self.weapons:
            row.warn(f"{quoted(name)} is listed twice, and is imported once.")
        elif mode != profile:
            row.warn(f"{quoted(name)} is listed again with other numbers, so this one is its profile {quoted(mode)}.")
        self.weapons[key] = line
        self._learn(name)

    def _profile(self, row: Row, name: str, profile: str) -> WeaponLine:
        if stored := self.held_weapons.get((name, _loosely(profile))):
            _keep_spelling(row, weapon_cells(self.game, self.settings, stored))
        return WeaponLine(
            pk=stored.pk if stored else None,
            name=name,
            profile=stored.profile if stored else profile,
            stats=columns_of(self.game).read_weapon(row, self.settings, stored and stored.stats),
            notes=row.read("notes", _read_notes, stored.notes if stored else ""),
        )

    def character(self, row: Row) -> CharacterLine:
        name, columns = _name_in(row), columns_of(self.game)
        stored = self._match(row, name)
        before = character_cells(self.game, self.settings, stored) if stored else {}
        _keep_spelling(row, before)
        kind = stored.kind if stored else columns.default_kind
        if row.cells.get("kind"):
            kind = row.read("kind", lambda text: read_word(text, KINDS, "player, named or template"), kind)
        condition = stored.condition if stored else self.fresh
        line = CharacterLine(
            pk=stored.pk if stored else None,
            name=stored.name if stored and _as_read(stored.name) == name else name,
            kind=kind,
            sheet=columns.read_sheet(row, self.settings, stored and stored.sheet),
            condition=columns.read_condition(row) or condition,
            weapons=row.read("weapons", lambda text: self._carried(row, text), stored.weapons if stored else ()),
            notes=row.read("notes", _read_notes, stored.notes if stored else ""),
        )
        if stored:
            after = character_cells(self.game, self.settings, line)
            if erased := [columns.label(title) for title, cell in after.items() if cell == "" and before[title]]:
                row.warn(f"an empty cell erases what {quoted(stored.name)} has for {', '.join(erased)}.")
            self._check_condition(row, stored, line)
        return line

    def _match(self, row: Row, name: str) -> CharacterLine | None:
        """The character that the row updates. Each is matched once, and the same spelling goes first."""
        key = _loosely(name)
        self.listed[key] += 1
        if namesakes := self.namesakes[key]:
            return namesakes.pop(next((n for n, c in enumerate(namesakes) if _as_read(c.name) == name), 0))
        if self.listed[key] > 1:
            row.warn(f"{quoted(name)} is listed more than once. Each row is a character of its own.")
        self._check_archived(row, "character", name)
        return None

    def _check_condition(self, row: Row, stored: CharacterLine, line: CharacterLine) -> None:
        if stored.condition in (self.fresh, line.condition):
            return
        was, now = (self.game.presenter.describe_condition(each.condition) for each in (stored, line))
        if was and now:
            self.undoings.append(
                f"{row.where}: {quoted(stored.name)} is {was.text} in the campaign, and would become {now.text}. "
                "If the sheet is out of date, empty that cell."
            )

    def _carried(self, row: Row, text: str) -> tuple[str, ...]:
        pieces, names = re.split(r"([,;|\n])", text), []
        if len(pieces) > 2 * MOST_CARRIED:
            raise ValueError(f"a character carries at most {MOST_CARRIED} weapons.")
        while pieces:
            # A weapon's own name can have a comma in it, so the longest run that is a known name goes first.
            runs = range(min(len(pieces), 7), 1, -2)
            length = next((n for n in runs if "".join(pieces[:n]).strip() in self.spellings), 1)
            name, pieces = _read_name("".join(pieces[:length])), pieces[length + 1 :]
            if known := self._known(name):
                names.append(known)
            elif squashed(name) not in ("", "none", "na", "unarmed"):
                names.append(self._invent(row, name.rstrip(".")))
        return tuple(dict.fromkeys(names))

    def _invent(self, row: Row, name: str) -> str:
        stock = [weapon for weapon in self.library if squashed(weapon.name) == squashed(name)]
        name = stock[0].name if stock else name
        if len(self.weapons) >= limits.CHARACTERS:
            raise ValueError(f"at most {limits.CHARACTERS:,} weapons can be imported.")
        profiles, how = columns_of(self.game).missing_weapon(self.settings, {w.profile: w.stats for w in stock})
        for profile, stats in profiles.items():
            self.weapons[name, profile] = WeaponLine(name=name, profile=profile, stats=stats, notes=f"Imported {how}.")
        similar = [] if stock or len(self.spellings) > 400 else get_close_matches(name, set(self.spellings.values()), 1)
        hint = f" Did you mean {quoted(similar[0])}?" if similar else ""
        self._check_archived(row, "weapon", name)
        row.warn(f"the campaign has no weapon {quoted(name)}. It is added {how}.{hint}")
        self._learn(name)
        return name


def _name_in(row: Row) -> str:
    if name := row.require("name", _read_name, "", is_new=True):
        return name
    raise row.refusal("name", "this is empty.")


def _read_name(text: str) -> str:
    name = "" if is_blank(text) else " ".join(text.split())
    if len(name) > limits.NAME_LENGTH:
        raise ValueError(f"{quoted(name)} is longer than {limits.NAME_LENGTH} characters.")
    if "\ufffd" in name or re.search("Ã[\x80-\xbf]|â€", name):
        raise ValueError(f"{quoted(name)} was garbled by an earlier save. Type it again, and save as “CSV UTF-8”.")
    return name


def _read_notes(text: str) -> str:
    if len(text) > limits.NOTES_LENGTH:
        raise ValueError(f"notes hold {limits.NOTES_LENGTH:,} characters, and these have {len(text):,}.")
    return text


def character_cells(game: Game, settings: Any, line: CharacterLine) -> Json:
    own = columns_of(game).character_cells(line.sheet, line.condition, settings)
    return {"name": line.name, "kind": line.kind, **own, "weapons": ", ".join(line.weapons), "notes": line.notes}


def weapon_cells(game: Game, settings: Any, line: WeaponLine) -> Json:
    return {
        "name": line.name,
        "profile": line.profile,
        **columns_of(game).weapon_cells(line.stats, settings),
        "notes": line.notes,
    }


def changes(before: Json, after: Json) -> list[str]:
    return [
        f"{title}: {quoted(str(before[title]))} → {quoted(str(cell))}"
        for title, cell in after.items()
        if cell != before[title]
    ]


def as_json(game: Game, settings: Any, roster: Roster) -> Json:
    columns = columns_of(game)
    return {
        "characters": [
            {
                "name": c.name,
                **columns.character_json(c.kind, c.sheet, c.condition, settings),
                "weapons": list(c.weapons),
            }
            for c in roster.characters
        ],
        "weapons": [
            {"name": w.name, "profile": w.profile, **columns.weapon_json(w.stats, settings)} for w in roster.weapons
        ],
        **({"extras": [each.model_dump() for each in roster.extras]} if roster.extras else {}),
        "warnings": list(roster.warnings),
    }
