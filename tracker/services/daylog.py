"""Writing the day's log, and rolling formulas into it."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from tracker.engine import formulas, limits
from tracker.engine.story import EVENTS, Event, Line, Span, Story, plain
from tracker.models import Campaign, Character, Encounter, LogEntry, Seat
from tracker.models.conditions import as_it_stands
from tracker.models.evening import OWN
from tracker.models.records import new_id, searchable
from tracker.models.sheets import THE_GM
from tracker.services.writing import Rejected


def uid_for(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=6).hexdigest()


def write(campaign: Campaign, event: Event, *, uid: str = "", seat: Seat | None = None, **about: Any) -> None:
    """Inside the caller's transaction. `about` has its character, its note or its encounter."""
    day = campaign.day_of_play()
    if seat and seat.lines.filter(date=day).count() >= limits.LOG_LINES:
        raise Rejected(f"One phone can put {limits.LOG_LINES} lines in a day’s log. Ask the GM to do that for you.")
    campaign.log.create(uid=uid or new_id(), kind=event.kind, date=day, seat=seat, **about, **_stored(event))
    campaign.stamp_evening()


def _stored(event: Event) -> dict[str, Any]:
    def words(story: Story | None) -> str:
        lines = (story.title, *(outcome.summary for outcome in story.outcomes)) if story else ()
        return searchable(" ".join(map(plain, lines)))

    told = {"words": words(event.story), "public_words": words(event.public)}
    return {"events": EVENTS.pack((event,)), "is_public": event.public is not None, **told}


def say(campaign: Campaign, kind: str, title: Line, *, is_public: bool = True, **about: Any) -> None:
    story = Story(title=title)
    write(campaign, Event(kind=kind, story=story, public=story if is_public else None), **about)


def roll(
    campaign: Campaign,
    seat: Seat | None,
    encounter: Encounter | None,
    values: dict[str, str],
    uid: str,
    roll_die: Callable[[int], int],
) -> None:
    """`encounter` is the fight that the roller's screen shows."""
    own = list(seat.characters.all()) if seat else []
    character = next((each for each in own if str(each.pk) == values.get("who")), own[0] if own else None)
    stats = {}
    if character:
        fight, combatant = as_it_stands(campaign, character)
        stats = campaign.game.presenter.stats(combatant.sheet, fight.settings)
    text = values.get("quick") or values.get("formula", "")
    if not text.strip():
        raise Rejected("Type a formula such as 2d6 + 1, or press one of the dice.")
    try:
        formula = formulas.parse(text, stats)
    except formulas.BadFormula as error:
        raise Rejected(str(error)) from error
    rolled, name = formula.rolled(roll_die, stats), _roller(seat, character, encounter)
    story = Story(title=(Span(name, "strong"), Span(f" rolls {formula}")), rolls=(rolled.roll,), notes=rolled.stats)
    event = Event(kind=LogEntry.Kind.ROLL, story=story, public=story)
    if values.get("secret"):
        own_line = replace(story, title=(*story.title, Span(", for the GM", "muted")))
        event = replace(event, public=None, withheld=story, confided={OWN: own_line} if seat else {})
    write(campaign, event, uid=uid, seat=seat, encounter=encounter if campaign.game.rules.seats_take_sides else None)


def _roller(seat: Seat | None, character: Character | None, encounter: Encounter | None) -> str:
    if seat is None:
        return THE_GM
    # The name of any other character may be a secret.
    if character and character.kind == Character.Kind.PLAYER and not character.archived:
        return character.name
    sides = encounter.read_fight().sides if encounter else ()
    return seat.name or next((side.name for side in sides if side.id == seat.side), "A player")


def reword(entries: QuerySet[LogEntry], kind: str, title: Line) -> None:
    story = Story(title=title)
    entries.update(**_stored(Event(kind=kind, story=story, public=story)))


def reveal(campaign: Campaign, uid: str) -> None:
    """Gives the players a roll, or a check's number, that was kept from them."""
    for entry in campaign.log.filter(uid=uid):
        campaign.log.filter(pk=entry.pk).update(**_stored(replace(entry.event.revealed(), withheld=None)))
    campaign.stamp_evening()
