"""Telling what each file is from its content, whatever it is called."""

import re
from collections.abc import Iterable
from itertools import islice
from xml.etree.ElementTree import Element

from tracker.engine import limits
from tracker.importers import battlescribe, workbooks
from tracker.importers.kinds import campaign_folders, files_in, mistaken_for
from tracker.importers.tables import SEPARATORS, Found, Vocabulary, grid_of, read_grid
from tracker.importers.text import ZIP, Decoder, unzipped
from tracker.rulesets import GAMES
from tracker.rulesets.base.columns import BadFile, Columns

File = tuple[str, bytes]
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
MOST_FILES = 20
# A header is looked for in so many rows, to tell which game a sheet is for.
TOP_ROWS = 30


def rows_in(files: Iterable[File], columns: Columns, settings: object, decoder: Decoder | None = None) -> Found:
    upload = _Upload(Vocabulary(columns, settings), decoder or Decoder())
    with upload.found.hinting():
        for number, (name, content) in enumerate(files, 1):
            if number > MOST_FILES:
                raise BadFile(f"At most {MOST_FILES} files can be imported at once.")
            if len(content) > limits.ROSTER_BYTES:
                raise BadFile(f"{name} is {mistaken_for(content) or f'larger than {limits.ROSTER_BYTES // 2**20} MB.'}")
            upload.read(name, content)
        upload.read_documents()
    return upload.found


class _Upload:
    def __init__(self, vocabulary: Vocabulary, decoder: Decoder) -> None:
        self.vocabulary, self.decoder, self.found = vocabulary, decoder, Found()
        self.documents: list[tuple[str, Element]] = []
        self.unpacked = 0
        self.other_games = {
            game.short_title: Vocabulary(game.columns, game.rules.settings_format.shape())
            for game in GAMES.values()
            # One whose columns each campaign names could pass for anything.
            if game.columns and game.columns is not vocabulary.columns and not game.starting_points
        }

    def read(self, name: str, content: bytes, depth: int = 0) -> None:
        if content.startswith(OLD_EXCEL):
            raise BadFile(f"{name} is an old Excel file, or has a password. Save it as xlsx or CSV.")
        if kind := mistaken_for(content):
            raise BadFile(f"{name} is {kind}")
        if content.startswith(ZIP):
            return self._read_zip(name, content, depth)
        text = self.decoder.text(name, content, self.found.warnings)
        if not text.strip():
            raise BadFile(f"{name} is empty.")
        start = text.lstrip("\ufeff \t\r\n")
        if start.startswith(("<?xml", "<!", "{", *(f"<{root}" for root in battlescribe.ROOTS))):
            return self.documents.append((name, battlescribe.parse(name, start)))
        lines = [line[0][:5000] for line in islice(re.finditer(r"[^\r\n]+", text), TOP_ROWS)]
        self._check_game(name, [line.split(separator) for line in lines for separator in SEPARATORS])
        if not read_grid(name, grid_of(name, text, self.vocabulary), self.vocabulary, self.found):
            raise self._no_header(name)
        return None

    def _read_zip(self, name: str, content: bytes, depth: int) -> None:
        # A workbook is a zip too, and so can be inside one.
        if depth > 1:
            raise BadFile(f"{name} is a zip inside other zips. Unzip it, and import what is inside.")
        with unzipped(name, content) as archive:
            self.unpacked += sum(member.file_size for member in archive.infolist())
            if self.unpacked > limits.UNPACKED_BYTES:
                raise BadFile(f"With {name}, these files unpack to more than {limits.UNPACKED_BYTES // 2**20} MB.")
            if workbooks.is_workbook(archive):
                return self._read_sheets(name, workbooks.sheets(name, content, archive, self.found.warnings))
            inside = files_in(archive)
            if campaign_folders(inside):
                raise BadFile(f"{name} is a whole campaign. Import it from the home page.")
            if "word/document.xml" in inside:
                raise BadFile(f"{name} is a Word document. Copy its table, and paste the cells.")
            if "Index/Document.iwa" in inside:
                raise BadFile(f"{name} is from Apple’s Numbers or Pages. Export it as Excel or CSV.")
            if not 0 < len(inside) <= MOST_FILES:
                raise BadFile(f"{name} must hold from 1 to {MOST_FILES} files.")
            members = [(name if len(inside) == 1 else f"{name}/{path}", archive.read(m)) for path, m in inside.items()]
        for member_name, member in members:
            self.read(member_name, member, depth + 1)
        return None

    def _read_sheets(self, name: str, sheets: list[tuple[str, list[list[str]]]]) -> None:
        sheets = [(title, grid) for title, grid in sheets if any(map(any, grid))]
        self._check_game(name, [row for _, grid in sheets for row in islice(filter(any, grid), TOP_ROWS)])
        with_tables = [title for title, grid in sheets if any(map(self.vocabulary.header, filter(any, grid)))]
        if not with_tables:
            raise self._no_header(name)
        for title, grid in sheets:
            if title in with_tables:
                read_grid(f"{name}, sheet “{title}”" if len(sheets) > 1 else name, grid, self.vocabulary, self.found)
            else:
                self.found.warnings.append(
                    f"{name}: the sheet “{title}” has no table of characters or weapons, and was left out."
                )

    def read_documents(self) -> None:
        if self.documents and not self.vocabulary.columns.reads_battlescribe:
            name, root = self.documents[0]
            for title, other in self.other_games.items():
                if other.columns.reads_battlescribe and other.columns.is_battlescribe_system(
                    battlescribe.game_of(root)
                ):
                    self._hint(name, title)
            raise BadFile(f"{name} is a BattleScribe or New Recruit file, and this game has none.")
        try:
            battlescribe.Reader(self.documents, self.vocabulary, self.found).read()
        except RecursionError as error:
            raise BadFile("The entries in these files are nested too deeply.") from error

    def _check_game(self, name: str, rows: list[list[str]]) -> None:
        # One more column may be chance.
        ours = self.vocabulary.most_known(rows) + 1
        for title, other in self.other_games.items():
            if other.most_known(rows) > ours:
                self._hint(name, title)

    def _hint(self, name: str, game: str) -> None:
        self.found.hint = f"{name} looks like it is for {game}. If so, import it into a {game} campaign."

    def _no_header(self, name: str) -> BadFile:
        titles = ", ".join(list(dict.fromkeys(self.vocabulary.words["character"].values()))[:7])
        return BadFile(f"{name}: there is no header row. One row must name the columns, such as: {titles}.")
