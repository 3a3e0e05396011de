import pytest

from tracker.engine.prompts import Answer, BadAnswer, DicePrompt, source_of

POOL = DicePrompt(key="k", owner="", label="Ranged", count=3, sides=8, countable_as="3 dice at 4+")


@pytest.mark.parametrize("text", ["358", "3 5 8", "3, 5, 8", " 3+5+8 "])
def test_faces_can_be_run_together_or_set_apart(text):
    assert POOL.typed(text).faces == (3, 5, 8)


@pytest.mark.parametrize(
    ("text", "message"),
    [("359", "A d8 has no “9”"), ("305", "no “0”"), ("3x5", "no “x”"), ("35", "takes 3 dice, and you entered 2")],
)
def test_bad_faces_are_refused_with_the_cause(text, message):
    with pytest.raises(BadAnswer, match=message):
        POOL.typed(text)


@pytest.mark.parametrize("text", ["", "-1", "1.5", "²", "100"])
def test_a_count_must_be_a_small_whole_number(text):
    with pytest.raises(BadAnswer, match="whole number"):
        POOL.counted(text)


def test_the_log_can_tell_mixed_dice():
    assert source_of(POOL.typed("123"), POOL.rolled(lambda sides: 4)) == "app and real dice"
    assert source_of(Answer(successes=2)) == "a count of real dice"
