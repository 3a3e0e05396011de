"""The first fight is a fair one."""

from functools import partial
from random import Random

import pytest

from tracker.analysis.forecast import Simulation
from tracker.rulesets import GAMES
from tracker.services import campaigns

RUNS = 300


@pytest.mark.parametrize("reserves", [False, True])
def test_the_forecast_gives_beyonds_sample_party_55_to_75_per_cent(user, reserves):
    game = GAMES["beyond"]
    fight = campaigns.create_sample(user, game).read_fight()
    assert [c.name for c in fight.combatants if c.kind == "player"] == ["Vesna", "Okoro", "Juno-7"]
    assert fight.find(fight.current).name == "Vesna"
    usual = frozenset(choice.options[0].key for choice in game.forecaster.choices)
    simulation = Simulation(game.forecaster, fight, usual, partial(Random(1).randint, 1), reserves=reserves)
    for _ in range(RUNS):
        simulation.run()
    assert 0.55 <= simulation.counts.wins["a"] / RUNS <= 0.75
