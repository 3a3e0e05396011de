"""The exact odds, against worked cases, icepool and the rules themselves."""

import json
from collections import Counter
from math import sqrt
from random import Random

import icepool
import pytest

from tracker import odds_command
from tracker.engine.copying import replace
from tracker.engine.formulas import parse
from tracker.engine.step import rehearse
from tracker.rulesets.custom import GAME
from tracker.rulesets.custom.rules.attack import Attack
from tracker.rulesets.custom.rules.settings import Against, Settings, Stat
from tracker.rulesets.custom.rules.sheets import Sheet, WeaponStats

CASES = {
    "--attack 1d20+5 --against 15 --damage 2d6+3 --armour 0 --health 20": """
        0.45 0 0 0 0 0.0152778 0.0305556 0.0458333 0.0611111 0.0763889 0.0916667
        0.0763889 0.0611111 0.0458333 0.0305556 0.0152778 0 0 0 0 0""",
    "--attack 1d20+5 --against 15 --critical 20 --damage 1d8+3 --armour 0 --health 20": """
        0.45 0 0 0 0.0625 0.0632812 0.0640625 0.0648438 0.065625 0.0664062 0.0671875
        0.0679687 0.00625 0.0054687 0.0046875 0.0039062 0.003125 0.0023437 0.0015625 0.0007813 0""",
    "--attack 2d20kh1+4 --against 18 --critical 19 --damage 1d6+1d4 --armour 0 --health 12": """
        0.4225 0 0.0161458 0.0322917 0.0487674 0.0659028 0.0678819 0.0711806 0.0593229 0.048125 0.0365972
        0.02375 0.1075347""",
    "--attack 2d6+2 --against 8 --damage 3d6-3 --armour 5 --health 10": """
        0.4650206 0.0835905 0.0902778 0.0902778 0.0835905 0.070216 0.0501543 0.0334362 0.0200617 0.0100309 0.0033436""",
    "--attack 1d100 --against 45 --under --damage 1d10+2 --armour 1 --health 11": """
        0.55 0 0.045 0.045 0.045 0.045 0.045 0.045 0.045 0.045 0.045
        0.045""",
    "--attack 1d8! --against 9 --damage 2d6! --armour 4 --health 15": """
        0.8958333 0.0138889 0.0173611 0.0138889 0.0115741 0.0092593 0.0069444 0.0046296 0.005787 0.0046296 0.0037616
        0.0028935 0.0020255 0.0011574 0.0014468 0.004919""",
}


def from_the_shell(capsys, *flags):
    odds_command.main(["custom", *flags, "--json"])
    return json.loads(capsys.readouterr().out)["damage"]


@pytest.mark.parametrize(("flags", "expected"), CASES.items())
def test_the_worked_cases(capsys, flags, expected):
    assert from_the_shell(capsys, *flags.split()) == pytest.approx(list(map(float, expected.split())), abs=1e-6)


@pytest.mark.parametrize(
    ("attack", "damage", "health", "words"),
    [
        ("d20+Might", "d6", "9", r"--attack: This needs dice.*d20\+▸Might"),
        ("d20", "41d6", "9", "--damage: A formula can have 40 dice at most"),
        ("d20", "d6", "0", "--health must be from 1 to 9,999"),
        ("d20", "40d1000kh20", "9999", "no exact odds"),
    ],
)
def test_the_shell_says_what_is_wrong(capsys, attack, damage, health, words):
    with pytest.raises(SystemExit, match=words):
        from_the_shell(capsys, "--attack", attack, "--against", "9", "--damage", damage, "--health", health)


def random_formula(random):
    terms = []
    for _ in range(random.randint(1, 2)):
        count, sides = random.randint(1, 3), random.choice([4, 6, 8, 10])
        keep = f"k{random.choice('hl')}{random.randint(1, count)}" * (random.random() < 0.4)
        terms.append(f"{random.choice('+++-') if terms else ''}{count}d{sides}{'!' * (random.random() < 0.3)}{keep}")
    return "".join(terms) + f"{random.randint(-3, 4):+d}"


def random_duel(seed):
    random = Random(seed)
    attack, damage = random_formula(random), random_formula(random)
    settings = Settings(
        stats=(Stat(key="hide", name="Hide", usual=random.randrange(4)),),
        armour="hide",
        under=random.random() < 0.3,
        against=Against(number=random.randint(2, 12)),
        critical=random.choice([None, random.randint(4, 14)]),
        critical_is_low=random.random() < 0.2,
    )
    edge = random.choice([[], ["advantage"], ["disadvantage"]])
    weapon, target = WeaponStats(attack=attack, damage=damage), Sheet(hit_points=random.randint(5, 25))
    return GAME.analyst.duel(settings, Sheet(attack=attack, damage=damage), weapon, target, edge)


def by_icepool(text):
    """The dice, and the plain numbers."""
    formula, total = parse(text), icepool.Die([0])
    for sign, dice in formula.dice:
        one = icepool.d(dice.sides).explode(depth=12) if dice.explodes else icepool.d(dice.sides)
        pool = one.pool(dice.count)
        kept = pool.highest(dice.keep) if dice.keep > 0 else pool.lowest(-dice.keep) if dice.keep else pool
        total += sign * kept.sum()
    return total, sum(term.sign * term.value for term in formula.terms if isinstance(term.value, int))


@pytest.mark.parametrize("seed", range(40))
def test_random_formulas_agree_with_icepool(seed):
    duel = random_duel(seed)
    s, health = duel.fight.settings, duel.target.most
    (attack, bonus), (damage, plus) = by_icepool(duel.weapon.stats.attack), by_icepool(duel.weapon.stats.damage)
    if duel.situation:
        attack = attack.highest(2) if ("advantage" in duel.situation) != s.under else attack.lowest(2)
    hit, critical = ((dice + plus - s.stats[0].usual).clip(0, health) for dice in (damage, damage + damage))

    def outcome(dice):
        if s.critical is not None and (dice <= s.critical if s.critical_is_low else dice >= s.critical):
            return critical
        return hit if (dice + bonus <= s.against.number if s.under else dice + bonus >= s.against.number) else 0

    expected = attack.map(outcome)
    chances = [float(expected.probability(n)) for n in range(health + 1)]
    assert GAME.analyst.appraise(duel).chances == pytest.approx(chances, abs=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_random_formulas_agree_with_the_attack_as_it_is_played(seed):
    duel, random, runs = random_duel(seed), Random(seed), 1500
    fight = replace(duel.fight, phase="running", round=1, current="a", combatants=(duel.attacker, duel.target))
    attack = Attack(actor="a", target="b", weapon="own", chips=dict.fromkeys(duel.situation, True))
    dealt = Counter(
        rehearse(GAME.rules, fight, attack, lambda sides: random.randint(1, sides)).state.find("b").lost
        for _ in range(runs)
    )
    seen = expected = 0
    for amount, chance in enumerate(GAME.analyst.appraise(duel).chances):
        seen, expected = seen + dealt[amount] / runs, expected + chance
        # Kolmogorov's bound, which chance alone breaks once in a thousand.
        assert abs(seen - expected) < 1.95 / sqrt(runs)


def test_the_attacks_needed_to_drop_a_target():
    settings = Settings(against=Against(number=11))
    duel = GAME.analyst.duel(settings, Sheet(), WeaponStats(attack="d20", damage="5"), Sheet(hit_points=2001), ())
    assert GAME.analyst.attacks_to_drop(duel) == pytest.approx(401 * 2)
