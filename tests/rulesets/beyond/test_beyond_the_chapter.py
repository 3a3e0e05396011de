"""Blasts, limited uses, those who are no fighters, countdowns and the campaign's own chips."""

import json

from tests.support.beyond import MARINE, composer, duel, shot
from tests.support.table import Table
from tracker.controls.parts import Chip, Tag
from tracker.engine.commands.countdowns import RevealCountdown, SetCountdown
from tracker.engine.commands.flow import Begin, Start
from tracker.engine.story import plain
from tracker.engine.visibility import GM, PLAYERS
from tracker.rulesets.beyond.rules.blast import Blast
from tracker.rulesets.beyond.rules.overrides import Refill
from tracker.rulesets.beyond.rules.sheets import Wound


def crowd(**settings):
    """A has +4 and a blast of 1. The rest have Defense 9."""
    table = Table("beyond", **settings).add("A", weapon={"blast": 1}, **MARINE)
    for name in "BCDE":
        table.add(name, "b", defense=1, hidden=name == "E")
    return table.start(A=12)


def wounds(table):
    return [table[name].wound for name in "BCDE"]


def test_one_roll_is_compared_with_everyone_in_the_radius_and_cover_adds_to_defense():
    table = crowd().lay(*["." * 8] * 3, A=(0, 1), B=(4, 1), C=(5, 2), D=(6, 1), E=(3, 0))
    table.change("C", in_cover=True)
    table.do(Blast(actor="A", weapon="gun", to=(4, 1)), "33")
    assert wounds(table) == [Wound.STUNNED, Wound.HEALTHY, Wound.HEALTHY, Wound.STUNNED]
    assert [plain(each.summary)[:1] for each in table.events[-1].public.outcomes] == ["B", "C"]


def test_what_cover_adds_is_a_setting():
    table = crowd(blast_cover=1)
    table.change("C", in_cover=True)
    table.do(Blast(actor="A", weapon="gun", caught=("C",)), "33")
    assert table["C"].wound == Wound.STUNNED


def test_a_wall_shields():
    table = Table("beyond").add("A", weapon={"blast": 2}, **MARINE).add("B", "b").add("C", "b").start(A=12)
    table.lay(*[".....#.."] * 3, A=(0, 1), B=(4, 1), C=(6, 1))
    table.do(Blast(actor="A", weapon="gun", to=(4, 1)), "33")
    assert (table["B"].wound, table["C"].wound) == (Wound.STUNNED, Wound.HEALTHY)


def test_each_one_caught_has_its_own_odds():
    table = crowd().lay(*["." * 8] * 3, A=(0, 1), B=(4, 1), C=(5, 2))
    table.change("C", in_cover=True)
    drafted = table.game.presenter.actions(table.fight, table["A"], {"action": "attack", "space": "4,1"}, GM).composer
    caught = next(field for field in drafted.fields if field.label == "Caught")
    # 2d6 reaches 5 thirty times in 36, and 7 twenty-one times.
    assert [each.text for each in caught.parts if isinstance(each, Tag)] == ["B 83%", "C 58%"]


def test_with_no_map_the_gm_says_whom_a_players_blast_catches():
    table, blast = crowd(), Blast(actor="A", weapon="gun", caught=("B",), by_player=True)
    assert table.prompt(blast, "33").owner == ""
    table.do(blast, "33", ["C", "E"])
    assert wounds(table) == [Wound.HEALTHY, Wound.STUNNED, Wound.HEALTHY, Wound.STUNNED]


def test_a_weapon_runs_out_until_it_is_refilled():
    table = duel(weapon={"uses": 1})
    table.do(shot(), "11")
    table.next(2)
    assert "Gun" in table.refusal(shot())
    table.do(Refill(who="A", weapon="Gun"))
    assert table.prompt(shot()).count == 2


def test_bystanders_and_objects_take_no_turns_and_a_turret_does():
    table = Table("beyond").add("A", weapon={}).add("Hostage", "b", role="bystander").add("Door", "b", role="object")
    table.add("Turret", "b", role="turret").add("B", "b")
    table.do(Begin())
    for name, total in (("A", 12), ("Turret", 7), ("B", 2)):
        table.roll_initiative(name, total)
    table.do(Start())
    assert composer(table).targets in (("Turret",), ("B",))
    assert table.next(3) == ["Turret", "B", "A"]
    assert [table.game.presenter.gauge(table[name]).word for name in ("Door", "Hostage")] == ["Intact", "Healthy"]
    for word in ("Damaged", "Destroyed"):
        table.do(shot(target="Door", anyway=True), "44")
        assert table.game.presenter.gauge(table["Door"]).word == word
    for name in ("Turret", "B"):
        table.change(name, wound=Wound.DOWN)
    assert table.game.presenter.result(table.fight).winner == "a"


def test_a_countdown_drops_each_round_and_a_secret_one_stays_with_the_gm():
    table = duel()
    table.do(SetCountdown(id="vent", name="Venting", rounds=2))
    table.do(SetCountdown(id="bomb", name="The bomb", rounds=1, gm_only=True))
    table.next(2)
    assert "The bomb: time is up." in table.log
    assert "bomb" not in f"{table.public_log} {PLAYERS.redact(table.fight)}"
    table.next(2)
    assert "Venting: time is up." in table.public_log
    table.do(RevealCountdown(id="bomb"))
    assert [each.name for each in PLAYERS.redact(table.fight).countdowns] == ["Venting", "The bomb"]


def test_a_saved_chip_is_offered_on_attacks_and_joins_the_rules_page():
    table = duel(chips=[{"name": "Smoke", "shift": -2}])
    chip = next(
        p for field in composer(table).fields for p in field.parts if isinstance(p, Chip) and "Smoke" in p.label
    )
    drafted = table.game.presenter.actions(table.fight, table["A"], {"action": "attack", **json.loads(chip.draft)}, GM)
    assert table.prompt(drafted.composer.command).count == 4
    clauses = [clause for chapter in table.game.rulebook(table.fight.settings).chapters for clause in chapter.clauses]
    assert [clause.standing for clause in clauses if "Smoke" in clause.text] == ["house"]
