"""Rules to start a campaign from, each with a few characters of our own."""

from typing import Any

from tracker.engine.faces import Face
from tracker.engine.state import Kind
from tracker.rulesets.base.content import Library, Sample, SampleEntry, StartingPoint, StockCharacter, StockWeapon
from tracker.rulesets.custom.content.parsing import read_against, read_hit_points
from tracker.rulesets.custom.rules.settings import Against, Meter, SavedCondition, Settings, Stat, key_for
from tracker.rulesets.custom.rules.sheets import Sheet, WeaponStats
from tracker.rulesets.custom.rules.written import stored, stored_prose

FACES = {
    "Brannoc": Face("sword", "sky"),
    "Ilse": Face("feather", "mint"),
    "Wren": Face("star", "violet"),
    "Odo": Face("hammer", "gold"),
    "Marsh bandit": Face("skull", "orange"),
    "Grey wolf": Face("dog", "steel"),
    "Bridge ogre": Face("axe", "rose"),
    "Barrow shade": Face("ghost", "plum"),
    "Captain Sayo": Face("crown", "sky"),
    "Dunmore": Face("shield", "mint"),
    "Pell": Face("wrench", "gold"),
    "Dock tough": Face("skull", "orange"),
    "Company guard": Face("crosshair", "steel"),
    "Dr Ashby": Face("stethoscope", "mint"),
    "Miss Quill": Face("feather", "violet"),
    "Sergeant Tace": Face("shield", "sky"),
    "Lantern bearer": Face("flame", "orange"),
    "Thing in the well": Face("eye", "plum"),
}


def _stats(*names: str, **usual: int) -> tuple[Stat, ...]:
    keys = [key_for(name, ()) for name in names]
    return tuple(Stat(key=key, name=name, usual=usual.get(key, 0)) for key, name in zip(keys, names, strict=True))


def _written(stats: tuple[Stat, ...], text: str) -> str:
    return stored(text, {stat.name: stat.key for stat in stats})


def _weapon(rules: Settings, name: str, attack: str, damage: str, reach: int, against: str = "") -> StockWeapon:
    formulas = _written(rules.stats, attack), _written(rules.stats, damage)
    stats = WeaponStats(attack=formulas[0], damage=formulas[1], range=reach, against=read_against(against, rules))
    return StockWeapon(name=name, stats=stats)


def _character(
    rules: Settings,
    name: str,
    kind: Kind,
    points: str,
    values: tuple[int, ...],
    *weapons: str,
    block: str = "",
    **more: Any,
) -> StockCharacter:
    hit_points, hit_dice = read_hit_points(points, rules)
    stats = {stat.key: value for stat, value in zip(rules.stats, values, strict=True)}
    block = stored_prose(block, rules.keys_by_name)
    sheet = Sheet(stats=stats, hit_points=hit_points, hit_dice=hit_dice, block=block, **more)
    return StockCharacter(name=name, kind=kind, sheet=sheet, weapons=weapons)


def _d20() -> StartingPoint:
    stats = _stats("Armour Class", "Initiative", "Might", "Agility", "Wits", "Training", armourclass=10)
    rules = Settings(
        stats=stats,
        initiative=_written(stats, "d20 + Initiative"),
        against=Against(whose="target", stat="armourclass"),
        critical=20,
        check_number=12,
        conditions=(
            SavedCondition(name="Inspired", note="Adds 2 to its attacks and checks.", modifier=2),
            SavedCondition(name="Shaken", note="Takes 2 off its attacks and checks.", modifier=-2),
            SavedCondition(name="Behind cover", note="Attacks on it take 2 off.", modifier=-2, rolls="against"),
            SavedCondition(name="Burning", note="Takes d6 as its turn starts.", each_turn="deals-start", formula="d6"),
            SavedCondition(name="Mending", note="Heals d4 as its turn ends.", each_turn="heals-end", formula="d4"),
        ),
        move=6,
        space="5 ft",
    )
    weapons = (
        _weapon(rules, "Longsword", "d20 + Might + Training", "d8 + Might", 1),
        _weapon(rules, "Mace", "d20 + Might + Training", "d6 + Might", 1),
        _weapon(rules, "Knife", "d20 + Agility + Training", "d4 + Agility", 1),
        _weapon(rules, "Hunting bow", "d20 + Agility + Training", "d8 + Agility", 20),
        _weapon(rules, "Ember bolt", "d20 + Wits + Training", "2d6", 12),
        _weapon(rules, "Fence post", "d20 + Might + Training", "2d8 + Might", 2),
    )
    ogre = (
        "*Large, slow, and owed a toll.*\n\n"
        "**Sweep.** Everyone next to it takes 2d6 + Might, or half if they dodge.\n\n"
        "**Hurl a cart.** Once in a fight: d20 + Might to hit, for 3d10."
    )
    heroes = (
        _character(
            rules,
            "Brannoc",
            "player",
            "31",
            (17, 1, 3, 1, 0, 2),
            "Longsword",
            block="**Second breath.** Once a day, heal d10 + 3.",
        ),
        _character(
            rules,
            "Ilse",
            "player",
            "24",
            (15, 3, 0, 3, 1, 2),
            "Hunting bow",
            "Knife",
            block="**Ambush.** Add 2d6 to a hit on the unwary.",
        ),
        _character(
            rules,
            "Wren",
            "player",
            "18",
            (12, 2, -1, 2, 3, 2),
            "Ember bolt",
            "Knife",
            block="**Firefall.** 4d6 to all in a small circle.",
        ),
        _character(
            rules,
            "Odo",
            "player",
            "27",
            (16, 0, 2, 0, 3, 2),
            "Mace",
            block="**Field prayer.** A friend heals d8 + Wits.",
        ),
    )
    foes = (
        _character(rules, "Marsh bandit", "template", "11 (2d8+2)", (12, 1, 1, 1, 0, 2), "Mace", "Hunting bow"),
        _character(
            rules,
            "Grey wolf",
            "template",
            "13 (3d6+3)",
            (13, 2, 1, 2, -1, 2),
            attack="d20 + 4",
            damage="2d4 + 1",
            range=1,
        ),
        _character(rules, "Bridge ogre", "template", "59 (7d10+21)", (11, -1, 4, -1, -2, 2), "Fence post", block=ogre),
        _character(
            rules, "Barrow shade", "template", "22 (5d8)", (14, 3, 0, 3, 1, 2), attack="d20 + 5", damage="3d4", range=1
        ),
    )
    library = Library(summary="a few heroes, foes and weapons", weapons=weapons, characters=foes + heroes, faces=FACES)
    return StartingPoint(key="d20", title="d20 and hit points", settings=rules, library=library)


def _two_d6() -> StartingPoint:
    stats = _stats("Brawling", "Shooting", "Reflexes", "Nerve", "Armour")
    rules = Settings(
        stats=stats,
        initiative=_written(stats, "2d6 + Reflexes"),
        meters=(Meter(key="ammunition", name="Ammunition", most=6),),
        against=Against(number=8),
        armour="armour",
        check_dice="2d6",
        check_number=8,
        conditions=(
            SavedCondition(name="Aiming", note="Adds 1 to its attacks.", modifier=1),
            SavedCondition(name="In cover", note="Attacks on it take 2 off.", modifier=-2, rolls="against"),
            SavedCondition(name="Bleeding", note="Takes 1 as its turn ends.", each_turn="deals-end", formula="1"),
        ),
        move=4,
        space="1.5 m",
    )
    weapons = (
        _weapon(rules, "Cutlass", "2d6 + Brawling", "2d6 + Brawling", 1),
        _weapon(rules, "Heavy spanner", "2d6 + Brawling", "d6 + 3", 1),
        _weapon(rules, "Sidearm", "2d6 + Shooting", "2d6 + 1", 8),
        _weapon(rules, "Carbine", "2d6 + Shooting", "3d6", 30),
    )
    characters = (
        _character(rules, "Captain Sayo", "player", "21", (1, 2, 1, 2, 3), "Sidearm", "Cutlass"),
        _character(rules, "Dunmore", "player", "26", (2, 2, 0, 1, 5), "Carbine", "Cutlass"),
        _character(rules, "Pell", "player", "19", (1, 1, 2, 0, 2), "Sidearm", "Heavy spanner"),
        _character(rules, "Dock tough", "template", "14 (4d6)", (1, 0, 0, 0, 1), "Heavy spanner", "Sidearm"),
        _character(rules, "Company guard", "template", "17 (4d6+3)", (1, 1, 1, 1, 4), "Carbine"),
    )
    library = Library(summary="", weapons=weapons, characters=characters)
    return StartingPoint(key="2d6", title="2d6 against 8, with armour", settings=rules, library=library)


def _percentile() -> StartingPoint:
    stats = _stats("Fighting", "Shooting", "Speed", "Notice", "Armour", fighting=25, shooting=20, speed=50, notice=25)
    rules = Settings(
        stats=stats,
        initiative=_written(stats, "Speed"),
        meters=(Meter(key="stress", name="Stress", most=10, starts_full=False, lasts=True),),
        under=True,
        against=Against(whose="attacker", stat="fighting"),
        critical=5,
        critical_is_low=True,
        armour="armour",
        check_dice="d%",
        check_number=50,
        conditions=(
            SavedCondition(name="Terrified", note="Its rolls are 20 harder.", modifier=-20),
            SavedCondition(name="Off guard", note="Attacks on it are 20 easier.", modifier=20, rolls="against"),
        ),
        move=5,
        space="2 m",
    )
    weapons = (
        _weapon(rules, "Walking stick", "d%", "d6", 1),
        _weapon(rules, "Billhook", "d%", "d8 + 1", 1),
        _weapon(rules, "Service revolver", "d%", "d10", 10, "Shooting"),
    )
    characters = (
        _character(rules, "Dr Ashby", "player", "11", (40, 30, 50, 70, 0), "Walking stick"),
        _character(rules, "Miss Quill", "player", "10", (30, 50, 70, 60, 0), "Service revolver", "Walking stick"),
        _character(rules, "Sergeant Tace", "player", "14", (60, 55, 55, 40, 1), "Service revolver", "Billhook"),
        _character(rules, "Lantern bearer", "template", "9 (2d6+2)", (40, 20, 45, 30, 0), "Billhook"),
        _character(
            rules, "Thing in the well", "template", "28 (8d6)", (55, 0, 35, 50, 2), attack="d100", damage="2d6", range=2
        ),
    )
    library = Library(summary="", weapons=weapons, characters=characters)
    return StartingPoint(key="percentile", title="Percentile, roll under", settings=rules, library=library)


PLAIN = StartingPoint(key="plain", title="Nothing but hit points", settings=Settings(), library=Library(summary=""))
STARTING_POINTS = (_d20(), _two_d6(), _percentile(), PLAIN)

SAMPLE = Sample(
    campaign="The Marsh Road",
    encounter="The toll bridge",
    lineup=(
        SampleEntry("Brannoc", "a", initiatives=(19,)),
        SampleEntry("Ilse", "a", initiatives=(17,)),
        SampleEntry("Wren", "a", initiatives=(12,)),
        SampleEntry("Odo", "a", initiatives=(8,)),
        SampleEntry("Bridge ogre", "b", initiatives=(6,)),
        SampleEntry("Marsh bandit", "b", copies=2, initiatives=(15, 10)),
        SampleEntry("Grey wolf", "b", initiatives=(14,)),
    ),
)
