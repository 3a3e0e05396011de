"""Starting and ending a turn, a round and the fight."""

from collections import Counter

from tracker.engine import effects
from tracker.engine.copying import replace
from tracker.engine.play import AnyPlay
from tracker.engine.state import Combatant
from tracker.engine.story import Span, Story


def finish(play: AnyPlay) -> None:
    play.rules.fight_ending(play)
    play.fight = replace(play.fight, phase="ended", current=None)
    words = "Exploring is over" if play.fight.is_only_explored else f"The {play.rules.nouns.fight} is over"
    play.tell("ended", lambda _: Story(title=(Span(words),), heading=True))


def start_round(play: AnyPlay) -> None:
    """Or finish the fight, if that was its last round."""
    if not play.rules.has_another_round(play.fight):
        finish(play)
        return
    number = play.fight.round + 1
    for combatant in play.fight.everyone:
        if combatant.acted or combatant.begun:
            play.put(replace(combatant, acted=False, begun=False, holding=False))
    play.fight = replace(play.fight, round=number, finished=())
    play.tell("round", lambda _: Story(title=(Span(f"Round {number}"),), heading=True), facts={"round": number})
    effects.at_round_start(play)
    play.rules.round_started(play)
    for countdown in (*play.fight.countdowns, *play.fight.secret_countdowns):
        if countdown.due == number:
            words = Span(countdown.name, "strong"), ": ", Span("time is up", "bad"), "."
            play.say("countdown", *words, private=countdown in play.fight.secret_countdowns)
    if wave := play.fight.reserves().get(number):
        play.say("reserve", Span("Reserve due: ", "warn"), head_count(wave), private=True)


def head_count(combatants: list[Combatant]) -> str:
    return ", ".join(f"{n} × {stem}" if n > 1 else stem for stem, n in Counter(c.stem for c in combatants).items())


def start_turn(play: AnyPlay, combatant: Combatant) -> None:
    """A turn that was held or interrupted goes on from where it was: nothing ticks a second time."""
    combatant = play.get(combatant.id)
    play.fight = replace(play.fight, current=combatant.id, side_up=combatant.side)
    play.put(replace(combatant, begun=True, holding=False))
    if not combatant.begun:
        effects.at_turn_edge(play, combatant, "start")
        play.rules.turn_started(play, play.get(combatant.id))


def end_turn(play: AnyPlay) -> None:
    if current := play.fight.find(play.fight.current):
        play.rules.turn_ended(play, play.put(replace(current, acted=True)))
        effects.at_turn_edge(play, current, "end")
    play.fight = replace(play.fight, current=None)


def take_back_turn(play: AnyPlay) -> None:
    """Unstarts the current turn, in which nothing has been done."""
    if current := play.fight.find(play.fight.current):
        play.put(replace(current, begun=False))
        effects.restore_just_ended(play)
    play.fight = replace(play.fight, current=None)
