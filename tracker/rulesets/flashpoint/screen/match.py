"""How the match as a whole looks on screen: the score, Command Dice, the scenario, markers and reminders."""

from tracker.controls.actions import Tap
from tracker.controls.draft import drafting
from tracker.controls.parts import Box, Button, Chip, Field, Menu, Part, Tag, request_for
from tracker.engine.permissions import ActFor, may
from tracker.engine.prompts import Option
from tracker.engine.story import Span, count
from tracker.engine.visibility import Viewer
from tracker.rulesets.flashpoint.rules.free_actions import Waive, move_owed, reminder
from tracker.rulesets.flashpoint.rules.gadgets import Grapple
from tracker.rulesets.flashpoint.rules.gear import PlaceMarker, RemoveMarker
from tracker.rulesets.flashpoint.rules.keywords.items import DropWall
from tracker.rulesets.flashpoint.rules.movement import Advance, FreeAdvance
from tracker.rulesets.flashpoint.rules.scenarios import SCENARIOS, Scenario
from tracker.rulesets.flashpoint.rules.scoring import Score, SetScenario, describe, is_still_counted, playing_sides
from tracker.rulesets.flashpoint.rules.state import Marker, Match
from tracker.rulesets.flashpoint.screen.draft import FlashpointDraft
from tracker.rulesets.flashpoint.screen.extras import team_choices, team_parts

KILLS = (
    Option("score", "Kills score"),
    Option("vip", "Only a VIP’s death scores"),
    Option("nothing", "Kills do not score"),
)


def situation(match: Match, viewer: Viewer) -> tuple[Part, ...]:
    return Tag(describe(match.scenario)), *(_unfinished_set_up(match) if viewer.gm else ())


def brief(scenario: Scenario) -> str:
    kills = {
        "score": "Each kill scores 1.",
        "vip": "Only killing the enemy’s VIP scores.",
        "nothing": "Kills do not score.",
    }
    sentences = [
        f"{scenario.name}.",
        f"The first side to {scenario.target} wins." if scenario.target else "",
        kills[scenario.kills],
        f"The table judges what scores: tap “+1 {scenario.objective}” under your side." if scenario.objective else "",
        f"Say who has the {scenario.carried.lower()} under “Other action”." if scenario.carried else "",
        f"After round {scenario.last_round}, the higher score wins." if scenario.last_round else "",
        "A dead model returns on its next activation."
        if scenario.respawns is None
        else f"Each side has {count(scenario.respawns, 'respawn')}, and loses when it has no model left.",
    ]
    return " ".join(filter(None, sentences))


def _unfinished_set_up(match: Match) -> tuple[Tag, ...]:
    vips = {model.side for model in match.combatants if model.vip}
    if match.scenario.kills == "vip" and not vips >= set(playing_sides(match)):
        return (Tag("Mark the VIPs", "warn"),)
    return (Tag("Set the target", "warn"),) if match.scenario.key == "strongholds" and not match.scenario.target else ()


def side_fields(match: Match, side: str, viewer: Viewer) -> tuple[Field, ...]:
    if match.phase not in ("running", "ended") or side not in playing_sides(match):
        return ()
    team, name, scenario = match.team(side), match.side_name(side), match.scenario
    dice: list[Part] = [
        Chip(
            label="Extra d8" if die.bought else die.face + (" · kept" if die.keep else ""),
            on=not die.spent,
            struck=die.spent,
            draft=drafting(action="die", side=side, die=str(position))
            if may(viewer, ActFor(side), match) and match.phase == "running"
            else "",
            tone="good",
        )
        for position, die in enumerate(team.dice)
    ]
    dice += [Tag(f"{team.dice_owed} to enter", "warn")] if team.dice_owed else []
    extras: list[Part] = []
    is_counted = match.phase == "running" or (viewer.gm and not match.typed) or is_still_counted(match)
    if scenario.objective and is_counted and may(viewer, ActFor(side), match):
        extras.append(Button(label=f"+1 {scenario.objective}", request=request_for(Score(side=side, points=1))))
    if scenario.respawns is not None:
        extras.append(Tag(f"{count(max(0, scenario.respawns - team.respawns_used), 'respawn')} left"))
    more = {f"{name} objectives": extras, f"{name} orders": team_parts(match, side, viewer)}
    return Field(f"{name} Command Dice", tuple(dice)), *(Field(k, tuple(parts)) for k, parts in more.items() if parts)


def marker_name(marker: Marker) -> str:
    return f"Barrier {marker.number} ({marker.shields})" if marker.shields else marker.name


def controls(match: Match, draft: FlashpointDraft) -> tuple[Field, ...]:
    return *_scenario_fields(match), *_score_fields(match), *team_choices(match), _marker_field(match, draft)


def _scenario_fields(match: Match) -> tuple[Field, ...]:
    scenario, request = match.scenario, request_for(SetScenario())

    def number(label: str, field: str) -> Box:
        value = getattr(scenario, field)
        return Box(label=label, field=field, value="" if value is None else str(value), request=request, numeric=True)

    options = tuple(Option(key, each.name) for key, each in SCENARIOS.items())
    parts: list[Part] = [
        Menu(label="Scenario", field="key", options=options, value=scenario.key, request=request),
        number("Wins at", "target"),
        number("Last round", "last_round"),
        *([number("Respawns a side", "respawns")] if scenario.key in ("attrition", "custom") else []),
    ]
    hints = {
        "slayer": "Usually 4, 8 or 12. 0 means none",
        "vip": "Mark each side’s VIP on its card",
        "strongholds": "It wins at twice the total of the VP markers",
    }
    parts.append(Tag(hints.get(scenario.key, "0 means none")))
    custom = (
        Box(label="The scenario’s name", field="name", value=scenario.name, request=request),
        Box(label="What scores", field="objective", value=scenario.objective, request=request),
        Menu(label="Kills", field="kills", options=KILLS, value=scenario.kills, request=request),
    )
    return Field("Scenario", tuple(parts)), *([Field("Your own", custom)] if scenario.key == "custom" else [])


def _score_fields(match: Match) -> tuple[Field, ...]:
    buttons = tuple(
        Button(
            label=f"{match.side_name(side)} {words}", request=request_for(Score(side=side, points=points)), repeats=True
        )
        for side in playing_sides(match)
        for words, points in (("+1", 1), ("−1", -1))
    )
    return (Field("Score", buttons),) if match.phase == "running" else ()


def _marker_field(match: Match, draft: FlashpointDraft) -> Field:
    barrier = PlaceMarker(name="Barrier", shields=DropWall.shields)
    adding: tuple[Part, ...] = (Button(label="Add a Barrier (2)", request=request_for(barrier)),)
    if match.map:
        adding = (
            Button(label="Place a Barrier (2)", draft=drafting(tapping="barrier")),
            Box(label="A marker’s name", field="marker", value=draft.marker),
            Button(label="Place the marker", draft=drafting(tapping="marker")),
        )
    removing = (
        Button(label=f"Remove {marker_name(m)}", request=request_for(RemoveMarker(number=m.number)))
        for m in match.markers
    )
    return Field("Cubes", (*adding, *removing))


def tap(match: Match, draft: FlashpointDraft) -> Tap | None:
    tapping = draft.tapping
    if tapping in ("barrier", "marker"):
        name = "Barrier" if tapping == "barrier" else draft.marker.strip()[:40] or "Marker"
        command = PlaceMarker(name=name, shields=DropWall.shields if tapping == "barrier" else 0)
        return Tap(request_for(command), f"Tap the cube for {name}")
    if tapping == "advance-die" and match.current:
        return Tap(
            request_for(Advance(actor=match.current, by_die=True)), "Tap the next cube to Advance to", match.current
        )
    if tapping == "grapple" and match.current:
        return Tap(request_for(Grapple(actor=match.current)), "Tap the next cube to grapple to", match.current)
    model = match.find(tapping)
    if model and move_owed(match, model.id):
        return Tap(request_for(FreeAdvance(actor=model.id)), f"Tap the next cube for {model.called}", model.id)
    return None


def free_moves(match: Match) -> tuple[Field, ...]:
    """Free Assaults are not here: they take over the action panel."""
    fields = []
    for owed in match.owed:
        if not owed.targets and (model := match.find(owed.who[0])):
            label = f"Advance {model.badge}"
            take = (
                Button(label=label, draft=drafting(tapping=model.id))
                if model.at
                else Button(label=label, request=request_for(FreeAdvance(actor=model.id)))
            )
            stay = Button(label="Stay", request=request_for(Waive(actor=model.id)))
            fields.append(Field("Free move", (Span(reminder(match, owed)), take, stay), owner=model.id))
    return tuple(fields)
