"""What every game must keep to, under seeded random play through the GM's screen."""

from random import Random

import pytest

from tests.support.monkey import offered, play_one
from tests.support.screens import GmScreen, Phone
from tracker.engine.commands.flow import End
from tracker.engine.pending import PENDING
from tracker.engine.step import step
from tracker.engine.story import EVENTS
from tracker.services import campaigns, play
from tracker.services.actors import NOT_YOURS


@pytest.fixture
def game(each_game):
    return each_game


@pytest.mark.parametrize("seed", range(2))
def test_random_play_never_crashes_and_can_be_undone_and_reloaded_exactly(game, gm, user, monkeypatch, seed):
    random = Random(f"{game.starting_point().key} {seed}")
    monkeypatch.setattr(play, "roll_die", lambda sides: random.randint(1, sides))
    screen = GmScreen(gm, campaigns.create_sample(user, game))
    phone = Phone(screen.encounter.campaign)
    seen = {screen.encounter.head_id: screen.fight}

    for _ in range(70):
        before = screen.encounter
        refusal = play_one(screen, random)
        after = screen.encounter
        fight = after.read_fight()
        if refusal:
            assert (after.revision, after.pending) == (before.revision, before.pending)
        assert seen.setdefault(after.head_id, fight) == fight
        assert fight.current is None or fight.find(fight.current)
        assert len({c.called for c in fight.combatants}) == len(fight.combatants)
    pushed = phone.pushed
    assert not [c for c in screen.fight.combatants if c.hidden and c.id in pushed]

    screen.attempt(End())
    assert len(seen) > 10, "Hardly any of the seventy moves landed."
    replay_from_storage(game.rules, screen.encounter)
    last = screen.fight
    undone = 0
    while screen.encounter.head.parent_id:
        assert screen.press("undo") is None
        undone += 1
        assert seen.get(screen.encounter.head_id, screen.fight) == screen.fight
    assert screen.fight.combatants == ()
    for _ in range(undone):
        assert screen.press("redo") is None
    assert screen.fight == last


def test_turns_attacks_and_undos_land(game, gm, user, monkeypatch):
    """Only by what the screen offers: its Roll button, Next turn and Undo."""
    random = Random(1)
    monkeypatch.setattr(play, "roll_die", lambda sides: random.randint(1, sides))
    screen = GmScreen(gm, campaigns.create_sample(user, game))
    fights = [screen.fight]
    for _ in range(3 * len(fights[0].combatants)):
        before = screen.encounter
        if screen.has("roll"):
            assert screen.roll_it_all() is None
            assert screen.encounter.head_id != before.head_id
            fights.append(screen.fight)
        if screen.fight.phase == "ended":
            break
        assert screen.press("forward") is None
        assert screen.fight.turn != fights[-1].turn
        fights.append(screen.fight)

    attacks = [event for entry in screen.encounter.entries.all() for event in EVENTS.unpack(entry.events)]
    blows = [blow for event in attacks for blow in event.facts.get("blows", ())]
    assert len(blows) >= 3
    assert any(blow["wounds"] for blow in blows)
    assert fights[-1].round >= 2
    gauge = game.presenter.gauge
    assert any(gauge(c).left < gauge(c).full for c in fights[-1].combatants)
    for fight in reversed(fights[:-1]):
        assert screen.press("undo") is None
        assert screen.fight == fight


def replay_from_storage(rules, encounter):
    """A stored command, run on its parent's stored state, must give a state equal to the one that was stored."""
    for entry in encounter.entries.exclude(parent=None).select_related("parent"):
        action = PENDING.unpack(entry.command)
        done = step(rules, rules.fight_format.unpack(entry.parent.state), rules.parse(action.command), action.answers)
        assert done.state == rules.fight_format.unpack(entry.state)
        # An amended attack's lines are marked as such after the step.
        assert action.amended or done.events == EVENTS.unpack(entry.events)


def test_a_phone_is_offered_only_what_it_may_do(game, gm, user, monkeypatch):
    random = Random(2)
    monkeypatch.setattr(play, "roll_die", lambda sides: random.randint(1, sides))
    screen = GmScreen(gm, campaigns.create_sample(user, game))
    campaign = screen.encounter.campaign
    if game.rules.seats_take_sides:
        phones = [Phone(campaign, side=side) for side in "ab"]
    else:
        phones = [Phone(campaign, character=each.pk) for each in campaign.characters.filter(kind="player")]
    landed = set()
    for _ in range(60):
        for phone in phones:
            phone.exchange()
        able = [phone for phone in phones if phone.panel.controls]
        if not able:
            screen.press("forward")
            continue
        weights, moves = zip(*offered(random.choice(able), random), strict=True)
        assert random.choices(moves, weights)[0]() != NOT_YOURS
        landed.add(screen.encounter.head_id)
    assert len(landed) > 5


def test_the_sample_fight_is_running_with_eight_to_ten_combatants(game, user):
    fight = campaigns.create_sample(user, game).read_fight()
    assert (fight.phase, fight.round) == ("running", 1)
    assert 8 <= len(fight.combatants) <= 10
    assert game.rules.seats_take_sides or sum(c.kind == "player" for c in fight.combatants) >= 3


def test_every_library_character_carries_library_weapons(game):
    stocked = {weapon.name for weapon in game.library.weapons}
    for character in (*game.library.characters, *game.sample.characters):
        assert character.weapons or not stocked or game.analyst.own_weapon(character.sheet)
        assert set(character.weapons) <= stocked
