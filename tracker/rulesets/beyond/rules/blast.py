"""A weapon with a blast: one roll, compared with the Defense of everyone whom it catches."""

from typing import Literal, Self

from pydantic import Field

from tracker.engine import limits
from tracker.engine.copying import replace
from tracker.engine.maps.grids import Space
from tracker.engine.maps.terrain import WALL, Map
from tracker.engine.modifiers import overruled
from tracker.engine.prompts import Answer, ChoicePrompt, DicePrompt, Option
from tracker.engine.state import Weapon
from tracker.engine.story import Outcome, Span, Story, blow
from tracker.engine.visibility import Viewer
from tracker.rulesets.beyond.rules.attack import Plan, after_attacking, attack_terms, drawn_weapon, range_modifiers
from tracker.rulesets.beyond.rules.attempts import Attempt, career_for, personal_modifiers
from tracker.rulesets.beyond.rules.damage import steps_between
from tracker.rulesets.beyond.rules.ranges import LONG, Sight, sight_of
from tracker.rulesets.beyond.rules.sheets import BAND_NAMES, WeaponStats
from tracker.rulesets.beyond.rules.state import BeyondFight, BeyondPlay, Fighter
from tracker.rulesets.beyond.rules.turns import Action


def reaches(board: Map, centre: Space, radius: int, space: Space) -> bool:
    return board.grid.distance(centre, space) <= radius and board.at(space) != WALL and board.sees(centre, space)


class Blast(Action):
    kind: Literal["blast"] = "blast"
    weapon: str
    # On a map, where it lands. Without one, who is said to be caught.
    to: Space | None = None
    caught: tuple[str, ...] = Field(default=(), max_length=limits.COMBATANTS)
    band: int | None = Field(default=None, ge=0, lt=len(BAND_NAMES))
    career: str | None = None
    chips: dict[str, bool] = {}

    def without_waivers(self) -> Self:
        return super().without_waivers().model_copy(update={"band": None})

    def sight(self, fight: BeyondFight, attacker: Fighter, weapon: Weapon[WeaponStats]) -> Sight:
        mapped = sight_of(fight, attacker, self.to, weapon.stats)
        return mapped if self.band is None else replace(mapped, band=self.band)

    def attempt(self, fight: BeyondFight, attacker: Fighter, weapon: Weapon[WeaponStats]) -> Attempt:
        """The roll that they all share. Each has a number of its own."""
        career, band = career_for(attacker, self.career), self.sight(fight, attacker, weapon).band
        # Cover is in each one's Defense here, and not in the dice.
        personal = (each for each in personal_modifiers(fight, attacker) if each.key != "lesser-cover")
        return Attempt(
            settings=fight.settings,
            career=career,
            terms=attack_terms(fight, attacker, weapon, career),
            number=0,
            modifiers=overruled((*range_modifiers(attacker, weapon, band), *personal), self.chips),
        )

    def in_its_way(self, fight: BeyondFight, weapon: Weapon[WeaponStats]) -> list[Fighter]:
        standing = (c for c in fight.combatants if c.able)
        if fight.map and self.to:
            return [c for c in standing if c.at and reaches(fight.map, self.to, weapon.stats.blast, c.at)]
        return [c for c in standing if c.id in self.caught]

    def is_sheltered(self, fight: BeyondFight, target: Fighter) -> bool:
        return target.in_cover or bool(fight.map and self.to and target.at and fight.map.covers(self.to, target.at))

    def plans(
        self, fight: BeyondFight, attacker: Fighter, weapon: Weapon[WeaponStats], caught: list[Fighter]
    ) -> list[Plan]:
        shared = self.attempt(fight, attacker, weapon)
        return [
            Plan(
                settings=shared.settings,
                career=shared.career,
                terms=shared.terms,
                modifiers=shared.modifiers,
                number=fight.defense(target) + fight.settings.blast_cover * self.is_sheltered(fight, target),
                attacker=attacker,
                target=target,
                weapon=weapon,
                set_steps=None,
            )
            for target in caught
        ]

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        fight, weapon = play.fight, drawn_weapon(play, actor, self.weapon)
        if not weapon.stats.blast:
            play.refuse(f"The {weapon.name} has no blast.")
        self._check_aim(play, actor, weapon)
        attempt = self.attempt(fight, actor, weapon)
        play.label = f"{actor.called}’s {weapon.name}"
        answer = play.dice(DicePrompt(key="attack", owner=actor.id, label="Attack", count=attempt.pool.size, sides=6))
        caught = self.in_its_way(fight, weapon)
        if self.by_player and not self.to:
            caught = _as_the_gm_says(play, caught)

        plans = self.plans(fight, actor, weapon, caught)
        play.put(after_attacking(actor, weapon, attempt.career))
        # One roll serves them all, so it is left out of each attacker's luck.
        blows = [
            blow(plan.target.id, hit=plan.steps(answer) > 0, wounds=steps_between(plan.target, plan.land(play, answer)))
            for plan in plans
        ]

        def story(viewer: Viewer) -> Story:
            dice = attempt.told(viewer, actor, "Attack", answer, number_known=False)
            outcomes = tuple(self._outcome(fight, viewer, plan, answer) for plan in plans if viewer.sees(plan.target))
            return replace(
                dice,
                title=viewer.line(actor, " sets off a blast"),
                notes=(weapon.title, *dice.notes),
                outcomes=outcomes or (Outcome((Span("Nobody in sight is caught", "muted"),)),),
            )

        if not play.tell("attack", story, about=[actor], facts={"attacker": actor.id, "blows": blows}):
            for plan in plans:
                plan.tell_of_harm(play)

    def _check_aim(self, play: BeyondPlay, actor: Fighter, weapon: Weapon[WeaponStats]) -> None:
        board = play.fight.map
        if self.to is None:
            if board and actor.at:
                play.refuse("Pick the space that it is aimed at.")
            return
        if not (board and board.holds(self.to)) or board.at(self.to) == WALL:
            play.refuse("It cannot land there. Pick a space with a floor, in sight.")
        sight = self.sight(play.fight, actor, weapon)
        if sight.band > LONG or (weapon.stats.reach == "melee" and (sight.distance or 0) > 1):
            play.check_rule(f"That space is {sight.distance} spaces away, out of the {weapon.name}’s range.")
        play.check_rule(f"A wall blocks {actor.called}’s sight of that space." if sight.blocked else None)

    def _outcome(self, fight: BeyondFight, viewer: Viewer, plan: Plan, answer: Answer) -> Outcome:
        cover = ", in cover" if self.is_sheltered(fight, plan.target) else ""
        number = f" (Defense {plan.number}{cover})" if viewer.knows_numbers(plan.target) else ""
        return Outcome((*viewer.line(plan.target), Span(f"{number}: ", "muted"), *plan.effect(viewer, answer)))


def _as_the_gm_says(play: BeyondPlay, suggested: list[Fighter]) -> list[Fighter]:
    """Always asked, since a wait only when someone is hidden would give them away."""
    standing, ids = [c for c in play.combatants if c.able], tuple(c.id for c in suggested)
    prompt = ChoicePrompt(
        key="caught",
        owner="",
        label="Who is caught in the blast?",
        options=tuple(Option(c.id, c.called) for c in standing),
        default=ids,
        many=True,
        personal=True,
    )
    chosen = play.choose(prompt)
    return [c for c in standing if c.id in chosen]
