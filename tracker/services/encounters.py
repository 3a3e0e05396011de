"""Making encounters, and bringing the campaign's characters into them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from tracker.engine.commands.roster import Add, Arrival
from tracker.engine.pending import Pending
from tracker.engine.state import AnyFight, CharacterSnapshot, is_foe
from tracker.engine.step import Done
from tracker.engine.visibility import UNKNOWN
from tracker.models import Campaign, Character, Encounter
from tracker.models.records import new_id
from tracker.services import journal, play
from tracker.services.requests import Reply
from tracker.services.roster import copy_name
from tracker.services.writing import Rejected, writing


@dataclass(frozen=True)
class Pick:
    character: Character
    side: str
    copies: int = 1
    hidden: bool = False


def _open(campaign: Campaign, fight: AnyFight, **record: str) -> Encounter:
    encounter = campaign.encounters.create(**record)
    journal.append(encounter, Pending(id=new_id(), command={}), Done(fight, (), "making the encounter"))
    encounter.save()
    return encounter


def create_encounter(campaign: Campaign, name: str, picks: Iterable[Pick] = (), *, grouped: bool = False) -> Encounter:
    with writing():
        encounter = _open(campaign, campaign.game.rules.new_fight(campaign.settings), name=name)
        if picks := list(picks):
            add_combatants(encounter, picks, new_id(), grouped=grouped)
        encounter.refresh_from_db()
    return encounter


def clone_encounter(original: Encounter) -> Encounter:
    """A copy of the encounter as it was prepared, with none of its play."""
    with writing():
        name = copy_name(original.name, original.campaign.encounters.all())
        return _open(original.campaign, original.read_prepared_fight(), name=name, notes=original.notes)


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
    due: int | None = None,
) -> None:
    arrivals = tuple(_arrival(encounter.campaign, pick) for pick in picks)
    command = Add(arrivals=arrivals, roll_initiative=roll_initiative, grouped=grouped, due=due)
    with writing(encounter.campaign_id, announce=False):
        records = {arrival.recruit.record_id for arrival in arrivals}
        if encounter.campaign.characters.filter(pk__in=records).count() < len(records):
            raise Rejected("One of those has just been deleted. Check the list, and send it again.")
        play.run(encounter, command, request_id, Reply(roll="rest"))


def describe_encounter(encounter: Encounter, *, name: str, notes: str, played_on: date | None = None) -> None:
    with writing(encounter.campaign_id):
        encounter.refresh_from_db()
        encounter.name, encounter.notes = name, notes
        encounter.played_on = encounter.played_on and (played_on or encounter.played_on)
        encounter.save()
