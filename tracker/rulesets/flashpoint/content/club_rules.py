"""The rules page's chapters on what a squad buys, and on events."""

from tracker.rulesets.base.content import Chapter, Clause
from tracker.rulesets.flashpoint.rules.gadgets import GADGETS, Translocate, UseSensor
from tracker.rulesets.flashpoint.rules.orders import ORDERS
from tracker.rulesets.flashpoint.rules.upgrades import UPGRADES

GADGET_CLAUSES = (
    *(
        Clause("one source" if gadget in (UseSensor, Translocate) else "rule", f"{name}: {gadget.__doc__}")
        for name, gadget in GADGETS.items()
    ),
    Clause(
        "ruling", "These five are used in the model’s own activation, and used up. A Thruster is fired before its move."
    ),
    Clause(
        "ruling",
        "A Shroud Screen bars a shot into, out of or through its cube, at any level, by the line between the cubes’ centres. "
        "A lobbed Grenade passes. Without a board, the app knows only who is in the cube, and reminds you of the rest.",
    ),
    Clause("ruling", "A Threat Sensor lets its holder shoot past a Shroud Screen. It does not beat camouflage."),
    Clause("ruling", "A Translocator goes back one move, once any Assault that the move led to has been made."),
)

SPECIAL_ORDERS = Chapter(
    "Special Orders and team upgrades",
    (
        *(Clause("rule", f"{name}, for {card.whom}: {card.effect}") for name, card in ORDERS.items()),
        Clause("rule", "Each takes one Special Order result. Any other order is logged by name."),
        Clause(
            "ruling",
            "A model’s name says whether it is a Spartan or Banished. One whose name says neither can use any order.",
        ),
        Clause(
            "ruling", "A reaction is offered only when its side has the order and the die. Declining is the default."
        ),
        Clause("ruling", "Once a reaction is taken up, the player whose action it answers cannot cancel that action."),
        Clause("ruling", "The model that is assaulted takes the Snap Shot, and may Blaze Away."),
        Clause(
            "ruling",
            "Return to Sender is for an enemy’s One-Use Grenade, and not for a Pinned model. The best at Survive tries. "
            "It picks an enemy’s cube within the grenade’s range, or an empty one. The grenade lands there with no roll, "
            "does not stick, and is not returned again.",
        ),
        Clause("ruling", "Without a board, people judge whether Alliance has its friend near enough."),
        *(Clause("rule", f"{name}: {effect}") for name, effect in UPGRADES.items()),
        Clause("ruling", "The die for a single round is rolled after the others, before the side’s first action."),
    ),
)

SQUADS = Chapter(
    "Squads and points",
    (
        Clause(
            "rule", "A casual squad is four models, and a Legend fills two places. A points game is to 200, or 250."
        ),
        Clause(
            "one source", "150 points is also played. Organised play asks for 3 models at 200 points, and 4 at 250."
        ),
        Clause("rule", "A squad has 1 to 3 Special Orders, at most one of each bought weapon, and two of each item."),
        Clause("rule", "A model has at most two different items and two grenades."),
        Clause("one source", "The costs are from the launch, and have changed since. Check against your cards."),
        Clause(
            "ruling", "A model that is limited to one in a squad is a Legend. A casual squad needs no Special Order."
        ),
        Clause("ruling", "A broken limit is a warning that the opponent sees too. An event can refuse it."),
        Clause("ruling", "At a table in the lobby, sides alternate and the app rolls the roll-off."),
    ),
)

EVENTS = Chapter(
    "Events",
    (
        Clause(
            "ruling",
            "A win is 3 points, a draw 1, and a bye a win. Ties go by opponents’ points, then score difference.",
        ),
        Clause(
            "ruling",
            "Swiss gives nobody a second bye while another has had none. It then pairs as few players twice as that round "
            "allows, and pairs players of like standing.",
        ),
        Clause(
            "ruling",
            "In a round robin everyone meets once. Whoever is left over has a bye the first time, and after that sits out. "
            "Once all have met, anyone who has had fewer byes than another is given the difference.",
        ),
        Clause("ruling", "A late entry starts with no points. Dropping out before a match has begun loses it, 0 to 0."),
    ),
)
