"""The GM's card for several combatants at once."""

from collections.abc import Collection
from dataclasses import dataclass

from tracker.controls.draft import Draft
from tracker.controls.parts import Button, Field, request_for
from tracker.engine.command import Command
from tracker.engine.commands.roster import Remove
from tracker.engine.commands.secrets import Hide
from tracker.engine.commands.several import ForEach
from tracker.engine.state import AnyFight
from tracker.queries.waiting import waiting_field
from tracker.rulesets.base.game import Game


@dataclass(frozen=True, kw_only=True)
class Several:
    ids: tuple[str, ...]
    names: tuple[str, ...]
    fields: tuple[Field, ...]


def with_click(draft: Draft, picked: Collection[str]) -> Draft:
    """While several are being selected, a click on a row or a token adds it or takes it away, and does no more."""
    if not draft.several:
        return type(draft)({name: value for name, value in draft.items() if not name.startswith(draft.SELECTED)})
    if "selected" not in picked:
        return draft
    fields, name = dict(draft), draft.SELECTED + draft.selected
    del fields["selected"]
    if not fields.pop(name, None) or "dealing" in picked:
        fields[name] = "on"
    return type(draft)(fields)


def several_card(game: Game, fight: AnyFight, draft: Draft) -> Several:
    chosen = [c for c in fight.combatants if draft.SELECTED + c.id in draft]
    ids = tuple(c.id for c in chosen)

    def buttons(commands: dict[str, Command]) -> tuple[Button, ...]:
        return tuple(
            Button(label=label, request=request_for(ForEach.of(ids, each))) for label, each in commands.items()
        )

    hiding = not all(c.is_marked_hidden for c in chosen)
    others: dict[str, Command] = {"Hide" if hiding else "Reveal": Hide(who="", hidden=hiding), "Remove": Remove(who="")}
    fields = {"Wound": game.presenter.wounds_for_several(), "All of them": others} if ids else {}
    listed = list(game.presenter.controls_for_several(fight, ids) if ids else ())
    listed += [Field(label, buttons(commands)) for label, commands in fields.items() if commands]
    listed.append(waiting_field(game, fight, [c for c in chosen if c.kind != "player"]))
    return Several(
        ids=ids,
        names=tuple(c.called for c in chosen),
        fields=tuple(field for field in listed if field.parts),
    )
