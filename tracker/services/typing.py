"""Telling the table display of dice that are being typed. They are no part of the fight, and lapse with its next step."""

from pydantic import Field

from tracker.engine import limits
from tracker.engine.documents import Frozen, Json
from tracker.engine.permissions import may
from tracker.models import Encounter, topics
from tracker.services.actors import Actor
from tracker.services.writing import tell_screens, writing


class Typing(Frozen):
    # The action that they would start. With no faces, the typing has been given up.
    command: Json = {}
    faces: tuple[int, ...] = Field(default=(), max_length=limits.POOL_DICE)


def show(encounter: Encounter, typing: Typing, actor: Actor) -> None:
    """Raises ValueError for a command that is none. One that is not theirs to give shows nothing."""
    fight = encounter.read_fight()
    viewer = actor.viewer(fight)
    stored = None
    if typing.faces:
        command = encounter.campaign.game.rules.parse(typing.command)
        # PostgreSQL cannot store a NUL.
        if command.internal or "\\u0000" in typing.model_dump_json() or not may(viewer, command, viewer.redact(fight)):
            return
        stored = {"by": actor.name, "revision": encounter.revision, "command": typing.command, "faces": typing.faces}
    elif not encounter.typing or encounter.typing["by"] != actor.name:
        return
    with writing(encounter.campaign_id, announce=False):
        tell_screens(encounter.campaign_id, topics.of_encounter(encounter))
        Encounter.objects.filter(pk=encounter.pk).update(typing=stored)
