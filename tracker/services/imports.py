"""Importing a roster: a preview, and then all of it or none."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import compress
from typing import Literal

from tracker.engine import limits
from tracker.engine.documents import Json
from tracker.engine.story import count
from tracker.importers.files import File
from tracker.importers.roster import Roster, changes, character_cells, library_of, read_roster, weapon_cells
from tracker.importers.text import Decoder
from tracker.models import Campaign, Character
from tracker.models.lines import roster_of
from tracker.models.records import new_id
from tracker.rulesets.base.columns import BadFile
from tracker.rulesets.base.game import Game
from tracker.rulesets.base.squads import EXTRA_NAMES, Extra
from tracker.services import costs, squad_imports
from tracker.services.roster_batch import RosterBatch, state_of
from tracker.services.scratch import scratch
from tracker.services.writing import Rejected, reading, writing

UPLOADS = "uploads"
KEPT_SECONDS = 24 * 60 * 60
TRIES = 3


@dataclass(frozen=True)
class Change:
    noun: str
    name: str
    verb: Literal["add", "update", "same"]
    detail: str


@dataclass(frozen=True)
class Preview:
    roster: Roster
    changes: list[Change]

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self.changes).encode()).hexdigest()[:16]

    def counted(self, verb: str) -> int:
        return sum(change.verb == verb for change in self.changes)

    @property
    def summary(self) -> str:
        return f"{self.counted('add')} to add, {self.counted('update')} to update, {self.counted('same')} unchanged"


def preview(files: Sequence[File], game: Game, campaign: Campaign | None, decoder: Decoder | None = None) -> Preview:
    """With no campaign, weapons are matched against the starter library."""
    with reading() if campaign else nullcontext():
        plan = _planned(files, game, campaign, decoder)
        if campaign:
            # For its refusals.
            _batch(plan, campaign)
    return plan


def _planned(files: Sequence[File], game: Game, campaign: Campaign | None, decoder: Decoder | None) -> Preview:
    rulings = campaign.read_settings() if campaign else game.starting_point().settings
    held = (
        roster_of(campaign)
        if campaign
        else Roster(weapons=library_of(game).weapons, extras=game.squads.extras if game.squads else ())
    )
    try:
        read = read_roster(files, game, rulings, held, decoder)
    except BadFile as error:
        raise Rejected(str(error)) from error
    added = sum(character.pk is None for character in read.characters)
    if campaign and campaign.characters.count() + added > limits.CHARACTERS:
        raise Rejected(f"A campaign holds at most {limits.CHARACTERS:,} characters, and this would add {added:,}.")

    characters, weapons, found = {c.pk: c for c in held.characters}, {w.pk: w for w in held.weapons}, []
    for c in read.characters:
        before = characters[c.pk] if c.pk else None
        # The order of its weapons is not kept, and so is no change.
        same_gear = replace(c, weapons=before.weapons) if before and set(before.weapons) == set(c.weapons) else c
        old, new = (character_cells(game, rulings, line) if line else None for line in (before, same_gear))
        state = game.presenter.describe_condition(c.condition)
        words = [game.presenter.describe_sheet(c.sheet, rulings), ", ".join(c.weapons), state.text if state else ""]
        found.append(_change(str(Character.Kind(c.kind).label), c.name, old, new, " · ".join(filter(None, words))))
    for w in read.weapons:
        old, new = (weapon_cells(game, rulings, line) if line else None for line in (weapons.get(w.pk or 0), w))
        title = f"{w.name} ({w.profile})" if w.profile else w.name
        found.append(_change("Weapon", title, old, new, game.presenter.describe_imported_weapon(w.stats, rulings)))
    found += _extras_changed(held.extras, read.extras)
    read = _with_room_for_squads(read, game, campaign)
    return Preview(replace(read, warnings=[*held.warnings, *read.warnings]), found)


def _extras_changed(held: Sequence[Extra], read: Sequence[Extra]) -> Iterator[Change]:
    # For its refusal.
    costs.merged_extras(held, read)
    before = {(each.kind, each.name): each.model_dump() for each in held}
    for each in read:
        words = count(each.points, "point") + (f" · at most {each.most}" if each.most else "")
        yield _change(EXTRA_NAMES[each.kind], each.name, before.get((each.kind, each.name)), each.model_dump(), words)


def _with_room_for_squads(read: Roster, game: Game, campaign: Campaign | None) -> Roster:
    """Says what becomes of each roster. Its models are imported even if it cannot be a squad."""
    names = set(campaign.squads.filter(player=None).values_list("name", flat=True)) if campaign else set()
    kept, notes = [], list(read.notes)
    points = game.squads.cost_fields[0] if game.squads else ""
    unpriced = {each.name for each in read.characters if getattr(each.sheet, points, None) is None}
    for squad in read.squads:
        if secret := next((each.names[0] for each in squad.members if each.names[0] in unpriced), None):
            notes.append(
                f"“{squad.name}” does not become a squad, which phones could read, since “{secret}” has no cost."
            )
            continue
        if len(squad.members) > limits.SQUAD_MODELS or len(names | {squad.name}) > limits.SQUADS:
            most = f"the club holds {limits.SQUADS}, of {limits.SQUAD_MODELS} models at most"
            notes.append(f"“{squad.name}” does not become a squad, since {most}.")
            continue
        verb = "replaces" if squad.name in names else "becomes"
        notes.append(f"The roster {verb} the club’s squad “{squad.name}”, which phones in the lobby can read.")
        names.add(squad.name)
        kept.append(squad)
    return replace(read, squads=kept, notes=notes)


def _change(noun: str, name: str, before: Json | None, after: Json | None, description: str) -> Change:
    if before is None or after is None:
        return Change(noun, name, "add", description)
    differences = changes(before, after)
    return Change(noun, name, "update" if differences else "same", "; ".join(differences) or description)


def apply(
    files: Sequence[File], campaign: Campaign, fingerprint: str | None = None, decoder: Decoder | None = None
) -> Preview:
    """With a fingerprint, only if it would still do what that preview said.

    The files are read before the lock is taken, and read again if the roster has changed meanwhile.
    """
    decoder = decoder or Decoder()
    for _ in range(TRIES):
        decoder.legacy.clear()
        with reading():
            campaign.refresh_from_db()
            state, plan = state_of(campaign), _planned(files, campaign.game, campaign, decoder)
            if fingerprint not in (None, plan.fingerprint):
                raise Rejected("The campaign has changed since that preview. Check this one, and press Import again.")
            batch = _batch(plan, campaign)
        with writing(campaign.pk):
            if state_of(campaign) == state:
                batch.write()
                if plan.roster.extras:
                    costs.set_extras(campaign, plan.roster.extras)
                squad_imports.keep_for_the_club(campaign, plan.roster.squads)
                return plan
    raise Rejected("The campaign’s characters or weapons kept changing while the files were read. Try again.")


def _batch(plan: Preview, campaign: Campaign) -> RosterBatch:
    differs = [change.verb != "same" for change in plan.changes]
    weapons = compress(plan.roster.weapons, differs[len(plan.roster.characters) :])
    return RosterBatch(campaign, weapons, compress(plan.roster.characters, differs))


def set_aside(campaign: Campaign, files: Sequence[File]) -> str:
    """Keeps uploads between the preview and the import. Returns their ticket."""
    uploads, ticket = scratch(UPLOADS), new_id()
    uploads.forget(KEPT_SECONDS)
    for number, (name, content) in enumerate(files):
        uploads.put(
            f"{campaign.pk}-{ticket}-{number:03}", name.replace("\n", " ").encode(errors="replace") + b"\n" + content
        )
    return ticket


def _set_aside(campaign: Campaign, ticket: str) -> list[str]:
    return sorted(scratch(UPLOADS).ages(f"{campaign.pk}-{ticket}-")) if ticket.isalnum() and len(ticket) < 40 else []


def set_aside_files(campaign: Campaign, ticket: str) -> list[File]:
    kept = list(map(scratch(UPLOADS).get, _set_aside(campaign, ticket)))
    if not kept or None in kept:
        raise Rejected("That preview has been imported already, or is too old. Choose the files again.")
    return [(name.decode(), content) for name, _, content in (each.partition(b"\n") for each in filter(None, kept))]


def apply_set_aside(campaign: Campaign, ticket: str, fingerprint: str, decoder: Decoder | None = None) -> Preview:
    plan = apply(set_aside_files(campaign, ticket), campaign, fingerprint, decoder)
    scratch(UPLOADS).delete(*_set_aside(campaign, ticket))
    return plan
