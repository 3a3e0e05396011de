from itertools import cycle
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracker.engine.formulas import BadFormula, Dice, Formula, Term, parse

STATS = {"Mind": 2, "Zero-g": 5, "Zero": 100, "Deck hand": -1, "D": 7}


@st.composite
def dice(draw):
    count = draw(st.integers(1, 6))
    return Dice(
        count=count,
        sides=draw(st.integers(2, 1000)),
        keep=draw(st.integers(-count, count)),
        explodes=draw(st.booleans()),
    )


TERMS = st.builds(Term, st.sampled_from([1, -1]), dice() | st.integers(0, 999) | st.sampled_from(sorted(STATS)))
FORMULAS = st.lists(TERMS, min_size=1, max_size=5).map(lambda terms: Formula(tuple(terms)))


def total(text, *faces):
    rolls = cycle(faces)
    return parse(text, STATS).rolled(lambda sides: next(rolls), STATS).total


@pytest.mark.parametrize(
    ("text", "faces", "expected"),
    [
        ("d20", [17], 17),
        ("2D6 + mind - 1", [3, 4], 8),
        ("d%", [100], 100),
        ("2d20kh1", [4, 15], 15),
        ("4d6kl2", [6, 1, 5, 2], 3),
        ("2d6!", [6, 2, 6, 6, 1], 21),
        ("-d4+10", [3], 7),
        ("d6 − d6", [2, 5], -3),
        ("zero-g - ZERO + deckhand", [], -96),
        ("d + d8", [3], 10),
    ],
)
def test_worked_formulas(text, faces, expected):
    assert total(text, *faces) == expected


@pytest.mark.parametrize(
    ("text", "pointed", "reason"),
    [
        ("2d6 + Mnid", "2d6 + ▸Mnid", "one of D, Deck hand, Mind"),
        ("2d6 +", "2d6 +▸", "needs dice"),
        ("2d6 3", "2d6 ▸3", "between terms"),
        ("2d", "2d▸", "number of sides"),
        ("2d6*2", "2d6▸*2", "between terms"),
        ("3d1!", "3d▸1!", "2 to 1,000 sides"),
        ("d1001", "d▸1001", "2 to 1,000 sides"),
        ("2d6kh3", "2d6▸kh3", "from 1 to 2"),
        ("30d6+11d6", "30d6+▸11d6", "40 dice at most"),
        ("1+" * 50 + "1", "▸1", "100 characters at most"),
    ],
)
def test_a_bad_formula_is_pointed_at(text, pointed, reason):
    with pytest.raises(BadFormula, match=reason) as fault:
        parse(text, STATS)
    assert str(fault.value).endswith(pointed)


@given(FORMULAS, st.randoms(use_true_random=False))
def test_a_formula_reads_back_as_it_is_written_in_any_case_and_spacing(formula, random):
    written = str(formula)
    respelt = "".join(random.choice([each.lower(), each.upper()]) for each in written.replace(" ", ""))
    assert parse(written, STATS) == parse(respelt, STATS) == formula


@given(FORMULAS, st.integers())
def test_the_total_is_that_of_the_faces_shown(formula, seed):
    random = Random(seed)
    rolled = formula.rolled(lambda sides: random.choice([sides, *(random.randint(1, sides) for _ in range(3))]), STATS)
    throws, expected = iter(rolled.roll.throws), 0
    for term in formula.terms:
        if not isinstance(term.value, Dice):
            expected += term.sign * STATS.get(term.value, term.value)
            continue
        # One die's worth runs up to the first face that does not explode.
        worths, run = [], 0
        for die in next(throws).dice:
            run += die.face
            if not (term.value.explodes and die.face == term.value.sides):
                worths, run = [*worths, run], 0
        assert (len(worths), run) == (term.value.count, 0)
        expected += term.sign * sum(sorted(worths, reverse=term.value.keep > 0)[: abs(term.value.keep) or None])
    assert rolled.total == expected


@settings(max_examples=600)
@given(st.text("0123456789dDkhl!%+- −Mindzero-g²٣ß\t", max_size=14) | st.text(max_size=120))
def test_any_text_is_read_within_the_limits_or_refused_at_a_place_in_it(text):
    try:
        formula = parse(text, STATS)
    except BadFormula as fault:
        place = fault.place
    else:
        thrown = [term.value for term in formula.terms if isinstance(term.value, Dice)]
        assert sum(each.count for each in thrown) <= 40
        assert all(2 <= each.sides <= 1000 and abs(each.keep) <= each.count for each in thrown)
        return
    assert 0 <= place <= len(text)
