"""Redaction copies whatever it has not been told about, so every field of the state has to say who may know it."""

from dataclasses import dataclass, fields, is_dataclass, replace
from typing import get_args, get_origin, get_type_hints

import pytest

from tracker.engine.secrecy import Secrecy, secrecy_of
from tracker.engine.state import Combatant
from tracker.engine.visibility import PLAYERS, Viewer
from tracker.services import campaigns


def classes_in(hint):
    """Every dataclass that a value of this type can hold."""
    cls = get_origin(hint) or hint
    if is_dataclass(cls):
        yield cls
        public = (name for name, secrecy in secrecy_of(cls).items() if secrecy is Secrecy.PUBLIC)
        for name in public:
            yield from classes_in(get_type_hints(cls)[name])
    for argument in get_args(hint):
        yield from classes_in(argument)


def unclassed(cls):
    return {f"{each.__name__}.{name}" for each in classes_in(cls) for name, how in secrecy_of(each).items() if not how}


def test_every_field_of_the_state_is_classed(any_game):
    shape = any_game.rules.fight_format.shape
    assert any_game.rules.combatant_type in set(classes_in(shape))
    assert unclassed(shape) == set()


def test_a_new_field_that_is_not_classed_is_found():
    @dataclass(frozen=True, kw_only=True)
    class Spy(Combatant):
        mission: str = ""

    assert unclassed(Spy) == {"Spy.mission"}


def another(value):
    """A different value of the same kind, that leaves a combatant on its feet."""
    match value:
        case bool():
            return not value
        case int():
            return value + 1
        case str():
            return value + "x"
        case tuple():
            return value[1:] if value else ("x",)
    return None


@pytest.fixture
def fight(any_game, user):
    return campaigns.create_sample(user, any_game).read_fight()


@pytest.mark.parametrize(
    ("secrecy", "kept"),
    [
        (Secrecy.GM_ONLY, {}),
        (Secrecy.IDENTITY, {"alias": "Someone"}),
        (Secrecy.NUMBERS, {"secret_numbers": True}),
        (Secrecy.HEALTH, {"secret_health": True}),
    ],
)
def test_players_get_the_same_whatever_a_secret_field_holds(fight, secrecy, kept):
    foe = replace(max((c for c in fight.combatants if not c.hidden), key=lambda c: c.joined), **kept)
    foe = foe.showing("nothing") if kept.get("secret_health") and hasattr(foe, "showing") else foe
    names = [name for name, how in secrecy_of(type(foe)).items() if how is secrecy]
    # A sheet has to be a sheet, and the last two are what players are told in place of its name.
    names = [name for name in names if name not in ("sheet", "alias", *(["badge"] * foe.badge_is_of_side))]
    # With this set, players go on seeing it as it fell.
    names = [name for name in names if name != "secret_fate"]
    assert names
    for name in names:
        twin = replace(foe, **{name: another(getattr(foe, name))})
        assert twin != foe
        assert PLAYERS.redact(fight.with_combatant(twin)) == PLAYERS.redact(fight.with_combatant(foe)), name


def test_what_is_the_gms_alone_is_kept_even_from_the_owner(fight):
    own = replace(fight.combatants[0], note="A traitor")
    whole = replace(fight.with_combatant(own), records_kept=("x",), just_ended=(("x", None),), offstage=(own,))
    whole = replace(whole, confidants=(own.id,), rolls_revealed=("x",), secret_countdowns=("x",), spoils=("x",))
    seen = Viewer(gm=False, own=frozenset({own.id})).redact(whole)
    assert seen.find(own.id).note == ""
    secret = [f for f in fields(seen) if secrecy_of(type(seen))[f.name] is not Secrecy.PUBLIC]
    assert [getattr(seen, f.name) for f in secret] == [()] * 8
