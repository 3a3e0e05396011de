"""Making encounters, and bringing the campaign's characters into them."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from tracker.engine.commands.roster import Add, Arrival
from tracker.engine.pending import Pending
from tracker.engine.play import Done
from tracker.models import Campaign, Character, Encounter
from tracker.services import journal, play
from tracker.services.requests import Reply
from tracker.services.writing import writing


@dataclass(frozen=True)
class Pick:
    character: Character
    side: str
    copies: int = 1
    hidden: bool = False


def new_id() -> str:
    return secrets.token_hex(6)


def create_encounter(campaign: Campaign, name: str, picks: Iterable[Pick] = ()) -> Encounter:
    with writing():
        encounter = campaign.encounters.create(name=name)
        fight = campaign.game.rules.new_fight(campaign.settings)
        journal.append(encounter, play.GM, Pending(id=new_id(), command={}), Done(fight, (), "making the encounter"))
        encounter.save()
        if picks := list(picks):
            add_combatants(encounter, picks, new_id())
        encounter.refresh_from_db()
    return encounter


def add_combatants(
    encounter: Encounter, picks: Iterable[Pick], request_id: str, *, roll_initiative: bool = False
) -> None:
    arrivals = tuple(
        Arrival(
            recruit=pick.character.as_recruit(),
            ids=tuple(new_id() for _ in range(pick.copies)),
            side=pick.side,
            hidden=pick.hidden,
        )
        for pick in picks
    )
    play.run(encounter, Add(arrivals=arrivals, roll_initiative=roll_initiative), request_id, Reply(roll="rest"))


def describe_encounter(encounter: Encounter, *, name: str, notes: str) -> None:
    with writing(encounter.campaign_id):
        encounter.refresh_from_db()
        encounter.name, encounter.notes = name, notes
        encounter.save()
