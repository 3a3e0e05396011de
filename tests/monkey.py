"""Plays at random with whatever a screen offers, so that it keeps up with the games by itself."""

import json

from tracker.services import encounters
from tracker.services.encounters import Pick
from tracker.services.writing import Rejected


def moves(screen, random):
    """Each thing that could be done now, with a weight. Doing one returns any refusal."""

    def send(element, attribute, reply=None):
        return lambda: screen.exchange({**json.loads(element[attribute]), "reply": reply})

    found, menu = [(0.4, lambda: reinforce(screen, random))], None
    for element in screen.panel.elements + screen.board.elements:
        prompt = element.get("data-prompt") or ""
        if element["tag"] == "select":
            menu = element.get("data-field")
        if element["tag"] == "option" and menu:
            found.append((0.1, lambda patch={menu: element["value"]}: screen.pick(**patch)))
        elif "data-draft" in element:
            found.append((0.25, lambda patch=element["data-draft"]: screen.pick(**json.loads(patch))))
        elif "data-entry" in element:
            faces = "".join(
                str(random.randint(1, int(element["data-sides"]))) for _ in range(int(element["data-count"]))
            )
            found.append((3, send(element, "data-entry", {"prompt": prompt, "typed": faces})))
            if "countable" in element["class"]:
                found.append(
                    (1, send(element, "data-entry", {"prompt": prompt, "successes": str(random.randrange(9))}))
                )
        elif "data-chosen" in element:
            boxes = [e["value"] for e in screen.panel.elements if e.get("type") == "checkbox" and random.random() < 0.3]
            chosen = [element["data-chosen"]] if element["data-chosen"] else boxes
            found.append((8, send(element, "data-order", {"prompt": prompt, "chosen": chosen})))
        elif "data-roll" in element:
            found.append((3, send(element, "data-order", {"prompt": prompt, "roll": element["data-roll"]})))
        elif "data-order" in element:
            weight = 5 if element.get("id") == "forward" else 0.8 if "data-key" in element else 0.06
            found.append((weight, send(element, "data-order")))
    return found


def reinforce(screen, random):
    encounter = screen.encounter
    template = random.choice(list(encounter.campaign.characters.filter(kind="template")))
    pick = Pick(template, random.choice("ab"), random.randint(1, 2), hidden=random.random() < 0.3)
    try:
        encounters.add_combatants(encounter, [pick], encounters.new_id(), roll_initiative=random.random() < 0.7)
    except Rejected as rejection:
        return str(rejection)
    return screen.exchange()


def play_one(screen, random):
    weights, actions = zip(*moves(screen, random), strict=True)
    return random.choices(actions, weights)[0]()
