"""Finding the tables of characters and weapons in a grid of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any

from tracker.engine import limits
from tracker.importers.costs import SquadLine
from tracker.importers.text import guarded, tidied
from tracker.rulesets.base.columns import BadFile, Columns, Headings, Noun, Row
from tracker.rulesets.base.parsing import quoted, squashed
from tracker.rulesets.base.squads import Extra

SEPARATORS = ",;\t|"
MOST_COLUMNS = 1024
MOST_ROWS = 100_000
MOST_TITLE_LENGTH = 200
SUMS = {"total", "totals", "sum", "subtotal", "grandtotal", "average", "summe", "gesamt"}
NOTES = "note comment comments description"


@dataclass
class Found:
    """All that the files hold, before its values are read."""

    rows: dict[Noun, list[Row]] = field(default_factory=lambda: {"character": [], "weapon": []})
    warnings: list[str] = field(default_factory=list)
    # How the files were read. Unlike a warning, a note means no doubt about any value.
    notes: list[str] = field(default_factory=list)
    # The likely cause of whatever else is wrong.
    hint: str = ""
    extras: list[Extra] = field(default_factory=list)
    squads: list[SquadLine] = field(default_factory=list)

    @contextmanager
    def hinting(self) -> Iterator[None]:
        try:
            yield
        except BadFile as error:
            raise BadFile(f"{self.hint} {error}".lstrip()) from error

    def add(self, noun: Noun, row: Row) -> None:
        if len(self.rows[noun]) >= limits.CHARACTERS:
            raise BadFile(f"{row.where}: at most {limits.CHARACTERS:,} {noun}s can be imported.")
        self.rows[noun].append(row)


@dataclass(frozen=True)
class Header:
    noun: Noun
    # For each cell, the column that it heads, if it is one that we know.
    columns: list[str | None]

    @property
    def known(self) -> int:
        return len(set(self.columns) - {None})


class Vocabulary:
    def __init__(self, columns: Columns, settings: Any) -> None:
        self.columns = columns
        character = _merged(
            {"name": "character charactername", "kind": columns.kind_words},
            columns.character_headings(settings),
            {"weapons": "weapon loadout", "notes": NOTES},
        )
        weapon = _merged(
            {"name": "weapon weapons weaponname", "profile": "mode"},
            columns.weapon_headings(settings),
            {"notes": NOTES},
        )
        self.words: dict[Noun, dict[str, str]] = {"character": _by_word(character), "weapon": _by_word(weapon)}

    def header(self, cells: list[str]) -> Header | None:
        """The cells as a header, if enough of them are titles. “Name (in full)” is known by its first part."""
        spellings = [_spellings(cell[:MOST_TITLE_LENGTH]) for cell in cells]
        readings = [
            Header(noun, [words.get(whole) or words.get(start) for whole, start in spellings])
            for noun, words in self.words.items()
        ]
        likelier = self.columns.likelier(readings[0].columns)
        best = max(readings, key=lambda header: (header.known, "name" in header.columns, header.noun == likelier))
        return best if best.known > (1 if "name" in best.columns else 2) else None

    def most_known(self, rows: Iterable[list[str]]) -> int:
        """How many columns the best header among these rows has."""
        return max((header.known for header in map(self.header, rows) if header), default=0)


@lru_cache(maxsize=1024)
def _spellings(cell: str) -> tuple[str, str]:
    """Every row is tried as a header, and most of its cells are like the last row's."""
    return squashed(cell), squashed(cell.partition("(")[0])


def _merged(*parts: Headings) -> Headings:
    """A game may add words of its own for a column that every game has."""
    return {title: " ".join(each.get(title, "") for each in parts) for part in parts for title in part}


def _by_word(headings: Headings) -> dict[str, str]:
    others = {word: title for title, words in headings.items() for word in words.split()}
    return others | {squashed(title) or title: title for title in headings}


def grid_of(name: str, text: str, vocabulary: Vocabulary) -> list[list[str]]:
    """The separator is the one that gives the best header."""

    def best_header(separator: str) -> int:
        lines = islice(re.finditer(r"[^\r\n]+", text), 200)
        return vocabulary.most_known(line[0][:5000].split(separator) for line in lines)

    separator = max(SEPARATORS, key=best_header)
    if any(line[0].count(separator) > 20 * MOST_COLUMNS for line in re.finditer(r"[^\r\n]+", text)):
        raise BadFile(f"{name} has more than {MOST_COLUMNS:,} columns.")
    try:
        return _split(name, text, separator)
    except BadFile:
        # Spaces after a closing quote are harmless. Pasted cells are not quoted at all, unless they have to be.
        if separator == "\t" and '"\t' not in text:
            return _split(name, text, separator, quotes=False)
        return _split(name, re.sub(rf'"[ \xa0]+(?=[{separator}\r\n]|$)', '"', text), separator)


def _split(name: str, text: str, separator: str, *, quotes: bool = True) -> list[list[str]]:
    rows: list[list[str]] = []
    source = io.StringIO(text, newline="")
    quoting: Any = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    try:
        for row in csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting):
            rows.append(row if any(row) else [])
            if len(rows) > MOST_ROWS:
                raise BadFile(f"{name} has more than {MOST_ROWS:,} rows.")
    except csv.Error as error:
        cause = (
            "a cell is far too long" if "limit" in str(error) else "a quotation mark is not closed, or is out of place"
        )
        raise BadFile(f"{name}, row {len(rows) + 1}: {cause}.") from error
    return rows


def read_grid(place: str, grid: Iterable[list[str]], vocabulary: Vocabulary, found: Found) -> bool:
    """Says whether it had a header. A later header starts another table."""
    header: Header | None = None
    titles: list[str] = []
    for number, raw in enumerate(grid, 1):
        cells, where = [cell and tidied(cell) for cell in raw], f"{place}, row {number}"
        filled = [cell for cell in cells if cell]
        if all(re.fullmatch(r":?-+:?|```\w*", cell) for cell in filled):
            continue
        if any(cells[MOST_COLUMNS:]):
            raise BadFile(f"{where}: there are more than {MOST_COLUMNS:,} columns.")
        fresh = vocabulary.header(cells[:MOST_COLUMNS])
        if fresh and (header is None or 2 * fresh.known > len(filled)):
            header, titles = fresh, cells
            _check_header(where, header, titles, found)
        elif header is None or (len(filled) == 1 and header.known > 2) or squashed(filled[0]) in SUMS:
            is_title = header is None and len(filled) <= 2
            skipped = f"{where}: {quoted(' '.join(filled))} is not a row of the table, and was left out."
            (found.notes if is_title else found.warnings).append(skipped)
        else:
            found.add(header.noun, _row(where, header, titles, cells, vocabulary.columns))
    return header is not None


def _check_header(where: str, header: Header, titles: list[str], found: Found) -> None:
    if "name" not in header.columns:
        raise BadFile(f"{where}: the header has no Name column.")
    for position, (column, title) in enumerate(zip(header.columns, titles, strict=False)):
        if column and (first := header.columns.index(column)) < position:
            raise BadFile(
                f"{where}: {quoted(titles[first])} and {quoted(title)} are both the {column} column. Keep one."
            )
        if title and not column:
            found.warnings.append(
                f"{where}: the column {quoted(title)} is not one that Roundkeeper knows, and was left out."
            )


def _row(where: str, header: Header, titles: list[str], cells: list[str], columns: Columns) -> Row:
    last_titled = max(position for position, title in enumerate(titles) if title)
    if stray := next((cell for cell in cells[last_titled + 1 :] if cell), None):
        raise BadFile(
            f"{where}: {quoted(stray)} is past the last heading. Give its column a heading, or put quotes round a "
            "cell that has a comma in it."
        )
    padded = cells + [""] * len(header.columns)
    by_column = {column: cell for column, cell in zip(header.columns, padded, strict=False) if column}
    row = Row(where, by_column, label=columns.label)
    for title, cell in zip(titles, cells, strict=False):
        if cell and not title:
            row.warn(f"{quoted(cell)} has no heading, and was left out.")
    return row


def csv_bytes(rows: Iterable[Iterable[object]], separator: str = ",") -> bytes:
    """As Excel needs it: a byte-order mark, and no text that it would take for something else."""

    def cells(row: Iterable[object]) -> Iterator[object]:
        for cell in row:
            if isinstance(cell, float):
                yield f"{cell:.2f}".replace(".", "," if separator == ";" else ".")
            else:
                yield guarded(cell) if isinstance(cell, str) else cell

    output = io.StringIO(newline="")
    csv.writer(output, delimiter=separator).writerows(map(cells, rows))
    return output.getvalue().encode("utf-8-sig")
