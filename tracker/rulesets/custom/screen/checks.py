"""A check that the GM asks for: the campaign's dice, with a stat."""

from tracker.controls.draft import Draft, DraftFields
from tracker.engine.copying import replace
from tracker.engine.formulas import Formula, Term, parse
from tracker.engine.modifiers import Modifier
from tracker.engine.prompts import Answer, Option
from tracker.engine.story import Chance, Odds, Outcome, Span, Story, percent
from tracker.engine.throwing import Throwing
from tracker.rulesets.base.checks import Ask, CheckPlan, Checks, Difficulties
from tracker.rulesets.custom.rules.attack import compared, edge_of, notes_on
from tracker.rulesets.custom.rules.odds import NoExactOdds
from tracker.rulesets.custom.rules.plan import Attempt
from tracker.rulesets.custom.rules.settings import Settings
from tracker.rulesets.custom.rules.state import Creature, CustomFight
from tracker.rulesets.custom.screen.actions import edge_chips
from tracker.rulesets.custom.screen.words import shifts_for

# No stat's key has a hyphen.
NO_STAT = Option("no-stat", "No stat")


class CustomChecks(Checks[CustomFight, Creature]):
    def kinds(self, settings: Settings) -> tuple[Option, ...]:
        """Those that only stand up to attacks come last."""
        passive = (settings.armour, settings.against.stat if settings.against.whose == "target" else "")
        stats = sorted(settings.stats, key=lambda stat: stat.key in passive)
        return *(Option(stat.key, stat.name) for stat in stats), NO_STAT

    def difficulties(self, settings: Settings) -> Difficulties:
        step = shifts_for(settings)[3] // 2 * (2 if parse(settings.check_dice).span[1] > 12 else 1)
        if settings.under:
            offered = tuple(n * step for n in range(-3, 4))
            return Difficulties(label="Number added to the stat", allowed=range(-99, 100), offered=offered, usual=0)
        around = (settings.check_number + n * step for n in range(-2, 5))
        return Difficulties(
            allowed=range(1, 1000), offered=tuple(n for n in around if 0 < n < 1000), usual=settings.check_number
        )

    def plan(self, fight: CustomFight, roller: Creature, ask: Ask, picks: DraftFields) -> CheckPlan:
        settings, chips = fight.settings, Draft(picks).chips()
        name, stats, dice = settings.names.get(ask.using, ""), roller.sheet.values(settings), parse(settings.check_dice)
        base = stats[name] if name else settings.check_number
        attempt = Attempt(
            formula=Formula((*dice.terms, Term(1, name))) if name and not settings.under else dice,
            stats=stats,
            under=settings.under,
            number=base + ask.number if settings.under else ask.number,
            modifiers=(*roller.modifiers, *([Modifier("gm", "The GM’s word", ask.shift)] if ask.shift else [])),
            edge=edge_of(chips),
        )
        throwing = Throwing(formula=dice, key="check", owner=roller.id, label="the check", keep=attempt.keep)
        prompt = replace(throwing.prompts[0], countable_as="", totals=None)
        stat = f"{name} {stats[name]}" if name else ""
        arithmetic = f"{dice} for {stat or base}" if settings.under else " + ".join(filter(None, [str(dice), stat]))
        try:
            chance = 1 - attempt.chances()["miss"]
        except NoExactOdds:
            chance = None

        def told(answer: Answer, number_known: bool) -> Story:
            thrown = throwing.judged([[[face] for face in answer.faces]], [answer])
            roll = thrown.roll("Check", attempt.bonus, str(attempt.formula))
            failed = attempt.verdict(thrown.of_dice) == "miss"
            return Story(
                title=(),
                rolls=(replace(roll, result=(*roll.result, compared(attempt))) if number_known else roll,),
                notes=(arithmetic, *notes_on(attempt)),
                outcomes=(Outcome((Span("Failure", "hurt") if failed else Span("Success", "good"),)),),
                odds=_odds(chance) if number_known and chance is not None else None,
            )

        return CheckPlan(
            name=name or str(dice),
            prompt=prompt,
            arithmetic=arithmetic,
            against=f"{attempt.goal} or under" if settings.under else "",
            notes=tuple(notes_on(attempt)),
            chance=chance,
            choices=tuple(edge_chips(chips)),
            told=told,
        )


def _odds(success: float) -> Odds:
    return Odds(f"{percent(success)} to succeed", (Chance("Failure", 1 - success), Chance("Success", success, "good")))
