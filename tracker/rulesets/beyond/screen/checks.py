"""A check that the GM asks for: the same roll as Interact's, at any time."""

from tracker.controls.draft import DraftFields, modifier_chip
from tracker.engine.copying import replace
from tracker.engine.modifiers import Modifier, overruled
from tracker.engine.prompts import Answer, DicePrompt, Option
from tracker.engine.story import Story
from tracker.rulesets.base.checks import Ask, CheckPlan, Checks
from tracker.rulesets.beyond.rules.attempts import Attempt, career_for, personal_modifiers, sheet_terms
from tracker.rulesets.beyond.rules.checks import NUMBERS, check_odds, verdict_of
from tracker.rulesets.beyond.rules.dice import labelled
from tracker.rulesets.beyond.rules.sheets import Settings
from tracker.rulesets.beyond.rules.state import BeyondFight, Fighter
from tracker.rulesets.beyond.screen.draft import BeyondDraft
from tracker.rulesets.beyond.screen.rolls import career_menu

# These belong to the action of a turn, which a check is not.
OF_AN_ACTION = ("stunned", "assisted", "ran")


class BeyondChecks(Checks[BeyondFight, Fighter]):
    numbers = NUMBERS
    usual_number = 8

    def kinds(self, settings: Settings) -> tuple[Option, ...]:
        return tuple(Option(attribute.key, attribute.name) for attribute in settings.attributes)

    def plan(self, fight: BeyondFight, roller: Fighter, ask: Ask, picks: DraftFields) -> CheckPlan:
        draft, personal = BeyondDraft(picks), personal_modifiers(fight, roller)
        career = career_for(roller, draft.career)
        applied = [each for each in personal if each.on and each.key not in OF_AN_ACTION]
        applied += [Modifier("gm", "The GM’s word", ask.shift)] if ask.shift else []
        traits = overruled((each for each in personal if each.key.startswith("trait-")), draft.chips())
        attempt = Attempt(
            settings=fight.settings,
            career=career,
            terms=tuple(sheet_terms(fight, roller, ask.using, career)),
            number=ask.number,
            modifiers=(*applied, *traits),
        )

        def told(answer: Answer, number_known: bool) -> Story:
            return Story(
                title=(),
                rolls=(attempt.roll("Check", answer, number_known=number_known),),
                notes=(attempt.arithmetic, *attempt.notes),
                outcomes=(verdict_of(attempt, answer),),
                odds=check_odds(attempt) if number_known else None,
            )

        shifts = replace(attempt, modifiers=tuple(applied)).notes
        return CheckPlan(
            name=fight.settings.attribute(ask.using).name,
            prompt=DicePrompt(key="check", owner=roller.id, label="the check", count=attempt.pool.size, sides=6),
            arithmetic=attempt.arithmetic,
            notes=(*([str(attempt.pool)] if attempt.pool.shift else []), *shifts),
            chance=check_odds(attempt).chances[-1].probability,
            choices=(*career_menu(roller, attempt), *(modifier_chip(each, labelled(each)) for each in traits)),
            told=told,
        )
