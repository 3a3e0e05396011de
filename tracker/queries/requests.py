"""Players' requests, as the GM needs to see them to decide."""

import json
from dataclasses import dataclass, replace

from tracker.analysis.previews import Preview, as_if_done, preview
from tracker.controls.parts import Button
from tracker.engine.command import Command
from tracker.engine.commands.flow import NextTurn
from tracker.engine.state import AnyFight
from tracker.models import Encounter, Proposal
from tracker.queries.notices import sentence
from tracker.queries.table import Table
from tracker.rulesets.base.game import Game


@dataclass(frozen=True, kw_only=True)
class Asked:
    key: int
    who: str
    label: str
    preview: Preview
    buttons: tuple[Button, ...]


def requests_at(table: Table, encounter: Encounter) -> tuple[Asked, ...]:
    """Each is shown as it would be once its seat's earlier ones were done."""
    game, asked = encounter.campaign.game, list[Asked]()
    queues: dict[int, list[Proposal]] = {}
    for proposal in table.proposals(encounter):
        if proposal.is_queued:
            queues.setdefault(proposal.seat_id, []).append(proposal)
    for seat_id, queue in queues.items():
        fight, unapproved = encounter.read_fight(), 0
        for proposal in queue:
            is_approved = proposal.status == Proposal.Status.APPROVED
            unapproved += not is_approved
            words = {0: "", 1: "Approve", 2: "Approve both"}.get(unapproved, f"Approve all {unapproved}")
            who = table.seats[seat_id].name or "A player"
            asked.append(
                Asked(
                    key=proposal.pk,
                    who="Approved, and next in line" if is_approved else f"{who} asks",
                    label=sentence(proposal.label),
                    preview=_preview(game, fight, proposal.command, is_first=proposal is queue[0]),
                    buttons=tuple(
                        Button(label=label, request=json.dumps({"do": do, "action": str(proposal.pk)}))
                        for do, label in (("decline", "Decline"), ("approve", words))
                        if label
                    ),
                )
            )
            fight = as_if_done(game.rules, fight, [proposal.command])
    return tuple(asked)


def _preview(game: Game, fight: AnyFight, command: Command, *, is_first: bool) -> Preview:
    if isinstance(command, NextTurn) and not (is_first or command.anyway):
        # Whether it can be done depends on how those ahead of it come out.
        return Preview()
    seen = preview(game.rules, fight, command)
    if (usual := command.without_waivers()) != command:
        unwaived = preview(game.rules, fight, usual)
        lost = (
            [unwaived.refusal] if unwaived.refusal else [each for each in unwaived.details if each not in seen.details]
        )
        seen = replace(seen, waived=" · ".join(lost).rstrip("."))
    if isinstance(command, NextTurn) and not seen.refusal:
        # That of someone hidden does not hold the turn up, since a refusal would give them away.
        lost = [f"This would be lost: {words.rstrip('.')}" for _, words in game.presenter.free_actions(fight)]
        seen = replace(seen, details=(*seen.details, *lost))
    if not (seen.is_attack or isinstance(command, NextTurn)):
        before, after = (game.presenter.free_actions(f) for f in (fight, as_if_done(game.rules, fight, [command])))
        owed = {combatant.id for combatant, _ in before}
        drawn = (words.rstrip(".") for combatant, words in after if combatant.id not in owed)
        seen = replace(seen, details=(*seen.details, *drawn))
    if seen.odds or not (seen.is_attack and game.can_amend):
        return seen
    # The log gives no odds for an attack on several at once, and its composer does.
    return replace(seen, odds=game.presenter.revise(fight, command, {}).odds)
