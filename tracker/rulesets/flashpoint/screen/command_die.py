"""What can be done with one Command Die."""

from tracker.controls.actions import Composer
from tracker.controls.draft import drafting
from tracker.controls.parts import Box, Button, Field, Part, request_for
from tracker.engine.story import Span, count
from tracker.rulesets.flashpoint.rules import command_dice as dice
from tracker.rulesets.flashpoint.rules.state import Match
from tracker.rulesets.flashpoint.screen.draft import FlashpointDraft
from tracker.rulesets.flashpoint.screen.extras import order_buttons

DIE_USES = {
    "+1 Model": "A second model straight after this one or, at the round’s end, the start of the next round.",
    "+1 Die": "Spend it from the chips of a shot or an Assault, before the roll.",
    "Advance": "A free move of 1 cube. Its button appears in one of this side’s activations.",
    "Shoot": "A free Shoot. Spend it from the chips of a shot.",
    "Assault": "A free Assault in the model’s own cube. Spend it from the chips of an Assault.",
    "Special Order": "A reaction is offered when its moment comes. Any other order is logged by name, for the table to apply.",
}


def compose_die(fight: Match, draft: FlashpointDraft) -> Composer | None:
    """Everything that can be done with one Command Die, apart from what is done within an attack."""
    side = draft.side
    team = fight.team(side)
    position = draft.die_position(len(team.dice))
    if position is None:
        return None
    die = team.dice[position]

    def button(label: str, command: dice.SideCommand) -> Button:
        return Button(label=label, request=request_for(command), why_not=command.objection(fight))

    parts: list[Part] = [
        Span(f"{fight.side_name(side)}: {'Extra d8, spent as a ' if die.bought else ''}{die.face}", "strong")
    ]
    if die.face == "+1 Model" and not die.spent:
        parts += [
            button("Activate a second model", dice.SecondModel(side=side)),
            button("Go first next round", dice.GoFirst(side=side)),
        ]
    if die.face == "Special Order" and not die.spent:
        parts += order_buttons(fight, side)
    if dice.tactics(fight, side) and not (die.spent or die.bought):
        parts.append(
            button(f"Re-roll ({count(team.rerolls, 're-roll')} left)", dice.RerollDie(side=side, position=position))
        )
        parts.append(
            button(
                "Do not keep" if die.keep else "Keep for next round",
                dice.KeepDie(side=side, position=position, keep=not die.keep),
            )
        )
    parts.append(
        button(
            "Mark unspent" if die.spent else "Mark spent",
            dice.MarkDie(side=side, position=position, spent=not die.spent),
        )
    )
    ordering = die.face == "Special Order" and not die.spent
    name = Field("Order", (Box(label="The order’s name", field="order", value=draft.order),))
    return Composer(
        fields=(
            Field("Die", (*parts, Button(label="Close", draft=drafting(action="")))),
            *([name] if ordering else []),
        ),
        summary=(Span(DIE_USES[die.face], "muted"),),
        command=dice.SpecialOrder(side=side, name=draft.order) if ordering else None,
        verb="Give the order",
    )
