"""Faces as they are drawn."""

from collections import Counter
from dataclasses import dataclass

from django.urls import reverse

from tracker.engine.faces import Face
from tracker.engine.state import AnyFight, Combatant
from tracker.models import Campaign
from tracker.rulesets.base.game import Game


@dataclass(frozen=True, kw_only=True)
class Token:
    badge: str
    side: str
    side_name: str
    icon: str = "user"
    # Empty for its side's colour.
    colour: str = ""
    # The picture's address.
    portrait: str = ""
    # In its corner, to tell it from others with the same face.
    mark: str = ""


def face_of(game: Game, combatant: Combatant) -> Face:
    return _in_a_fight(game, game.face_for(combatant.stem, combatant.face))


def _in_a_fight(game: Game, face: Face) -> Face:
    # Both sides field the same models, so there the colour has to say whose it is.
    return Face(face.icon, "", face.portrait) if game.rules.numbers_by_side else face


def tokens_of(game: Game, fight: AnyFight) -> dict[str, Token]:
    """By id, and no two alike. `fight` has been redacted, so no mark is there on account of someone unseen."""
    everyone = sorted((*fight.combatants, *fight.awaited), key=lambda c: c.joined)
    faces = {c.id: face_of(game, c) for c in everyone}
    looks = {c.id: (c.side, faces[c.id].portrait or faces[c.id]) for c in everyone}
    sharing, used, tokens = Counter(looks.values()), set(), {}
    for c in everyone:
        face, look = faces[c.id], looks[c.id]
        first = mark = _mark(c, is_shared=sharing[look] > 1)
        repeats = 1
        while (look, mark) in used:
            repeats += 1
            mark = f"{first}{'.' if first[-1:].isdigit() else ''}{repeats}"
        used.add((look, mark))
        tokens[c.id] = Token(
            badge=c.badge,
            side=c.side,
            side_name=fight.side_name(c.side),
            icon=face.icon,
            colour=face.colour,
            # Every live page serves its portraits beside itself.
            portrait=face.portrait and f"face/{face.portrait}/",
            mark=mark,
        )
    return tokens


def _mark(combatant: Combatant, *, is_shared: bool) -> str:
    if combatant.away:
        # It takes its number when it enters.
        return ""
    if combatant.badge_is_of_side:
        return combatant.badge
    if combatant.name != combatant.stem:
        return combatant.name.rpartition(" ")[2]
    return combatant.badge if is_shared else ""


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
        return self._token(stem, side, _in_a_fight(game, game.face_for(stem, face)) if stem else Face("user"))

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
