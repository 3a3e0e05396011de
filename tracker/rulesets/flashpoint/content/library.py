"""Stat lines of the game's first release, and a sample match.

The figures are as recorded by the community data set unofficialmantic/Halo-Flashpoint. Fan sources disagree on a few,
and later errata changed some, so each record tells people to check it against their cards.
"""

from tracker.engine.faces import Face
from tracker.rulesets.base.content import Library, Sample, SampleEntry, StockCharacter, StockWeapon
from tracker.rulesets.flashpoint.content.costs import KNIFE, LEGENDS, MODEL_POINTS, WEAPON_POINTS
from tracker.rulesets.flashpoint.content.parsing import read_keywords, read_number_to_roll, read_speed
from tracker.rulesets.flashpoint.rules.sheets import Loadout, Sheet, WeaponStats

CHECK = "Launch stat line from fan sources: check against your cards."
DISPUTED = {
    "Spartan Zvezda": "Sources give its Survive as 4+ or 5+.",
    "Plasma Rifle": "Sources disagree on whether it is Long.",
    "Stalker Rifle": "Sources disagree on its AP.",
    "MLRS-2 Hydra": "Sources disagree on its ESD.",
    "Spartan Fists": "It stands in where no default knife is known.",
}


def _notes(name: str, *more: str) -> str:
    return " ".join(filter(None, [CHECK, DISPUTED.get(name), *more]))


def _weapon(name: str, range: int | None, ap: int, keywords: str, profile: str = "") -> StockWeapon:
    cost = {"points": WEAPON_POINTS.get(name), "most": 0 if name == KNIFE else None}
    stats = WeaponStats(range=range, ap=ap, keywords=read_keywords(keywords), **cost)
    return StockWeapon(name=name, profile=profile, stats=stats, notes=_notes(name))


def _model(name: str, card: str, keywords: str, carries: str, usual: str, *others: str) -> StockCharacter:
    """`card` is Speed, Ranged, Fight, Survive, Armour and Health."""
    speed, ranged, fight, survive, armour, health = card.split()
    advance, sprint = read_speed(speed)
    costs = MODEL_POINTS[name]
    # A knife is bought apart, and fists are the same as nothing.
    free = (carries,) if carries not in (KNIFE, "Spartan Fists") else ()
    sheet = Sheet(
        points=costs[usual],
        most=1 if name in LEGENDS else 2,
        loadouts=(
            Loadout(weapons=(usual, *free)),
            *(Loadout(weapons=(other, *free), points=costs[other]) for other in others),
        ),
        advance=advance,
        sprint=sprint,
        ranged=read_number_to_roll(ranged),
        fight=read_number_to_roll(fight),
        survive=read_number_to_roll(survive),
        armour=int(armour),
        health=int(health),
        keywords=read_keywords(keywords),
    )
    swap = f"In place of the {usual} it may take: {', '.join(others)}." if others else ""
    return StockCharacter(name=name, sheet=sheet, weapons=(usual, carries), notes=_notes(name, swap))


LIBRARY = Library(
    summary="the launch models and weapons; check against your cards",
    caution="The library’s stat lines and costs are from the launch, as fans recorded them: check against your cards.",
    weapons=(
        _weapon("BR75 Battle Rifle", 5, 1, "Optics, Rapid Fire, Weight of Fire (1)"),
        _weapon("CQS48 Bulldog", 2, 2, "Knockback, Lethal (1)"),
        _weapon("Cindershot", 4, 0, "ESD (1), Grenade, Implosion (5), Lethal (1)"),
        _weapon("Concussion Rifle", 5, 1, "Blast, ESD (1), Frag (4), Grenade"),
        _weapon("Covenant Carbine", 6, 1, "Knockback, Lethal (1), Optics"),
        _weapon("Energy Sword", None, 3, "ESD (2), Lethal (1)", "close combat"),
        _weapon("Energy Sword", 1, 3, "ESD (1), Lunge", "ranged"),
        _weapon("Focus Rifle", 6, 0, "Continuous Fire, ESD (2), Long, Lethal (1), Optics"),
        _weapon("Fragmentation Grenade", 3, 1, "Frag (5), Grenade, One-Use"),
        _weapon("Fuel Rod Gun", 4, 2, "Blast, ESD (1), Explosive, Frag (5), Lethal (1)"),
        _weapon("Gravity Hammer", None, 1, "ESD (1), Knockback, Lethal (1), Smash (1)", "close combat"),
        _weapon("Gravity Hammer", 1, 0, "Knockback, Lethal (1), Lunge", "ranged"),
        _weapon("H-165 Target Locator", 6, 0, "Blast, Explosive, Frag (6), Lethal (1), Long, Two-Use"),
        _weapon("Heatwave", 4, 0, "ESD (2), Lethal (1)"),
        _weapon("M11 Combat Knife", None, 2, "ESD (1)"),
        _weapon("M319 Grenade Launcher", 4, 1, "Frag (5), Grenade", "option 1"),
        _weapon("M319 Grenade Launcher", 4, 0, "Blast, EMP, Frag (3), Grenade", "option 2"),
        _weapon("M392 DMR", 6, 0, "Lethal (1), Optics"),
        _weapon("M41 SPNKr", 6, 1, "Blast, ESD (2), Explosive, Frag (5), Lethal (1), Two-Use"),
        _weapon("M45 Shotgun", 3, 1, "ESD (1), Knockback, Lethal (2)"),
        _weapon("M6 Spartan Laser", 7, 4, "Lethal (2), Long, Optics, Weight of Fire (2)"),
        _weapon("M6G Magnum", 3, 0, "Optics, Rapid Fire"),
        _weapon("MA40 Assault Rifle", 4, 0, "Rapid Fire, Weight of Fire (2)"),
        _weapon("MLRS-2 Hydra", 4, 1, "ESD (1), Explosive, Frag (4), Lethal (1)"),
        _weapon("Needle Rifle", 6, 0, "Lethal (1), Optics, Rapid Fire"),
        _weapon("Needler", 3, 0, "Lethal (1), Rapid Fire, Weight of Fire (1)"),
        _weapon("Plasma Grenade", 3, 2, "Frag (4), Grenade, Lethal (1), One-Use, Sticky"),
        _weapon("Plasma Launcher", 5, 1, "Frag (4), Grenade, Lethal (1), Sticky"),
        _weapon("Plasma Repeater", 5, 1, "ESD (1), Weight of Fire (1)"),
        _weapon("Plasma Rifle", 4, 1, "Continuous Fire, ESD (1), Rapid Fire"),
        _weapon("Pulse Carbine", 4, 1, "ESD (1), Weight of Fire (1)"),
        _weapon("S7 Sniper Rifle", 7, 1, "ESD (1), Lethal (1), Sniper Scope"),
        _weapon("Shock Rifle", 6, 1, "ESD (2), Long, Optics, Suppression"),
        _weapon("Spartan Fists", None, 0, ""),
        _weapon("Spike Rifle", None, 1, "Lethal (1)", "close combat"),
        _weapon("Spike Rifle", 3, 0, "Knockback, Rapid Fire, Weight of Fire (1)", "ranged"),
        _weapon("Stalker Rifle", 6, 1, "Sniper Scope"),
        _weapon("VK78 Commando", 6, 0, "Optics, Rapid Fire"),
    ),
    characters=(
        _model(
            "Spartan MK VII",
            "2-3 4+ 4+ 5+ 2 4",
            "Energy Shield (2), Tactician (1)",
            "M11 Combat Knife",
            "MA40 Assault Rifle",
            "Pulse Carbine",
        ),
        _model(
            "Spartan Brawler", "2-3 5+ 3+ 5+ 2 4", "Energy Shield (2)", "M11 Combat Knife", "CQS48 Bulldog", "Needler"
        ),
        _model(
            "Spartan Deadeye",
            "2-3 3+ 5+ 5+ 2 4",
            "Energy Shield (2), Fast Transition",
            "M11 Combat Knife",
            "M392 DMR",
            "Stalker Rifle",
        ),
        _model(
            "Spartan Zvezda",
            "1-3 4+ 5+ 4+ 2 4",
            "Energy Shield (2), Scout",
            "M11 Combat Knife",
            "VK78 Commando",
            "Cindershot",
        ),
        _model(
            "Spartan CQB",
            "1-3 5+ 4+ 6+ 3 5",
            "Energy Shield (2), Imposing",
            "Spartan Fists",
            "Energy Sword",
            "Gravity Hammer",
        ),
        _model(
            "Spartan Gungnir",
            "2-3 4+ 5+ 5+ 2 4",
            "Energy Shield (2), Guarded, Stable, Tactician (1)",
            "Spartan Fists",
            "M319 Grenade Launcher",
            "Plasma Launcher",
        ),
        _model(
            "Spartan HAZOP",
            "2-3 5+ 5+ 5+ 2 4",
            "Energy Shield (2), Flight",
            "Spartan Fists",
            "M45 Shotgun",
            "Spike Rifle",
        ),
        _model(
            "Spartan JFO",
            "2-3 5+ 5+ 5+ 3 4",
            "Energy Shield (2), Scout, Tactician (1)",
            "Spartan Fists",
            "Concussion Rifle",
            "H-165 Target Locator",
        ),
        _model(
            "Master Chief",
            "2-3 3+ 3+ 3+ 2 5",
            "Energy Shield (3), Stoic, Tactician (3)",
            "Spartan Fists",
            "Energy Sword",
        ),
        _model(
            "Sangheili Mercenary",
            "2-3 4+ 4+ 4+ 1 3",
            "Energy Shield (3), Evade",
            "Plasma Grenade",
            "Pulse Carbine",
            "Needler",
            "Plasma Rifle",
            "Energy Sword",
        ),
    ),
    faces={
        "Spartan MK VII": Face("shield", "sky"),
        "Spartan Brawler": Face("swords", "orange"),
        "Spartan Deadeye": Face("crosshair", "mint"),
        "Spartan Zvezda": Face("star", "violet"),
        "Spartan CQB": Face("hammer", "sand"),
        "Spartan Gungnir": Face("bomb", "steel"),
        "Spartan HAZOP": Face("biohazard", "gold"),
        "Spartan JFO": Face("eye", "rose"),
        "Master Chief": Face("crown", "lime"),
        "Sangheili Mercenary": Face("sword", "plum"),
    },
)

# It has a cost, and no model of the library comes with it.
ENERGY_DAGGER = _weapon("Energy Dagger", None, 2, "Lethal (1)")

SAMPLE = Sample(
    campaign="Club night",
    encounter="Training match",
    lineup=(
        SampleEntry("Spartan MK VII", "a"),
        SampleEntry("Spartan Brawler", "a"),
        SampleEntry("Spartan Deadeye", "a"),
        SampleEntry("Spartan Zvezda", "a"),
        SampleEntry("Spartan MK VII", "b"),
        SampleEntry("Spartan Gungnir", "b"),
        SampleEntry("Spartan HAZOP", "b"),
        SampleEntry("Sangheili Mercenary", "b"),
    ),
)
