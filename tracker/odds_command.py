"""The `odds` command. It needs no database, so it runs before Django is loaded."""

import json
import sys
from argparse import ArgumentParser
from math import isnan

from tracker.engine.story import plain
from tracker.rulesets import GAMES


def main(arguments: list[str]) -> None:
    parser = ArgumentParser(
        prog="roundkeeper odds", description="The exact odds of one attack, by the default rulings."
    )
    games = parser.add_subparsers(dest="game", required=True)
    analysts = {key: game.analyst for key, game in GAMES.items() if game.analyst}
    for key, analyst in analysts.items():
        analyst.add_flags(flags := games.add_parser(key))
        flags.add_argument("--json", action="store_true", help="print the chance of each amount of harm, from none up")
    options = parser.parse_args(arguments)
    analyst = analysts[options.game]
    try:
        duel = analyst.from_flags(options)
        odds = analyst.appraise(duel)
    except ValueError as error:
        sys.exit(str(error))
    if odds.by_hand:
        print(f"These keywords are not known, and are left out: {', '.join(odds.by_hand)}.", file=sys.stderr)
    if options.json:
        return print(json.dumps({analyst.unit: odds.chances}))
    print(plain(odds.summary))
    for label, chance in odds.listed:
        print(f"{label:<18}{chance:>7.2%}  {'█' * round(40 * chance)}".rstrip())
    attacks = analyst.attacks_to_drop(duel)
    to_drop = "" if isnan(attacks) else f" Attacks to drop the target: {attacks:.2f}."
    return print(f"Mean: {odds.mean:.3f} {analyst.unit}.{to_drop}")
