"""A worked attack for the settings page, made by the rules themselves with dice that are picked to show a hit."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from tracker.engine.copying import replace
from tracker.engine.formulas import Formula
from tracker.engine.prompts import Answer
from tracker.engine.state import CharacterSnapshot
from tracker.engine.step import Done, step_with_app_dice
from tracker.engine.story import Story
from tracker.rulesets.base.rules import Ruleset
from tracker.rulesets.custom.rules.attack import Attack
from tracker.rulesets.custom.rules.settings import Settings
from tracker.rulesets.custom.rules.sheets import CONDITION, SHEET, Condition, Sheet
from tracker.rulesets.custom.rules.state import Creature

# How far up a die each try lands.
SHARES = (0.7, 0.3, 0.9, 0.1)


def worked_example(rules: Ruleset[Any, Any], settings: Settings, cast: Sequence[CharacterSnapshot]) -> Story | None:
    def entered(snapshot: CharacterSnapshot, side: str) -> Creature:
        rested = snapshot.model_copy(update={"condition": CONDITION.dump(Condition())})
        creature: Creature = rules.stand_in(rested, side, side, settings)
        return creature

    armed = (each for each in cast if any(w.stats.attack and w.stats.damage for w in entered(each, "a").arsenal))
    attacker = next(armed, None) or _made_up("A hero", Sheet(attack=settings.check_dice, damage="d6 + 2"))
    others = (each for each in cast if each is not attacker and each.kind != "player")
    pair = entered(attacker, "a"), entered(next(others, None) or _made_up("A foe", Sheet()), "b")
    weapon = next(w for w in pair[0].arsenal if w.stats.attack and w.stats.damage)
    fight = rules.new_fight(rules.settings_format.dump(settings))
    fight = replace(fight, phase="running", round=1, current="a", combatants=pair)

    def attack(share: float) -> Done[Any]:
        def face(sides: int) -> int:
            """Never the top one, which could explode for ever."""
            return min(ceil(sides * share), sides - 1)

        result = step_with_app_dice(
            rules, fight, Attack(actor="a", target="b", weapon=weapon.id), dict[str, Answer](), face
        )
        assert isinstance(result, Done)
        return result

    events = [attack(share).events[0] for share in SHARES]
    story = next((each for each in events if each.facts["blows"][0]["hit"]), events[0]).story
    notes = (*story.notes, *_of_criticals(settings, settings.formula(weapon.stats.attack)))
    return replace(story, notes=notes, rolls=tuple(replace(roll, source="") for roll in story.rolls))


def _of_criticals(settings: Settings, attack: Formula) -> list[str]:
    """Not a refusal, since another weapon can have other dice."""
    if settings.critical is None:
        return []
    least, most = attack.span
    ends = {end <= settings.critical if settings.critical_is_low else end >= settings.critical for end in attack.span}
    if len(ends) > 1:
        return []
    return [f"These dice come to {least} to {most}, so {'every' if True in ends else 'no'} roll is a critical"]


def _made_up(name: str, sheet: Sheet) -> CharacterSnapshot:
    return CharacterSnapshot(name=name, kind="named", sheet=SHEET.dump(sheet), condition=CONDITION.dump(Condition()))
