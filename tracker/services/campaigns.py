"""Making and changing campaigns."""

from collections.abc import Iterator
from typing import Any

from tracker.engine.command import Command
from tracker.engine.commands.exploring import Wait
from tracker.engine.commands.flow import Begin, Start
from tracker.engine.commands.mapping import Move, SetMap
from tracker.engine.commands.ordering import SetInitiative
from tracker.engine.commands.reserves import HoldBack
from tracker.engine.state import AnyFight
from tracker.models import Campaign, Character, Encounter, User
from tracker.models.records import new_id
from tracker.rulesets.base.content import Sample
from tracker.rulesets.base.game import Game
from tracker.services import approvals, costs, maps, play, portraits, roster, staging
from tracker.services.bulk import Carried, Records, add_carried
from tracker.services.encounters import Pick, create_encounter
from tracker.services.requests import Reply
from tracker.services.writing import Rejected, reading, writing


def create_campaign(gm: User, name: str, game: Game, *, with_library: bool, start: str = "") -> Campaign:
    """`start` is the key of one of the game's starting points."""
    point = game.starting_point(start)
    with writing():
        campaign = Campaign.objects.create(
            name=name,
            game_key=game.rules.key,
            settings=game.rules.settings_format.dump(point.settings),
            foes_hide_numbers=game.rules.hides_foes_numbers,
        )
        campaign.memberships.create(user=gm)
        if with_library and game.squads:
            costs.set_extras(campaign, game.squads.extras)
        if with_library:
            roster.stock(campaign, point.library.weapons, point.library.characters)
    return campaign


def update_campaign(campaign: Campaign, *, name: str, notes: str, settings: Any, table: dict[str, Any]) -> None:
    with writing(campaign.pk):
        campaign.refresh_from_db()
        campaign.name, campaign.notes = name, notes
        for field in Campaign.TABLE_FIELDS:
            setattr(campaign, field, table[field])
        for field in table.keys() & Campaign.EVENING_FIELDS:
            setattr(campaign, field, table[field])
        campaign.settings = campaign.game.rules.settings_format.dump(settings)
        campaign.save()
        if not campaign.needs_approval:
            approvals.drop_all(campaign)


def duplicate_campaign(original: Campaign, gm: User) -> Campaign:
    """Copies the settings, characters, gear, weapons and maps. Fights, seats and links stay with the original."""
    with reading():
        weapons, characters = ({r.pk: r for r in kind.all()} for kind in (original.weapons, original.characters))
        rows = Carried.objects.filter(character__campaign=original).order_by("pk")
        carried = list(rows.values_list("character", "weaponprofile"))
    fields = ("game_key", "settings", "notes", "gear", "extras", *Campaign.TABLE_FIELDS, *Campaign.EVENING_FIELDS)
    copy = Campaign(**{field: getattr(original, field) for field in fields})
    with staging.unseen(copy):
        for records in (weapons, characters):
            _copy_into(copy, list(records.values()))
        portraits.copy_worn(original, copy)
        maps.copy_library(original, copy)
        for batch in staging.batches(carried, 10 * staging.BATCH_ROWS):
            pairs = [(characters[who].pk, weapons[what].pk) for who, what in batch]
            with writing():
                add_carried(pairs)
        with writing():
            copy.name = roster.copy_name(original.name, gm.campaigns.all())
            staging.hand_over(copy, gm)
    return copy


def _copy_into(campaign: Campaign, records: list[Any]) -> None:
    for batch in staging.batches(records):
        for record in batch:
            record.pk, record.campaign = None, campaign
            if isinstance(record, Character):
                record.player_notes = ""
        rows = Records(type(batch[0]), batch)
        with writing():
            rows.save()


def create_sample(gm: User, game: Game) -> Encounter:
    """A campaign with a fight already running."""
    sample = game.sample
    if sample is None:
        raise Rejected(f"{game.name} has no sample fight.")
    with writing():
        name = roster.free_name(sample.campaign, gm.campaigns.all())
        campaign = create_campaign(gm, name, game, with_library=True)
        roster.stock(campaign, (), sample.characters)
        picks = [Pick(campaign.characters.get(name=e.name), e.side, e.copies, e.hidden) for e in sample.lineup]
        encounter = create_encounter(campaign, sample.encounter, picks)
        for command in (*_sample_layout(sample, encounter.read_fight()), Begin()):
            play.run(encounter, command, new_id())
        encounter.refresh_from_db()
        if encounter.phase == "initiative":
            play.run(encounter, Start(), new_id(), Reply(roll="rest"))
        encounter.refresh_from_db()
    return encounter


def _sample_layout(sample: Sample, fight: AnyFight) -> Iterator[Command]:
    if sample.map:
        yield SetMap(map=sample.map)
    for entry in sample.lineup:
        ids = [c.id for c in fight.combatants if (c.stem, c.side) == (entry.name, entry.side)]
        yield from (Move(actor=id, to=space) for id, space in zip(ids, entry.spaces, strict=False))
        yield from (SetInitiative(who=id, total=total) for id, total in zip(ids, entry.initiatives, strict=False))
        yield from (HoldBack(who=id, due=entry.due) for id in ids if entry.due)
        if entry.waits_in:
            yield Wait(members=tuple(ids), name=entry.waits_in)
