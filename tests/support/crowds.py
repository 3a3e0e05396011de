"""The most crowded fights that a screen has to hold. `python -m tests.support.crowds` adds them to a data folder."""

import json
from itertools import cycle

import django

# Each game at its fullest, and each smaller size in one of them.
CROWDS = (("beyond", 4), ("flashpoint", 20), ("beyond", 60), ("flashpoint", 60))
# In the fights of this size, the GM approves what players do.
RIFLES = {"beyond": "Gauss carbine", "flashpoint": "MA40 Assault Rifle"}
APPROVING = 20


def long(start):
    return f"{start} of the Wandering Wolfeschlegelsteinhausenbergerdorff Warmongers, Who Wore Mufflers"[:80].strip()


def crowd(game, size):
    """Four sides, 80-character names, conditions, a group, a reserve and a map. The first side's first has the turn."""
    from tests.support.screens import make_character
    from tracker.engine.commands.conditions import AddEffect
    from tracker.engine.commands.flow import Begin, Start
    from tracker.engine.commands.mapping import Move, SetMap
    from tracker.engine.commands.ordering import SetInitiative
    from tracker.engine.commands.roster import SetSides
    from tracker.models import WeaponProfile
    from tracker.models.records import new_id
    from tracker.services import campaigns, encounters, install, play, roster
    from tracker.services.encounters import Pick
    from tracker.services.requests import Reply

    def run(command):
        play.run(encounter, command, new_id(), Reply(roll="rest"))
        encounter.refresh_from_db()
        return encounter.read_fight()

    # The same fight each time, in which the first side holds two “+1 Die” and the second a “Special Order”.
    faces = {6: cycle((2, 2, 6, 4)), 8: cycle((8, 1, 2, 3))}
    play.roll_die = lambda sides: next(faces[sides])
    campaign = campaigns.create_campaign(install.laptop_gm(), long("Campaign"), game, with_library=True)
    campaign.foes_hide_numbers = False
    campaign.players_may = "propose" if size == APPROVING else "act"
    campaign.save()
    stats = next(each.stats for each in game.library.weapons if each.name == RIFLES[game.rules.key])
    roster.save_weapon(WeaponProfile(campaign=campaign), name=long("Rifle"), profile="", stats=stats, notes="")
    sheet = dict(game.library.characters[0].sheet)
    hero = make_character(campaign, long("Hero"), "player", [long("Rifle")], **sheet)
    foe = make_character(campaign, long("Minion"), "template", [long("Rifle")], **sheet)
    encounter = encounters.create_encounter(campaign, long("Battle"))
    run(SetSides(names=[long(name) for name in ("Amber", "Bronze", "Copper", "Dun")]))
    each = size // 4
    picks = [
        Pick(hero, "a"),
        *([Pick(foe, "a", each - 1)] if each > 1 else []),
        Pick(foe, "b", each),
        Pick(foe, "c", each),
    ]
    encounters.add_combatants(encounter, picks, new_id())
    encounters.add_combatants(encounter, [Pick(foe, "d", each)], new_id(), grouped=True)
    encounters.add_combatants(encounter, [Pick(foe, "b", 2)], new_id(), due=1)
    fight = run(SetMap(map=game.blank_map))
    first = fight.combatants[0]
    for position, combatant in enumerate(fight.combatants):
        run(Move(actor=combatant.id, to=(position % 8, position // 8), place=True))
    for combatant in fight.combatants[:4]:
        run(
            AddEffect(
                who=combatant.id,
                id=new_id(),
                name=long("Curse"),
                value=-1,
                until="turn-end",
                anchor=fight.combatants[-1].id,
            )
        )
    if game.rules.order(fight).rolled:
        run(SetInitiative(who=first.id, total=30))
    fight = run(Begin())
    fight = run(Start()) if fight.phase == "initiative" else fight
    if fight.current != first.id:
        run(game.rules.activation(fight, first.id))
    return f"/encounters/{encounter.pk}/"


if __name__ == "__main__":
    django.setup()
    from tracker.rulesets import GAMES
    from tracker.services import install

    install.migrate()
    print(json.dumps({f"{key} {size}": crowd(GAMES[key], size) for key, size in CROWDS}))
