"""Adding to gear, and handing it over. A character takes up a weapon that it lacks, and keeps any other as a spare."""

from dataclasses import replace

from tracker.engine import limits
from tracker.engine.gear import CARRIED, COUNTER, GEAR, Counter, Gear, Thing, read_gear
from tracker.engine.story import Event, Span, Story
from tracker.models import Campaign, Character, LogEntry, Seat
from tracker.models.conditions import in_fights
from tracker.models.evening import OWN
from tracker.models.party import Holder, holder_name, holders_for, takers_for
from tracker.models.records import searchable
from tracker.models.sheets import HANDED, THE_GM, SheetValues
from tracker.services import daylog, roster
from tracker.services.writing import Rejected, writing


class Pack:
    """One holder's gear while it is being changed, inside the caller's transaction."""

    def __init__(self, holder: Holder) -> None:
        self.holder, self.name, self.gear = holder, holder_name(holder), read_gear(holder.gear)
        self.character = holder if isinstance(holder, Character) else None
        self.campaign = holder.campaign if isinstance(holder, Character) else holder
        self.carried = {weapon.name for weapon in self.character.weapons.all()} if self.character else set()
        self.carried_before = frozenset(self.carried)

    def add(self, what: Thing | Counter, count: int) -> None:
        """A negative count takes some away."""
        if isinstance(what, Counter):
            total = self.gear.counters.get(what.key, 0) + count
        else:
            total = count + (held.count if (held := self.gear.find(what.key)) else 0)
        if total < 0:
            left = f"only {total - count:,}" if total - count else "none"
            raise Rejected(f"{self.name} has too few. {what.name}: {left}.")
        if total > limits.AMOUNT:
            raise Rejected(f"{self.name} can have {limits.AMOUNT:,} of {what.name} at most.")
        self.gear = (
            self.gear.with_more(what, count) if isinstance(what, Thing) else self.gear.with_counter(what.key, total)
        )
        if len(self.gear.things) > limits.THINGS:
            raise Rejected(f"{self.name} can have {limits.THINGS} kinds of thing at most.")

    def take_up(self, name: str) -> None:
        """Its fullest spare of that weapon, if it carries none."""
        spares = sorted((t for t in self.gear.things if t.is_weapon and t.name == name), key=lambda t: t.used)
        if spares and self.character and name not in self.carried and self.campaign.weapons.filter(name=name).exists():
            self.gear = self.gear.with_more(spares[0], -1).with_used(name, spares[0].used)
            self.carried.add(name)

    def put_down(self, name: str) -> Thing:
        """A weapon that it carries becomes a spare."""
        if name not in self.carried:
            raise Rejected(f"{self.name} no longer carries {name}.")
        for encounter, combatant in in_fights(self.campaign, [self.character] if self.character else []).values():
            # The fight counts its uses, and the record learns of them only at the ending.
            if any(each.name == name and self.campaign.game.rules.uses_of(each.stats) for each in combatant.weapons):
                raise Rejected(
                    f"{name} is in use in “{encounter}”. Until that ends, the GM can refill or replace it there."
                )
        spare = Thing(name=name, is_weapon=True, used=self.gear.used.get(name, 0))
        self.carried.remove(name)
        self.gear = self.gear.with_more(spare, 1)
        return spare

    def save(self, by: str, seat: Seat | None = None) -> None:
        if self.character and self.carried != self.carried_before:
            values = replace(SheetValues.of(self.character), weapons=frozenset(self.carried))
            roster.save_values(self.character, values, by, seat)
            self.character.changes.filter(pk=self.character.changes.latest("pk").pk, key="weapons").update(key=HANDED)
        self.holder.gear = None if self.gear == Gear() else GEAR.dump(self.gear)
        type(self.holder).objects.filter(pk=self.holder.pk).update(gear=self.holder.gear)
        self.campaign.stamp_evening()


def _opened(campaign: Campaign, seat: Seat | None, holder: str) -> Pack:
    campaign.refresh_from_db()
    if seat and not seat.takes_part(campaign):
        raise Rejected("This phone only watches. Ask the GM to do that.")
    found = holders_for(campaign, seat).get(holder)
    if found is None:
        raise Rejected("That gear is not yours to change.")
    return Pack(found)


def _author(seat: Seat | None) -> str:
    return (seat.name or "A player") if seat else THE_GM


def _amount(what: Thing | Counter, count: int) -> str:
    return f"{count:,} {what.name}" if isinstance(what, Counter) else str(what.times(count))


def add(campaign: Campaign, seat: Seat | None, holder: str, name: str, count: int) -> str:
    """A counter's name adds to that counter. From the GM, a weapon's name gives that weapon. Returns the log's words."""
    with writing(campaign.pk):
        pack = _opened(campaign, seat, holder)
        if seat and campaign.sheet_changes != Campaign.SheetChanges.DIRECT:
            raise Rejected("In this campaign the GM adds to gear.")
        weapon = None if seat else campaign.weapons.filter(search_name=searchable(name), archived=False).first()
        counters = (each for each in campaign.read_counters() if searchable(each.name) == searchable(name))
        what = next(counters, None) or Thing(name=weapon.name if weapon else name, is_weapon=weapon is not None)
        pack.add(what, count)
        pack.take_up(what.name)
        pack.save(_author(seat), seat)
        return _log(pack, None, seat, f" gets {_amount(what, count)}.")


def hand_over(campaign: Campaign, seat: Seat | None, holder: str, key: str, count: int, to: str) -> str:
    """With nobody to take it, it is used up or spent. Returns the log's words."""
    with writing(campaign.pk):
        source, taker = _opened(campaign, seat, holder), takers_for(campaign, seat).get(to)
        if to and (taker is None or to == holder):
            raise Rejected("That can no longer be handed to them. Pick again.")
        if key.startswith(CARRIED):
            what: Thing | Counter | None = source.put_down(key.removeprefix(CARRIED))
            count = 1
        else:
            counters = (each for each in campaign.read_counters() if COUNTER + each.key == key)
            what = next(counters, None) or source.gear.find(key)
        if what is None:
            raise Rejected(f"{source.name} no longer has that.")
        source.add(what, -count)
        source.take_up(what.name)
        source.save(_author(seat), seat)
        if taker is None:
            verb = "spends" if isinstance(what, Counter) else "drops" if what.is_weapon else "uses up"
            return _log(source, None, seat, f" {verb} {_amount(what, count)}.")
        target = Pack(taker)
        target.add(what, count)
        target.take_up(what.name)
        target.save(_author(seat), seat)
        to_whom = target.name if target.character else campaign.game.nouns.party
        said = _log(source, target, seat, f" hands {_amount(what, count)} to {to_whom}.", _amount(what, count))
        rearmed = [
            each.character for each in (source, target) if each.character and each.carried != each.carried_before
        ]
        return f"{said} It counts in the fight once the GM refreshes that." if in_fights(campaign, rearmed) else said


def swap(campaign: Campaign, seat: Seat | None, holder: str, key: str) -> str:
    """A spare takes the place of the one that is carried. Returns the log's words."""
    with writing(campaign.pk):
        pack = _opened(campaign, seat, holder)
        spare = pack.gear.find(key)
        if spare is None or not spare.is_weapon:
            raise Rejected(f"{pack.name} no longer has that.")
        pack.put_down(spare.name)
        pack.add(spare, -1)
        pack.gear = pack.gear.with_used(spare.name, spare.used)
        pack.carried.add(spare.name)
        pack.save(_author(seat), seat)
        return _log(pack, None, seat, f" takes up the spare {spare.name}.")


def refill(campaign: Campaign, seat: Seat | None, holder: str, key: str) -> str:
    """Returns the log's words."""
    if seat:
        raise Rejected("Only the GM refills a weapon.")
    with writing(campaign.pk):
        pack, name = _opened(campaign, None, holder), key.removeprefix(CARRIED)
        if pack.character and (fighting := in_fights(campaign, [pack.character])):
            raise Rejected(f"{pack.name} is in “{fighting[pack.holder.pk][0]}”. Refill it from the card there.")
        if spare := pack.gear.find(key):
            name = spare.name
            pack.add(spare, -spare.count)
            pack.add(spare.model_copy(update={"used": 0}), spare.count)
        elif name in pack.carried:
            pack.gear = pack.gear.with_used(name, 0)
        else:
            raise Rejected(f"{pack.name} no longer has that.")
        pack.save(THE_GM)
        return _log(pack, None, None, f" has {name} refilled.")


def _log(source: Pack, target: Pack | None, seat: Seat | None, words: str, handed: str = "") -> str:
    """The table sees the party's gear, and what passes between its members. The rest is for the GM and that player."""
    characters = [each.character for each in (source, target) if each and each.character]
    is_own_affair = target is None and source.character is not None
    is_public = not is_own_affair and all(each.kind == Character.Kind.PLAYER for each in characters)
    story = own = Story(title=(Span(source.name, "strong"), Span(words)))
    told = source.character
    if target and not (is_public or seat):
        # The GM may be keeping the other's name a secret.
        is_given = bool(target.character and target.character.kind == Character.Kind.PLAYER)
        told = target.character if is_given else told
        own = Story(title=(Span(str(told), "strong"), Span(f" {'gets' if is_given else 'parts with'} {handed}.")))
    confided: dict[str, Story | None] = {OWN: own} if told or seat else {}
    event = Event(kind=LogEntry.Kind.GEAR, story=story, public=story if is_public else None, confided=confided)
    daylog.write(source.campaign, event, seat=seat, character=told)
    return source.name + words
