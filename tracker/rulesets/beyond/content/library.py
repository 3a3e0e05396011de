"""Starter weapons, foes and a sample fight. All of it is ours, not the game's."""

from typing import Literal

from tracker.engine.faces import Face
from tracker.engine.state import Kind
from tracker.rulesets.base.content import Library, Sample, SampleEntry, StockCharacter, StockWeapon
from tracker.rulesets.beyond.content.derelict import HALCYON
from tracker.rulesets.beyond.content.parsing import read_careers, read_traits
from tracker.rulesets.beyond.rules.sheets import Sheet, WeaponStats


def _weapon(
    name: str,
    reach: Literal["melee", "ranged"],
    attribute: str,
    notes: str,
    bands: tuple[int, int, int, int] | None = None,
    *,
    heavy: bool = False,
    blast: int = 0,
    uses: int = 0,
) -> StockWeapon:
    stats = WeaponStats(reach=reach, attribute=attribute, bands=bands, heavy=heavy, blast=blast, uses=uses)
    return StockWeapon(name=name, stats=stats, notes=notes)


def _character(
    name: str,
    kind: Kind,
    combat: tuple[int, int, int, int],
    attributes: tuple[int, int, int, int],
    careers: str,
    *weapons: str,
    edges: str = "",
    drawbacks: str = "",
) -> StockCharacter:
    initiative, melee, ranged, defense = combat
    sheet = Sheet(
        initiative=initiative,
        melee=melee,
        ranged=ranged,
        defense=defense,
        attributes=dict(zip(("body", "reflex", "mind", "presence"), attributes, strict=True)),
        careers=read_careers(careers),
        edges=read_traits(edges),
        drawbacks=read_traits(drawbacks),
    )
    return StockCharacter(name=name, kind=kind, sheet=sheet, weapons=weapons)


LIBRARY = Library(
    summary="thirteen weapons and six foes of our own making",
    weapons=(
        _weapon("Combat knife", "melee", "reflex", "Small enough to get past a search."),
        _weapon("Shock baton", "melee", "body", "Issued to station security."),
        _weapon("Boarding axe", "melee", "body", "Opens hatches as readily as suits."),
        _weapon("Plasma cutter", "melee", "body", "A salvage tool, never meant for this.", heavy=True),
        _weapon("Snub pistol", "ranged", "reflex", "Slow rounds that will not hole a hull.", (1, 4, 8, 12)),
        _weapon("Laser pistol", "ranged", "reflex", "No recoil.", (1, 5, 10, 18)),
        _weapon("Scattergun", "ranged", "body", "Made for corridors.", (2, 4, 6, 8)),
        _weapon("Gauss carbine", "ranged", "reflex", "The usual service weapon."),
        _weapon("Needle gun", "ranged", "reflex", "Almost silent.", (1, 5, 9, 14)),
        _weapon("Marksman rifle", "ranged", "mind", "Clumsy up close.", (0, 10, 24, 48)),
        _weapon("Support laser", "ranged", "body", "Fed from a backpack cell.", (0, 8, 16, 30), heavy=True),
        _weapon("Rocket tube", "ranged", "body", "Think twice indoors.", (0, 6, 14, 28), heavy=True),
        _weapon(
            "Stun grenade", "ranged", "reflex", "Safe for hulls, if not for heads.", (0, 5, 8, 10), blast=1, uses=2
        ),
    ),
    characters=(
        _character("Raider", "template", (0, 1, 1, 1), (1, 1, 0, -1), "Pirate 0", "Snub pistol", "Combat knife"),
        _character("Guard", "template", (0, 1, 1, 0), (1, 0, 0, 0), "Security 1", "Laser pistol", "Shock baton"),
        _character("Sniper", "template", (1, 0, 2, 0), (0, 1, 1, 0), "Scout 1", "Marksman rifle"),
        _character("Boarding drone", "template", (-1, 1, 0, 2), (2, 0, -1, -2), "Spacer 0", "Plasma cutter"),
        _character("Heavy trooper", "template", (-1, 1, 1, 2), (2, 0, 0, 0), "Marine 1", "Support laser"),
        _character("Raider captain", "template", (2, 2, 2, 2), (1, 1, 1, 2), "Pirate 1, Spacer 1", "Laser pistol"),
    ),
    faces={
        "Raider": Face("skull", "orange"),
        "Guard": Face("shield", "steel"),
        "Sniper": Face("crosshair", "gold"),
        "Boarding drone": Face("bot", "plum"),
        "Heavy trooper": Face("bomb", "sand"),
        "Raider captain": Face("swords", "rose"),
        "Vesna": Face("rocket", "sky"),
        "Okoro": Face("axe", "violet"),
        "Juno-7": Face("stethoscope", "mint"),
        "Captain Dray": Face("crown", "rose"),
    },
)

# Tuned so that the forecast gives the party 55 to 75%, with the reserve and without it.
SAMPLE = Sample(
    campaign="The Long Drift",
    encounter="Boarding the Halcyon",
    characters=(
        _character(
            "Vesna",
            "player",
            (2, 1, 2, 3),
            (0, 1, 1, 0),
            "Marine 1, Spacer 1",
            "Gauss carbine",
            "Combat knife",
            edges="Steady hands (Signal)",
        ),
        _character(
            "Okoro",
            "player",
            (1, 2, 2, 3),
            (2, 0, 0, 1),
            "Boarding Specialist 2",
            "Boarding axe",
            "Scattergun",
            drawbacks="Bad knee (Noise)",
        ),
        _character("Juno-7", "player", (1, 0, 2, 3), (0, 1, 2, 0), "Medic 2, Scout 1", "Needle gun", "Shock baton"),
        _character("Captain Dray", "named", (2, 2, 2, 2), (1, 1, 1, 2), "Pirate 1", "Laser pistol", "Combat knife"),
    ),
    lineup=(
        SampleEntry("Vesna", "a", spaces=((5, 5),), initiatives=(12,)),
        SampleEntry("Okoro", "a", spaces=((5, 3),), initiatives=(9,)),
        SampleEntry("Juno-7", "a", spaces=((4, 5),), initiatives=(7,)),
        SampleEntry("Captain Dray", "b", spaces=((14, 3),), initiatives=(11,)),
        SampleEntry("Raider", "b", copies=3, spaces=((12, 5), (12, 8), (9, 1)), initiatives=(10, 8, 8)),
        SampleEntry("Sniper", "b", hidden=True, spaces=((14, 10),), initiatives=(3,)),
        SampleEntry("Boarding drone", "b", spaces=((17, 8),), due=7),
        SampleEntry("Guard", "b", copies=2, spaces=((18, 1), (19, 3)), waits_in="Reactor room"),
    ),
    map=HALCYON,
)
