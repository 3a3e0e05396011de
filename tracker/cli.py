"""The `roundkeeper` command, which `manage.py` also ends in."""

import argparse
import io
import os
import subprocess
import sys
from pathlib import Path

from tracker.paths import CHECKOUT, DATA_DIR_VARIABLE

USAGE = """Roundkeeper, an encounter tracker for a real table.

  serve                  start it and open the browser (the default)
  import_roster FILE...  read characters and weapons from files
  import_map FILE        read a battle map from a Universal VTT file
  backup FILE            copy every campaign to one file
  restore FILE           replace every campaign with a backup
  verify                 check the stored data
  odds GAME              print the exact odds of an attack
  rules GAME             print a game's rules and our rulings
  invite                 make a link for a new GM, on a club's server
  test, bench            run the tests or the benchmark, in a checkout
  screenshots            take the manual's pictures again, in a checkout

Add --help to a command for its flags. "help" alone also lists Django's commands."""
IN_A_CHECKOUT = {"test": "pytest", "bench": "tests.bench", "screenshots": "tests.screenshots"}


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Settings depend on the data folder, so it is read before Django loads.
    parser = argparse.ArgumentParser(prog="roundkeeper", add_help=False, allow_abbrev=False)
    parser.add_argument("--data-dir")
    options, arguments = parser.parse_known_args()
    if options.data_dir:
        os.environ[DATA_DIR_VARIABLE] = str(Path(options.data_dir).expanduser().resolve())
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments.insert(0, "serve")
    if arguments in (["-h"], ["--help"]):
        return print(USAGE)
    if arguments[0] == "odds":
        from tracker import odds_command

        return odds_command.main(arguments[1:])
    if arguments[0] in IN_A_CHECKOUT:
        sys.exit(_run_in_checkout(IN_A_CHECKOUT[arguments[0]], arguments[1:]))

    os.environ["DJANGO_SETTINGS_MODULE"] = "tracker.settings"
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line([sys.argv[0], *arguments])
    except KeyboardInterrupt:
        sys.exit("Stopped before it had finished.")
    return None


def _run_in_checkout(module: str, arguments: list[str]) -> int | str:
    if CHECKOUT is None:
        return "The tests come with the source code. In a checkout, run: python3 manage.py test"
    environment = {**os.environ, "DJANGO_SETTINGS_MODULE": "tests.settings"}
    return subprocess.run([sys.executable, "-m", module, *arguments], cwd=CHECKOUT, env=environment).returncode
