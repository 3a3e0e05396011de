"""Asking for a check, and rolling it. Each runs inside the caller's transaction."""

import json
from collections.abc import Callable
from dataclasses import replace

from django.db.models import QuerySet
from django.utils import timezone

from tracker.controls.parts import Menu
from tracker.engine import limits
from tracker.engine.story import Event, Span, Story
from tracker.models import Campaign, Character, Check, Encounter, LogEntry, Seat
from tracker.models.conditions import as_it_stands, in_fights
from tracker.models.evening import EVENING, OWN
from tracker.models.party import party_of
from tracker.rulesets.base.checks import ASK, Ask, CheckPlan
from tracker.services import daylog
from tracker.services.answering import answer_from
from tracker.services.requests import Reply
from tracker.services.writing import Rejected

EVERYONE = "all"


def _open(campaign: Campaign) -> QuerySet[Check]:
    return campaign.checks.filter(is_open=True, created__gt=timezone.now() - EVENING)


def ask(campaign: Campaign, encounter: Encounter | None, values: dict[str, str], uid: str) -> None:
    """Everyone is the party or, from a fight's screen, those of it who are there."""
    asked, who = ASK.dump(_read(campaign, values)), values.get("who", "")
    characters = _everyone(campaign, encounter) if who == EVERYONE else _one(campaign, who)
    if not characters:
        raise Rejected("There is nobody to ask. A check is for a character who is able to roll.")
    for character in characters:
        own_uid, owed = daylog.uid_for(uid, character.pk), _open(campaign).filter(character=character)
        if campaign.checks.filter(uid=own_uid).exists() or any(each.ask == asked for each in owed):
            continue
        if not _knows(campaign, as_it_stands(campaign, character)[0].settings, values["using"]):
            raise Rejected(f"{character} is in a fight that has the older settings. Refresh the fight first.")
        if len(owed) >= limits.OPEN_CHECKS:
            raise Rejected(f"{character} owes {limits.OPEN_CHECKS} checks already. Roll or withdraw one first.")
        campaign.checks.create(uid=own_uid, character=character, ask=asked)
    campaign.stamp_evening()


def _knows(campaign: Campaign, settings: object, using: str) -> bool:
    return bool(campaign.game.checks and any(each.value == using for each in campaign.game.checks.kinds(settings)))


def _read(campaign: Campaign, values: dict[str, str]) -> Ask:
    checks = campaign.game.checks
    if checks is None:
        raise Rejected(f"{campaign.game.name} has no checks.")
    using, number = values.get("using", ""), values.get("other", "").strip() or values.get("number", "")
    settings = campaign.read_settings()
    numbers = checks.difficulties(settings)
    if not _knows(campaign, settings, using):
        raise Rejected("Pick what the check is rolled with.")
    if number not in map(str, numbers.allowed):
        raise Rejected(
            f"The {numbers.label.lower()} is a whole one from {numbers.allowed[0]} to {numbers.allowed[-1]}."
        )
    shift = next((n for n in campaign.game.presenter.shifts(settings) if str(n) == values.get("shift")), 0)
    what = " ".join(values.get("what", "").split())
    return Ask(what=what, using=using, number=int(number), is_secret=bool(values.get("secret")), shift=shift)


def _one(campaign: Campaign, who: str) -> list[Character]:
    key = who if who.isascii() and who.isdigit() and len(who) < 19 else 0
    return list(campaign.characters.filter(pk=key).exclude(kind=Character.Kind.TEMPLATE))


def _everyone(campaign: Campaign, encounter: Encounter | None) -> list[Character]:
    game, party = campaign.game, list(party_of(campaign))
    fighting = in_fights(campaign, party)

    def can_roll(character: Character) -> bool:
        if character.pk not in fighting:
            is_fit = game.presenter.fit_to_fight(game.rules.condition_format.load(character.condition))
            return is_fit and not (encounter and encounter.is_live)
        its_fight, combatant = fighting[character.pk]
        is_elsewhere = encounter is not None and encounter.is_live and its_fight != encounter
        return combatant.able and combatant.away != "absent" and not is_elsewhere

    return list(filter(can_roll, party))


def _owed(campaign: Campaign, seat: Seat | None, uid: str) -> Check:
    check = _open(campaign).filter(uid=uid).select_related("character").first()
    if check is None or (seat and check.character_id not in seat.character_ids):
        raise Rejected("That check has been rolled or withdrawn already.")
    return check


def _planned(campaign: Campaign, check: Check) -> tuple[CheckPlan, bool]:
    """With whether the whole table may know of it."""
    assert campaign.game.checks is not None
    fight, roller = as_it_stands(campaign, check.character)
    plan = campaign.game.checks.plan(fight, roller, ASK.load(check.ask), check.picks)
    return plan, roller.kind == "player" and not roller.has_secrets


def pick(campaign: Campaign, seat: Seat | None, uid: str, values: dict[str, str]) -> None:
    check = _owed(campaign, seat, uid)
    choices = _planned(campaign, check)[0].choices
    offered = {name for c in choices for name in ([c.field] if isinstance(c, Menu) else json.loads(c.draft or "{}"))}
    check.picks |= {name: value for name, value in values.items() if name in offered}
    check.save()
    campaign.stamp_evening()


def roll(
    campaign: Campaign, seat: Seat | None, uid: str, reply: Reply, line_uid: str, roll_die: Callable[[int], int]
) -> None:
    check = _owed(campaign, seat, uid)
    asked, (plan, is_public) = ASK.load(check.ask), _planned(campaign, check)
    # The GM has one button: the app rolls unless dice were typed.
    answer = answer_from(plan.prompt, reply if reply.typed else Reply(roll="these"), roll_die)
    title = (Span(check.character.name, "strong"), Span(f": {asked.what or 'a check'} ({plan.name})"))

    def told(*, number_known: bool) -> Story:
        return replace(plan.told(answer, number_known), title=title)

    whole, known = told(number_known=True), told(number_known=not asked.is_secret)
    event = Event(
        kind=LogEntry.Kind.CHECK,
        story=whole,
        public=known if is_public else None,
        confided={OWN: known},
        withheld=whole if asked.is_secret and is_public else None,
    )
    daylog.write(campaign, event, uid=line_uid, character=check.character)
    check.is_open = False
    check.save()


def withdraw(campaign: Campaign, uid: str) -> None:
    campaign.checks.filter(uid=uid).update(is_open=False)
    campaign.stamp_evening()
