"""Costs and limits at the game's launch, from the same source as the library. They have changed since."""

from tracker.rulesets.base.squads import Extra
from tracker.rulesets.flashpoint.rules.orders import REINFORCEMENTS, RETURN_TO_SENDER, SNAP_SHOT
from tracker.rulesets.flashpoint.rules.state import ALLIANCE, ONE_MAN_ARMY
from tracker.rulesets.flashpoint.rules.upgrades import EVERY_ROUND, EXTRA_D8, ONE_ROUND, RECON

# With each weapon that it can come with.
MODEL_POINTS = {
    "Master Chief": {"Energy Sword": 88},
    "Sangheili Mercenary": {"Energy Sword": 49, "Needler": 44, "Plasma Rifle": 45, "Pulse Carbine": 44},
    "Spartan Brawler": {"CQS48 Bulldog": 39, "Needler": 39},
    "Spartan CQB": {"Energy Sword": 51, "Gravity Hammer": 50},
    "Spartan Deadeye": {"M392 DMR": 46, "Stalker Rifle": 45},
    "Spartan Gungnir": {"M319 Grenade Launcher": 42, "Plasma Launcher": 43},
    "Spartan HAZOP": {"M45 Shotgun": 35, "Spike Rifle": 36},
    "Spartan JFO": {"Concussion Rifle": 45, "H-165 Target Locator": 45},
    "Spartan MK VII": {"MA40 Assault Rifle": 40, "Pulse Carbine": 41},
    "Spartan Zvezda": {"Cindershot": 40, "VK78 Commando": 41},
}
LEGENDS = ("Master Chief",)
WEAPON_POINTS = {
    "BR75 Battle Rifle": 11,
    "CQS48 Bulldog": 6,
    "Cindershot": 6,
    "Concussion Rifle": 7,
    "Covenant Carbine": 11,
    "Energy Dagger": 2,
    "Energy Sword": 14,
    "Focus Rifle": 11,
    "Fragmentation Grenade": 3,
    "Fuel Rod Gun": 10,
    "Gravity Hammer": 13,
    "H-165 Target Locator": 7,
    "Heatwave": 5,
    "M11 Combat Knife": 4,
    "M319 Grenade Launcher": 7,
    "M392 DMR": 8,
    "M41 SPNKr": 11,
    "M45 Shotgun": 8,
    "M6 Spartan Laser": 16,
    "M6G Magnum": 6,
    "MA40 Assault Rifle": 5,
    "MLRS-2 Hydra": 7,
    "Needle Rifle": 9,
    "Needler": 6,
    "Plasma Grenade": 6,
    "Plasma Launcher": 8,
    "Plasma Repeater": 7,
    "Plasma Rifle": 7,
    "Pulse Carbine": 6,
    "S7 Sniper Rifle": 10,
    "Shock Rifle": 10,
    "Spike Rifle": 9,
    "Stalker Rifle": 7,
    "VK78 Commando": 7,
}
# Every model may buy one, where a squad has only one of any other weapon.
KNIFE = "M11 Combat Knife"
_ITEM_POINTS = {
    "Active Camouflage": 3,
    "Drop Wall": 5,
    "Explosive Ammo": 4,
    "Grappleshot": 3,
    "Hardlight Shield": 7,
    "Health Pack": 3,
    "Overshield": 3,
    "Quantum Translocator": 3,
    "Shroud Screen": 4,
    "Threat Sensor": 3,
    "Thruster": 4,
}

LAUNCH_EXTRAS = (
    *(Extra(kind="item", name=name, points=points, most=2) for name, points in _ITEM_POINTS.items()),
    Extra(kind="order", name=ALLIANCE, points=3, most=1),
    Extra(kind="order", name=ONE_MAN_ARMY, points=6, most=1),
    Extra(kind="order", name=REINFORCEMENTS, points=5, most=1),
    Extra(kind="order", name=RETURN_TO_SENDER, points=5, most=1),
    Extra(kind="order", name=SNAP_SHOT, points=2),
    Extra(kind="upgrade", name=EVERY_ROUND, points=10, most=1),
    Extra(kind="upgrade", name=ONE_ROUND, points=2, most=1),
    Extra(kind="upgrade", name=EXTRA_D8, points=1, most=1),
    Extra(kind="upgrade", name=RECON, points=3, most=1),
)
