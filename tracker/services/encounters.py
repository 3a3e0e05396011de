"""Making encounters, and bringing the campaign's characters into them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from itertools import count
from typing import Any

from tracker.engine import limits
from tracker.engine.commands.exploring import Explore, carried_on
from tracker.engine.commands.roster import Add, Arrival
from tracker.engine.pending import Pending
from tracker.engine.state import AnyFight, CharacterSnapshot, is_foe
from tracker.engine.step import Done
from tracker.engine.visibility import UNKNOWN
from tracker.models import Campaign, Character, Encounter, SavedMap
from tracker.models.records import new_id
from tracker.services import journal, play
from tracker.services.requests import Reply
from tracker.services.roster import copy_name, free_name
from tracker.services.writing import Rejected, writing


@dataclass(frozen=True)
class Pick:
    character: Character
    side: str
    copies: int = 1
    hidden: bool = False


def open_with(campaign: Campaign, fight: AnyFight, **record: Any) -> Encounter:
    encounter = campaign.encounters.create(**record)
    journal.append(encounter, Pending(id=new_id(), command={}), Done(fight, (), "making the encounter"))
    encounter.save()
    return encounter


def create_encounter(
    campaign: Campaign, name: str, picks: Iterable[Pick] = (), *, grouped: bool = False, varied: bool = False
) -> Encounter:
    with writing():
        encounter = open_with(campaign, campaign.game.rules.new_fight(campaign.settings), name=name)
        if picks := list(picks):
            add_combatants(encounter, picks, new_id(), grouped=grouped, varied=varied)
        encounter.refresh_from_db()
    return encounter


def create_on_map(saved: SavedMap) -> Encounter:
    """With the player characters who are fit to fight, as a new one starts with."""
    campaign, game = saved.campaign, saved.campaign.game
    party = campaign.characters.filter(kind=Character.Kind.PLAYER, archived=False)[: limits.COMBATANTS]
    picks = [
        Pick(each, "a")
        for each in party
        if game.presenter.fit_to_fight(game.rules.condition_format.load(each.condition))
    ]
    with writing():
        fight = replace(game.rules.new_fight(campaign.settings), map=saved.read())
        encounter = open_with(campaign, fight, name=free_name(saved.name, campaign.encounters.all()))
        if picks:
            add_combatants(encounter, picks, new_id())
    return encounter


def clone_encounter(original: Encounter) -> Encounter:
    """A copy of the encounter as it was prepared, with none of its play."""
    with writing():
        name = copy_name(original.name, original.campaign.encounters.all())
        return open_with(original.campaign, original.read_prepared_fight(), name=name, notes=original.notes)


def go_on_exploring(ended: Encounter) -> Encounter:
    """The next encounter on the same map. Each fight keeps its own ending, report and place in the journal."""
    campaign = ended.campaign
    with writing(campaign.pk):
        ended.refresh_from_db()
        fight, last_step = ended.read_fight(), ended.latest.parent
        if not (fight.phase == "ended" and fight.map and last_step):
            raise Rejected(f"Exploring goes on only from a {campaign.game.nouns.fight} on a map that has ended.")
        # A second press, from any tab, finds the one that the first made.
        mark = f"after-{ended.latest.uid}"
        if made := campaign.encounters.filter(receipts__request_id=mark).first():
            return made
        rules = campaign.game.rules
        # The ending gets some of them back on their feet.
        fallen = {c.id for c in rules.fight_format.unpack(bytes(last_step.state)).combatants if not c.able}
        name = _next_name(ended)
        encounter = open_with(
            campaign, carried_on(rules, fight, fallen, campaign.settings), name=name, notes=ended.notes
        )
        play.run(encounter, Explore(), mark)
        return encounter


def _next_name(encounter: Encounter) -> str:
    stem = re.sub(r", part [0-9]+$", "", encounter.name)[: limits.NAME_LENGTH - len(", part 999")]
    taken = set(encounter.campaign.encounters.filter(name__startswith=stem).values_list("name", flat=True))
    return next(name for number in count(2) if (name := f"{stem}, part {number}") not in taken)


def _arrival(campaign: Campaign, pick: Pick) -> Arrival:
    ids = tuple(new_id() for _ in range(pick.copies))
    return arrival_of(campaign, pick.character.snapshot(), ids, pick.side, hidden=pick.hidden)


def arrival_of(
    campaign: Campaign, recruit: CharacterSnapshot, ids: tuple[str, ...], side: str, *, hidden: bool = False
) -> Arrival:
    """With the secrets that the campaign gives its foes."""
    foe = is_foe(recruit.kind, side)
    return Arrival(
        recruit=recruit,
        ids=ids,
        side=side,
        hidden=hidden or (foe and campaign.foes_hidden),
        alias=UNKNOWN if foe and campaign.foes_nameless else "",
        secret_numbers=foe and campaign.foes_hide_numbers,
        secret_health=foe and campaign.foes_hide_health,
    )


def add_combatants(
    encounter: Encounter,
    picks: Iterable[Pick],
    request_id: str,
    *,
    roll_initiative: bool = False,
    grouped: bool = False,
    varied: bool = False,
    due: int | None = None,
    waits_in: str = "",
) -> None:
    arrivals = tuple(_arrival(encounter.campaign, pick) for pick in picks)
    command = Add(
        arrivals=arrivals, roll_initiative=roll_initiative, grouped=grouped, varied=varied, due=due, waits_in=waits_in
    )
    with writing(encounter.campaign_id, announce=False):
        records = {arrival.recruit.record_id for arrival in arrivals}
        if encounter.campaign.characters.filter(pk__in=records).count() < len(records):
            raise Rejected("One of those has just been deleted. Check the list, and send it again.")
        play.run(encounter, command, request_id, Reply(roll="rest"))


def describe_encounter(
    encounter: Encounter, *, name: str, notes: str, played_on: date | None = None, outcome: str | None = None
) -> None:
    with writing(encounter.campaign_id):
        encounter.refresh_from_db()
        encounter.name, encounter.notes = name, notes
        encounter.played_on = encounter.played_on and (played_on or encounter.played_on)
        encounter.outcome = encounter.outcome if outcome is None else outcome
        encounter.save()
