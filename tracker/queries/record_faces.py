"""Faces on the record's pages."""

from dataclasses import dataclass

from django.urls import reverse

from tracker.engine.faces import Face
from tracker.engine.state import Combatant
from tracker.models import Campaign
from tracker.queries.faces import Token, in_a_fight
from tracker.rulesets.base.game import Game


@dataclass(frozen=True)
class RecordFaces:
    """Tokens for the record's pages. They have no marks, since a name stands beside each."""

    campaign: Campaign
    # A seat fetches portraits by a route of its own.
    for_seat: bool = False

    def of_record(self, name: str, kind: str, face: Face) -> Token:
        """It has no side yet, so it takes the shape of the one that it is likely to join."""
        return self._token(name, "a" if kind == "player" else "b", self.campaign.game.face_for(name, face))

    def in_fight(self, stem: str, side: str, face: Face) -> Token:
        """With no stem to go by, it is a plain figure in its side's colour."""
        game = self.campaign.game
        return self._token(stem, side, in_a_fight(game, game.face_for(stem, face)) if stem else Face("user"))

    def of_combatant(self, combatant: Combatant) -> Token:
        return self.in_fight(combatant.stem, combatant.side, combatant.face)

    def _token(self, name: str, side: str, face: Face) -> Token:
        route = "seat-face" if self.for_seat else "campaign-face"
        address = face.portrait and reverse(route, args=[self.campaign.pk, face.portrait])
        return Token(badge=name, side=side, side_name="", icon=face.icon, colour=face.colour, portrait=address)


def sample_cast(game: Game) -> list[Token]:
    """Each different face in the game's sample fight."""
    sides = {entry.name: entry.side for entry in game.sample.lineup} if game.sample else {}
    faces = {name: game.face_for(name, Face()) for name in sides}
    return [
        Token(badge=name, side=sides[name], side_name="", icon=face.icon, colour=face.colour)
        for name, face in sorted(faces.items(), key=lambda named: sides[named[0]])
    ]


def emblem(campaign: Campaign) -> Token:
    """Picked by its name, to tell it from the others in a list."""
    face = Face().completed(campaign.name)
    return Token(badge=campaign.name, side="b", side_name="", icon=face.icon, colour=face.colour)
