"""Plays at random with whatever a screen offers, so that it keeps up with the games by itself."""

from tracker.engine.commands.conditions import AddEffect
from tracker.engine.commands.doors import UseDoor
from tracker.engine.commands.mapping import Move, Paint
from tracker.engine.state import Tick
from tracker.services import encounters, play
from tracker.services.encounters import Pick
from tracker.services.writing import Rejected


def moves(screen, random):
    """Each thing that the GM could do now, with a weight. Doing one returns any refusal."""
    found = [(0.4, lambda: reinforce(screen, random)), (0.6, lambda: afflict(screen, random))]
    if screen.fight.map:
        found += [(2.5, lambda: tap_map(screen, random)), (0.3, lambda: paint_map(screen, random))]
    if screen.fight.map and screen.fight.map.doors:
        found.append((0.6, lambda: tap_door(screen, random)))
    return found + offered(screen, random)


def offered(screen, random):
    """The same for the controls on any screen."""

    def using(control, **fields):
        return lambda: screen.use(control, **fields)

    found = []
    for markup in (screen.panel, screen.board):
        for option in (each for each in markup.elements if each["tag"] == "option"):
            menu = option.ancestors[0]
            found.append((0.03 if "hx-vals" in menu else 0.1, using(menu, **{menu["name"]: option["value"]})))
        for control in markup.controls:
            values = control.vals
            if "name" in control or "disabled" in control:
                continue
            if "data-sides" in control:
                faces = (random.randint(1, int(control["data-sides"])) for _ in range(int(control["data-count"])))
                found.append((3, using(control, typed=" ".join(map(str, faces)))))
                if "countable" in control["class"]:
                    found.append((1, using(control, successes=str(random.randrange(9)))))
            elif control.get("class") == "amount":
                how = random.choice(["damage", "damage", "half", "heal", "temporary"])
                found.append(
                    (1, using(control, **{"command.amount": random.choice(["1", "3", "d4"]), "command.how": how}))
                )
            elif control.get("class") == "number":
                found.append((8, using(control, chosen=str(random.randrange(9)))))
            elif "many" in values:
                boxes = [e["value"] for e in markup.elements if e.get("type") == "checkbox" and random.random() < 0.3]
                found.append((8, using(control, chosen=boxes)))
            else:
                found.append((_weight(control), using(control)))
    return found


def _weight(control):
    values = control.vals
    if "do" not in values:
        # Each row has two such controls, and they must not crowd out the rest.
        if values.keys() & {"pick.looking", "pick.target"}:
            return 0.12
        return 6 if values.get("pick.sheet") == "open" else 0.25
    if "chosen" in values:
        return 8
    if control.get("id") == "forward":
        return 5
    if '"next-round"' in values.get("command", ""):
        # It would leave few turns to be played.
        return 0.02
    if "roll" in values:
        return 3
    return 0.8 if "data-key" in control else 0.06


def reinforce(screen, random):
    encounter = screen.encounter
    template = random.choice(list(encounter.campaign.characters.filter(kind="template")))
    pick = Pick(template, random.choice("ab"), random.randint(1, 2), hidden=random.random() < 0.3)
    try:
        encounters.add_combatants(
            encounter, [pick], encounters.new_id(), roll_initiative=random.random() < 0.7, grouped=random.random() < 0.5
        )
    except Rejected as rejection:
        return str(rejection)
    return screen.exchange()


def afflict(screen, random):
    ids = [combatant.id for combatant in screen.fight.combatants] or ["nobody"]
    until = random.choice(["removed", "rounds", "turn-start", "turn-end", "next-turn-end"])
    tick = Tick(edge=random.choice(["start", "end"]), heals=random.random() < 0.3, formula="d2")
    effect = {"tick": tick, "value": random.randint(-2, 2), "rolls": random.choice(["own", "against"]), "until": until}
    command = AddEffect(
        who=random.choice(ids), anchor=random.choice(ids), id=encounters.new_id(), name="Hexed", **effect
    )
    try:
        play.run(screen.encounter, command, command.id)
    except Rejected as rejection:
        return str(rejection)
    return screen.exchange()


def tap_map(screen, random):
    mover = screen.fight.find(screen.panel.by_id("map-overlay")["data-mover"])
    column, row = (mover and mover.at) or (3, 3)
    to = (column + random.randint(-3, 3), row + random.randint(-2, 2))
    return screen.attempt(Move(actor=mover.id if mover else "nobody", to=to))


def tap_door(screen, random):
    door = random.choice(screen.fight.map.doors)
    return screen.attempt(UseDoor(line=door.line, open=door.state != "open"))


def paint_map(screen, random):
    spaces = [(random.randrange(8), random.randrange(8)) for _ in range(3)]
    return screen.attempt(Paint(spaces=spaces, terrain=random.choice(".#c")))


def play_one(screen, random):
    weights, actions = zip(*moves(screen, random), strict=True)
    return random.choices(actions, weights)[0]()
