"""Writing the day's log, and rolling formulas into it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import QuerySet

from tracker.engine import formulas, limits
from tracker.engine.story import EVENTS, Event, Line, Span, Story, plain
from tracker.models import Campaign, Character, Encounter, LogEntry, Seat
from tracker.models.conditions import as_it_stands
from tracker.models.evening import OWN
from tracker.models.records import new_id, searchable
from tracker.models.sheets import THE_GM
from tracker.services.writing import Rejected, writing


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
    """`encounter` is the fight that the roller's screen shows. The values' `of` is a combatant whose card was tapped."""
    if "of" in values:
        roller = _card_holder(campaign, seat, encounter, values["of"])
    else:
        own = list(seat.characters.all()) if seat else []
        character = next((each for each in own if str(each.pk) == values.get("who")), own[0] if own else None)
        roller = Roller(_roller(seat, character, encounter), _stats_of(campaign, character) if character else {})
    text = values.get("quick") or values.get("formula", "")
    event = _rolled(roller, text, roll_die, is_secret=bool(values.get("secret")), by_a_seat=seat is not None)
    write(campaign, event, uid=uid, seat=seat, encounter=encounter if campaign.game.rules.seats_take_sides else None)


def roll_for(character: Character, text: str, roll_die: Callable[[int], int]) -> Story:
    """The GM's roll from a character's page. Players are told only of a player character's."""
    campaign, is_open = character.campaign, character.kind == Character.Kind.PLAYER and not character.archived
    with writing(campaign.pk):
        roller = Roller(character.name, _stats_of(campaign, character), has_secrets=not is_open)
        write(campaign, event := _rolled(roller, text, roll_die))
    return event.story


@dataclass(frozen=True)
class Roller:
    name: str
    stats: dict[str, int]
    has_secrets: bool = False


def _stats_of(campaign: Campaign, character: Character) -> dict[str, int]:
    fight, combatant = as_it_stands(campaign, character)
    return campaign.game.presenter.stats(combatant.sheet, fight.settings)


def _card_holder(campaign: Campaign, seat: Seat | None, encounter: Encounter | None, id: str) -> Roller:
    fight = encounter.read_fight() if encounter else None
    combatant = fight.find(id) if fight else None
    if not (fight and combatant and (seat is None or seat.viewer_of(fight).owns(id))):
        raise Rejected("That card is no longer here to roll from.")
    stats = campaign.game.presenter.stats(combatant.sheet, fight.settings)
    return Roller(combatant.called, stats, has_secrets=combatant.has_secrets or fight.phase == "preparing")


def _rolled(
    roller: Roller, text: str, roll_die: Callable[[int], int], *, is_secret: bool = False, by_a_seat: bool = False
) -> Event:
    if not text.strip():
        raise Rejected("Type a formula such as 2d6 + 1, or press one of the dice.")
    try:
        formula = formulas.parse(text, roller.stats)
    except formulas.BadFormula as error:
        raise Rejected(str(error)) from error
    rolled = formula.rolled(roll_die, roller.stats)
    title = Span(roller.name, "strong"), Span(f" rolls {formula}")
    story = Story(title=title, rolls=(rolled.roll,), notes=rolled.stats)
    event = Event(kind=LogEntry.Kind.ROLL, story=story, public=story)
    if not (is_secret or roller.has_secrets):
        return event
    own_line = replace(story, title=(*title, Span(", for the GM", "muted")))
    # Revealing the roll is not to give away who made it, or its stats.
    bare = Story(title=(Span(THE_GM, "strong"), Span(" rolls")), rolls=(replace(rolled.roll, detail=""),))
    withheld = bare if roller.has_secrets else story
    return replace(event, public=None, withheld=withheld, confided={OWN: own_line} if by_a_seat else {})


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
