"""Where a screen says what dice have been typed so far."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from tracker.models import Encounter
from tracker.services import typing
from tracker.services.actors import THE_GM, Actor
from tracker.web import access
from tracker.web.views.errors import bad_request


@require_POST
def for_gm(request: HttpRequest, pk: int) -> HttpResponse:
    return _show(request, access.encounter(request, pk), THE_GM)


@require_POST
def for_seat(request: HttpRequest, pk: int) -> HttpResponse:
    seat, encounter = access.seat_and_fight(request, pk)
    return _show(request, encounter, Actor(seat))


def _show(request: HttpRequest, encounter: Encounter, actor: Actor) -> HttpResponse:
    try:
        typing.show(encounter, typing.Typing.model_validate_json(request.POST.get("typing", "{}")), actor)
    except ValueError as error:
        return bad_request(request, error)
    return HttpResponse(status=204)
