"""A shot at a cube: whether it lands, where it scatters, and what it does to each model there."""

from typing import Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.copying import replace
from tracker.engine.maps.grids import Space
from tracker.engine.maps.terrain import WALL
from tracker.engine.prompts import ChoicePrompt, Option
from tracker.engine.story import Line, Outcome, Span, Story, blow
from tracker.engine.visibility import Viewer
from tracker.rulesets.flashpoint.rules.casualties import (
    Blame,
    outcome_for,
    pin,
    roll_survive,
    rolls_for,
    suffer,
    tell_damage_alone,
)
from tracker.rulesets.flashpoint.rules.cubes import DIRECTIONS, MOST_LEVEL, Cube, cube_of, models_in
from tracker.rulesets.flashpoint.rules.damage import Punch, lose_shields, unshielded
from tracker.rulesets.flashpoint.rules.dice import Pool, roll_test
from tracker.rulesets.flashpoint.rules.forced_moves import force, roll_scatter
from tracker.rulesets.flashpoint.rules.free_actions import draw_assault
from tracker.rulesets.flashpoint.rules.keywords import abilities_of, apply_keywords, handling_of, with_reminders
from tracker.rulesets.flashpoint.rules.odds import Forecast, success_chances
from tracker.rulesets.flashpoint.rules.opposed_rolls import by_hand_note, drain, wield
from tracker.rulesets.flashpoint.rules.plan import Plan
from tracker.rulesets.flashpoint.rules.reactions import returner_of, thrown_on
from tracker.rulesets.flashpoint.rules.shooting import WeaponAction, gun_of, out_of_range
from tracker.rulesets.flashpoint.rules.sight import shrouded
from tracker.rulesets.flashpoint.rules.state import Arm, Match, MatchPlay, Model
from tracker.rulesets.flashpoint.rules.turns import exert


def blast_plan(fight: Match, shooter: Model, weapon: Arm, target: Model) -> Plan:
    plan = Plan(
        mode="explosion",
        errata=fight.settings.errata,
        target=target,
        attack=Pool(label="Explosion", number=4, base=handling_of(fight, weapon).force),
        defence=Pool(label=f"{target.badge} Survive", number=target.sheet.survive),
        punch=Punch(ap=weapon.stats.ap),
    )
    return apply_keywords(fight, plan, weapon.stats.keywords + shooter.sheet.keywords)


def _scattered(fight: Match, weapon: Arm, cube: Cube, direction: str) -> Cube | None:
    there = cube.step(direction)
    if fight.map and fight.map.at(there.at) == WALL and handling_of(fight, weapon).lobbed:
        return cube
    return there if fight.map and fight.map.holds(there.at) else None


class ShootCube(WeaponAction):
    kind: Literal["shoot-cube"] = "shoot-cube"
    # The cube on the board or, without one, who is in it.
    to: Space | None = None
    level: int = Field(default=0, ge=0, le=MOST_LEVEL)
    in_cube: tuple[str, ...] = Field(default=(), max_length=limits.COMBATANTS)
    lobbed: bool = False

    @property
    def cube(self) -> Cube | None:
        return Cube(self.to, self.level) if self.to else None

    def needs(self, fight: Match) -> int:
        """The successes that land it."""
        return 2 if self.lobbed and fight.settings.errata else 1

    def aim_pool(self, fight: Match, shooter: Model, weapon: Arm) -> Pool:
        # Where one success is all that counts, headshot dice could change nothing.
        more_count = self.needs(fight) > 1 or self._sticks_from(fight, weapon) is not None
        return Pool(label="Ranged", number=shooter.sheet.ranged, headshots_add_dice=more_count)

    def _sticks_from(self, fight: Match, weapon: Arm) -> int | None:
        # It sticks only to a model that the thrower can see.
        return None if self.lobbed else handling_of(fight, weapon).sticks_from

    def aimed_at(self, fight: Match) -> list[Model]:
        return (
            models_in(fight, self.cube)
            if self.cube
            else [m for m in fight.combatants if m.able and m.id in self.in_cube]
        )

    def chance_to_land(self, fight: Match, shooter: Model, weapon: Arm) -> float:
        return sum(success_chances(self.aim_pool(fight, shooter, weapon))[self.needs(fight) :])

    def forecast(self, fight: Match, shooter: Model, weapon: Arm, target: Model) -> Forecast:
        """Throws and falls are left out."""
        cases = self.cases(fight, shooter, weapon, target)
        return Forecast.mixed(target.health_left, ((chance, plan.forecast()) for chance, plan in cases))

    def cases(self, fight: Match, shooter: Model, weapon: Arm, target: Model) -> list[tuple[float, Plan]]:
        """The ways that it can catch a model in the cube, taken to be the one that a Sticky weapon picks."""
        lands, sticks_from = self.chance_to_land(fight, shooter, weapon), self._sticks_from(fight, weapon)
        sticks = sum(success_chances(self.aim_pool(fight, shooter, weapon))[sticks_from:]) if sticks_from else 0
        cube = self.cube
        kept_in = (
            sum(_scattered(fight, weapon, cube, way) == cube for way in DIRECTIONS) / len(DIRECTIONS) if cube else 0
        )
        cases = ((lands - sticks + (1 - lands) * kept_in, target), (sticks, unshielded(target)))
        return [(chance, blast_plan(fight, shooter, weapon, model)) for chance, model in cases if chance]

    def perform(self, play: MatchPlay, actor: Model) -> None:
        weapon = gun_of(play, actor, self.weapon)
        self._check(play, actor, weapon)
        actor = wield(play, exert(play, replace(actor, last_weapon=weapon.id)), weapon)
        play.label = f"{actor.called}’s {weapon.title}"
        successes = roll_test(play, "attack", actor.id, self.aim_pool(play.fight, actor, weapon))
        landed = successes >= self.needs(play.fight)
        cube, caught = (self.cube, self.aimed_at(play.fight)) if landed else self._scatter(play, actor, weapon)

        note = "lands" if landed else "scatters"
        if returner := returner_of(play, actor, weapon, caught):
            (cube, caught), note = thrown_on(play, returner, actor, weapon), "is thrown on"
        if handling_of(play.fight, weapon).blast and (cube or not self.cube):
            for model in _beside(play, actor, cube, caught):
                play.say_of_health("drained", play.put(lose_shields(model, 1)), " loses a shield to the Blast.")
        sticks_from = self._sticks_from(play.fight, weapon)
        if sticks_from and successes >= sticks_from and not returner:
            _stick(play, actor, caught)
        _explode(play, actor, weapon, [play.get(model.id) for model in caught], note)

    def _check(self, play: MatchPlay, actor: Model, weapon: Arm) -> None:
        handling, here = handling_of(play.fight, weapon), cube_of(actor)
        if not handling.at_cube:
            play.refuse(f"{weapon.title} is aimed at a model, not at a cube.")
        if self.to and not (play.fight.map and play.fight.map.holds(self.to)):
            play.refuse("That cube is not on the board.")
        for id in self.in_cube:
            play.get(id)
        play.check_rule(f"{weapon.title} needs sight of the cube." if self.lobbed and not handling.lobbed else None)
        thrown = handling.lobbed and handling.uses == 1
        play.check_rule(
            f"{actor.called} cannot throw grenades."
            if thrown and not abilities_of(play.fight, actor).throws_grenades
            else None
        )
        play.check_rule(out_of_range(weapon, here.range_to(self.cube)) if here and self.cube else None)
        label = next((model.cube for model in self.aimed_at(play.fight)), "")
        play.check_rule(None if self.lobbed else shrouded(play.fight, actor, self.to, label))

    def _scatter(self, play: MatchPlay, actor: Model, weapon: Arm) -> tuple[Cube | None, list[Model]]:
        direction = roll_scatter(play, "scatter", actor.id, "Scatter")
        if self.cube:
            cube = _scattered(play.fight, weapon, self.cube, direction)
            return cube, models_in(play.fight, cube) if cube else []
        stopped = " A wall or the edge keeps it in the first cube." if handling_of(play.fight, weapon).lobbed else ""
        label = f"It scatters one cube {direction}.{stopped} Who is where it lands?"
        return None, _ask_who(play, f"scattered.{direction}", actor, label, [m for m in play.combatants if m.able])


def _ask_who(play: MatchPlay, key: str, actor: Model, label: str, models: list[Model]) -> list[Model]:
    options = tuple(Option(model.id, model.called) for model in models)
    chosen = (
        play.choose(ChoicePrompt(key=key, owner=actor.id, label=label, options=options, many=True)) if models else ()
    )
    return [model for model in models if model.id in chosen]


def _beside(play: MatchPlay, actor: Model, cube: Cube | None, caught: list[Model]) -> list[Model]:
    shielded = [
        model
        for model in play.combatants
        if model.able and (model.all_shields or model.secret_health) and model not in caught
    ]
    if cube is None:
        return _ask_who(play, "beside", actor, "Blast: who is in a cube next to it?", shielded)
    return [model for model in shielded if (there := cube_of(model)) and there.range_to(cube) == 1]


def _stick(play: MatchPlay, actor: Model, caught: list[Model]) -> None:
    candidates = sorted((m for m in caught if m.all_shields and not m.hidden), key=lambda m: m.side == actor.side)
    if len(candidates) > 1:
        options = tuple(Option(model.id, model.called) for model in candidates)
        prompt = ChoicePrompt(
            key="sticks", owner=actor.id, label="Who does it stick to?", options=options, default=(options[0].value,)
        )
        candidates = [play.get(id) for id in play.choose(prompt)]
    for model in candidates:
        drain(play, play.get(model.id), "Sticky")


def _explode(play: MatchPlay, actor: Model, weapon: Arm, caught: list[Model], note: str) -> None:
    plans = [blast_plan(play.fight, actor, weapon, model) for model in caught]
    rolled = bool(plans and handling_of(play.fight, weapon).force)
    # A player is not asked for a roll that would show that someone is hidden there.
    is_unwitting = play.by_player and all(model.hidden and model.side != actor.side for model in caught)
    scored = roll_test(play, "frag", caught[0].id if is_unwitting else actor.id, plans[0].attack) if rolled else 0
    margins = play.together(plans, lambda plan: roll_survive(play, f"survive.{plan.target.id}", plan, scored))
    struck = [(plan, margin, plan.damage(margin)) for plan, margin in zip(plans, margins, strict=True)]
    for plan in plans:
        if plan.drains_cube:
            drain(play, plan.target, "EMP")

    drained = {id for event in play.events if event.kind == "drained" for id in event.facts["about"]}
    thrown = [plan for plan, margin, done in struck if plan.scatters(margin) and not done.kills]
    pinned = {plan.target.id for plan, margin, done in struck if plan.pins(margin) and not done.kills}

    def besides(viewer: Viewer, model: Model) -> Line:
        also = {
            "shields drained": model.id in drained and viewer.knows_health(model),
            "thrown": any(plan.target.id == model.id for plan in thrown),
            "Pinned": model.id in pinned,
        }
        return tuple(Span(f" · {words}", "warn") for words, happens in also.items() if happens)

    def story(viewer: Viewer) -> Story:
        seen = [done for _, _, done in struck if viewer.sees(done.before)]
        keys = ["attack", "scatter", *(["frag"] if seen else []), *(f"survive.{done.before.id}" for done in seen)]
        known = (outcome_for(viewer, done, weapon_known=viewer.knows_numbers(actor)) for done in seen)
        outcomes = tuple(
            replace(outcome, summary=(*viewer.line(done.before, ": "), *outcome.summary, *besides(viewer, done.before)))
            for done, outcome in zip(seen, known, strict=True)
        )
        return Story(
            title=viewer.line(
                actor, " throws at a cube" if handling_of(play.fight, weapon).uses == 1 else " fires at a cube"
            ),
            rolls=rolls_for(play, viewer, keys),
            notes=(weapon.title, note, *by_hand_note(with_reminders(play.fight, weapon.stats.keywords))),
            outcomes=outcomes or (Outcome((Span("Nobody is caught"),)),),
        )

    blows = [blow(done.before.id, hit=done.hits > 0, wounds=done.wounds_taken) for _, _, done in struck]
    told = play.tell("explosion", story, about=[actor], facts={"attacker": actor.id, "blows": blows})
    for plan, _, done in struck:
        if not told:
            tell_damage_alone(play, done, tested=f"survive.{plan.target.id}" in play.rolls)
        suffer(play, plan, done, Blame(actor.side, plan.kill_value))

    ways = play.together(
        thrown, lambda p: roll_scatter(play, f"throw.{p.target.id}", p.target.id, f"{p.target.badge} thrown")
    )
    moved = [
        plan.target.id
        for plan, way in zip(thrown, ways, strict=True)
        if force(
            play,
            f"throw.{plan.target.id}",
            play.get(plan.target.id),
            f"is thrown {way}",
            way,
            Blame(actor.side, plan.kill_value),
        )
    ]
    for plan, margin, _ in struck:
        if plan.pins(margin):
            pin(play, plan.target.id)
    for model in map(play.get, moved):
        if model.pinned:
            draw_assault(play, model, "thrown in")
