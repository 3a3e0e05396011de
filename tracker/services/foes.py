"""Foes that are made up on the spot, from a name and one of the game's grades."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256

from tracker.engine.commands.roster import Add
from tracker.engine.faces import COLOURS, Face
from tracker.engine.state import AnyFight, CharacterSnapshot, WeaponSnapshot
from tracker.models import Campaign, Character, Encounter
from tracker.models.records import new_id, searchable
from tracker.rulesets.base.content import Grade
from tracker.rulesets.base.game import Game
from tracker.services import play, roster
from tracker.services.encounters import arrival_of
from tracker.services.requests import Reply
from tracker.services.writing import Rejected, writing

# No icon goes with a grade, since that would give secret numbers away.
ICONS = ("skull", "ghost", "bug", "flame", "zap", "sword", "swords", "axe", "hammer", "bomb", "eye", "biohazard")


def add_quick_foe(
    encounter: Encounter,
    grade: Grade,
    request_id: str,
    *,
    name: str = "",
    side: str,
    keep: bool = False,
    initiative: int | None = None,
) -> str:
    """Returns the foe's id, which is the same when a request comes again. It has no record unless it is kept."""
    campaign, name = encounter.campaign, name or grade.name
    id = sha256(f"foe {request_id}".encode()).hexdigest()[:12]
    with writing(campaign.pk, announce=False):
        if encounter.receipts.filter(request_id=request_id).exists():
            return id
        fight = Encounter.objects.get(pk=encounter.pk).read_fight()
        recruit = (_kept if keep else _passing)(campaign, grade, name, _face(campaign.game, fight, name, grade.icon))
        arrival = arrival_of(campaign, recruit, (id,), side).model_copy(update={"initiative": initiative})
        command = Add(arrivals=(arrival,), roll_initiative=fight.phase == "running")
        play.run(encounter, command, request_id, Reply(roll="rest"))
    return id


def _passing(campaign: Campaign, grade: Grade, name: str, face: Face) -> CharacterSnapshot:
    rules = campaign.game.rules
    return CharacterSnapshot(
        name=name,
        kind="template",
        sheet=rules.sheet_format.dump(grade.sheet),
        condition=rules.condition_format.dump(rules.condition_format.shape()),
        weapons=tuple(_weapons(campaign, grade)),
        face=face,
    )


def _weapons(campaign: Campaign, grade: Grade) -> Iterator[WeaponSnapshot]:
    """The campaign's own weapon of that name, which the GM may have corrected, or else the library's."""
    dump = campaign.game.rules.weapon_format.dump
    for name in grade.weapon_names:
        yield from [own.snapshot() for own in campaign.weapons.filter(name=name, archived=False)] or [
            WeaponSnapshot(id=new_id(), name=name, profile=stock.profile, stats=dump(stock.stats))
            for stock in grade.weapons
            if stock.name == name
        ]


def _kept(campaign: Campaign, grade: Grade, name: str, face: Face) -> CharacterSnapshot:
    if taken := campaign.characters.filter(search_name=searchable(name), archived=False).first():
        raise Rejected(f"This campaign already has “{taken}”. Type another name, or untick “Keep as a template”.")
    owned = campaign.weapons.filter(archived=False)
    roster.stock(campaign, [stock for stock in grade.weapons if not owned.filter(name=stock.name).exists()], ())
    return roster.save_character(
        Character(campaign=campaign, icon=face.icon, colour=face.colour, portrait=face.portrait),
        name=name,
        kind=Character.Kind.TEMPLATE,
        sheet=grade.sheet,
        condition=None,
        weapons=grade.weapon_names,
        notes="",
    ).snapshot()


def _face(game: Game, fight: AnyFight, name: str, icon: str) -> Face:
    """Unlike anyone else's in the fight, unless it is one more of the same name."""
    faces = {c.stem: game.face_for(c.stem, c.face) for c in fight.everyone}
    return faces.get(name) or Face(
        icon or _least_used(ICONS, (face.icon for face in faces.values())),
        _least_used(COLOURS, (face.colour for face in faces.values())),
    )


def _least_used(options: tuple[str, ...], used: Iterable[str]) -> str:
    """Ties go by chance. A fixed order would tell the players what the hidden have taken."""
    return min(random.sample(options, len(options)), key=Counter(used).__getitem__)
