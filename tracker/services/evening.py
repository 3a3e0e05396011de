"""Carrying out a live screen's request that is no step of a fight: once, whole or not at all."""

from tracker.models import Campaign, Seat
from tracker.services import checks, daylog, play
from tracker.services.actors import NOT_YOURS
from tracker.services.requests import Reply, Request
from tracker.services.writing import Rejected, writing

FOR_PLAYERS = ("roll", "check", "check-pick")
REQUESTS = (*FOR_PLAYERS, "ask", "withdraw-check", "reveal-line")


def perform(campaign_id: int, request: Request, seat: Seat | None = None, encounter_id: int | None = None) -> None:
    """With no seat, for the GM. `encounter_id` is the fight that their screen shows."""
    with writing(campaign_id):
        campaign = Campaign.objects.get(pk=campaign_id)
        encounter = campaign.encounters.filter(pk=encounter_id).first() if encounter_id else None
        if seat and request.do not in FOR_PLAYERS:
            raise Rejected(NOT_YOURS)
        if seat and not seat.takes_part(campaign):
            raise Rejected("This phone only watches. Ask the GM to roll for you.")
        uid = daylog.uid_for(request.id, seat and seat.pk)
        if campaign.log.filter(uid=uid).exists():
            return
        match request.do:
            case "roll":
                daylog.roll(campaign, seat, encounter, request.values, uid, play.roll_die)
            case "check":
                checks.roll(campaign, seat, request.action, request.reply or Reply(), uid, play.roll_die)
            case "check-pick":
                checks.pick(campaign, seat, request.action, request.values)
            case "ask":
                checks.ask(campaign, encounter, request.values, uid)
            case "withdraw-check":
                checks.withdraw(campaign, request.action)
            case "reveal-line":
                daylog.reveal(campaign, request.action)
            case _:
                raise Rejected(f"That can be done only in a {campaign.game.nouns.fight}.")
