from typing import Any

from django.core.management.base import CommandParser

from tracker.management.base import DataCommand
from tracker.rulesets import GAMES


class Command(DataCommand):
    help = "Print a game's rules and our rulings as Markdown, with the default settings."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game", choices=[key for key, game in GAMES.items() if game.rulebook])

    def handle(self, *args: Any, game: str, **options: Any) -> None:
        rules, rulebook = GAMES[game].rules, GAMES[game].rulebook
        assert rulebook is not None
        book = rulebook(GAMES[game].starting_point().settings)
        lines = [f"<!-- Written by: python3 manage.py rules {game} -->", f"# {rules.title}: rules and rulings", ""]
        lines += [
            book.preface,
            "",
            "A campaign can change each ruling marked ⚙ in its settings. These are the defaults.",
        ]
        for chapter in book.chapters:
            lines += ["", f"## {chapter.title}", "", "| Standing | |", "|---|---|"]
            lines += [f"| {clause.label} | {clause.text} |" for clause in chapter.clauses]
        self.stdout.write("\n".join(lines))
