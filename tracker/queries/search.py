"""One search over a campaign. A player's reads only what they may know, so no result or count can give a secret away."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import islice

from django.db.models import Q
from django.urls import reverse
from django.utils.text import Truncator

from tracker.engine.story import plain
from tracker.models import Character
from tracker.models.evening import addressed_to, notes_for
from tracker.models.party import holder_name, holders_for
from tracker.models.records import searchable
from tracker.queries.daylog import as_logged, entries_for
from tracker.queries.evening import gear_words
from tracker.queries.notes import Reader, plain_text

MOST_OF_A_KIND = 20
AROUND = 60


@dataclass(frozen=True)
class Found:
    title: str
    address: str
    text: str = ""
    day: date | None = None


class Search:
    def __init__(self, reader: Reader, query: str) -> None:
        self.campaign, self.seat, self.is_gm = reader.campaign, reader.seat, reader.is_gm
        self.words = [word[:200] for word in searchable(query.replace("\0", "")).split()[:10]]

    def results(self) -> list[tuple[str, list[Found], bool]]:
        """Each kind that has any: its heading, the first few, and whether there are more."""
        kinds = {
            "Notes": self._notes(),
            self.campaign.game.nouns.fights.capitalize(): self._fights(),
            self.campaign.game.nouns.roster.capitalize(): self._characters(),
            "Gear": self._gear(),
            "The log": self._lines(),
            "Elsewhere": self._the_rest(),
        }
        found = ((name, list(islice(self._matching(each), MOST_OF_A_KIND + 1))) for name, each in kinds.items())
        return (
            [(name, each[:MOST_OF_A_KIND], bool(each[MOST_OF_A_KIND:])) for name, each in found if each]
            if self.words
            else []
        )

    def _has_all(self, *texts: str) -> bool:
        whole = searchable(" ".join(texts))
        return all(word in whole for word in self.words)

    def _matching(self, candidates: Iterable[Found]) -> Iterator[Found]:
        """With the text cut down to what is around the first word."""
        for each in (each for each in candidates if self._has_all(each.title, each.text)):
            start = max(searchable(each.text).find(self.words[0]) - AROUND, 0)
            text = Truncator(f"{'…' * bool(start)}{each.text[start : start + 4 * AROUND]}").chars(3 * AROUND)
            yield Found(each.title, each.address, text, each.day)

    def _address(self, route: str, *more: object) -> str:
        return reverse(route if self.is_gm else f"seat-{route}", args=[self.campaign.pk, *more])

    def _notes(self) -> Iterator[Found]:
        notes = self.campaign.journal.all() if self.is_gm else notes_for(self.campaign, self.seat)
        for note in notes.order_by("-date", "-created").iterator(100):
            # The quick look spares most of them being parsed. What counts is the text as it is read.
            if self._has_all(str(note), note.text):
                address = self._address("note", note.pk if self.is_gm else note.slug)
                yield Found(str(note), address, plain_text(note.text), note.date)

    def _fights(self) -> Iterator[Found]:
        fights = self.campaign.encounters.order_by("-played_on", "-pk")
        if self.is_gm:
            for pk, name, day, result, *texts in fights.values_list(
                "pk", "name", "played_on", "summary__result", "outcome", "notes"
            ):
                yield Found(name, reverse("report" if result else "fight", args=[pk]), _joined(*texts, result), day)
            return
        ended = fights.filter(archived=False, summary__isnull=False)
        for slug, name, day, *texts in ended.values_list(
            "summary__slug", "name", "played_on", "outcome", "summary__public_result"
        ):
            yield Found(name, self._address("recap", slug), _joined(*texts), day)

    def _characters(self) -> Iterator[Found]:
        everyone = self.campaign.characters
        if self.is_gm:
            for pk, name, notes in everyone.values_list("pk", "name", "notes").iterator(200):
                if self._has_all(name, notes):
                    yield Found(name, reverse("character", args=[pk]), notes)
            return
        own = self.seat.character_ids if self.seat else set()
        for pk, name, notes in everyone.filter(pk__in=own).values_list("pk", "name", "player_notes"):
            yield Found(name, self._address("character", pk) if self.campaign.game.rules.role_playing else "", notes)
        party = everyone.filter(kind=Character.Kind.PLAYER, archived=False).exclude(pk__in=own)
        # As on the join page, which names nobody where seats take sides.
        if not self.campaign.game.rules.seats_take_sides:
            yield from (Found(name, "") for name in party.values_list("name", flat=True))

    def _gear(self) -> Iterator[Found]:
        for holder in holders_for(self.campaign, self.seat).values():
            if (words := gear_words(self.campaign, holder.gear)) and self._has_all(words):
                yield Found(holder_name(holder), self._address("gear"), words)

    def _lines(self) -> Iterator[Found]:
        entries = entries_for(self.campaign, self.seat, for_gm=self.is_gm)
        for word in self.words:
            is_known = Q(public_words__contains=word) | (addressed_to(self.seat) if self.seat else Q())
            entries = entries.filter(Q(words__contains=word) if self.is_gm else is_known)
        for entry in entries.order_by("-pk").iterator(50):
            for line in as_logged([entry], self.seat, for_gm=self.is_gm)[0].lines:
                address = f"{self._address('previously')}?day={entry.date}#log-{line.id}"
                yield Found(
                    line.story.name, address, _joined(*(plain(o.summary) for o in line.story.outcomes)), entry.date
                )

    def _the_rest(self) -> Iterator[Found]:
        campaign = self.campaign
        if campaign.house_rules and campaign.game.rulebook:
            yield Found(
                "House rules", f"{reverse('rules', args=[campaign.pk])}#house-rules", plain_text(campaign.house_rules)
            )
        if not self.is_gm:
            return
        if campaign.notes:
            yield Found("The campaign’s notes", self._address("campaign"), campaign.notes)
        for pk, name, notes in campaign.weapons.values_list("pk", "name", "notes").iterator(200):
            if self._has_all(name, notes):
                yield Found(name, reverse("weapon-edit", args=[pk]), notes)
        yield from (
            Found(name, self._address("maps"), notes) for name, notes in campaign.maps.values_list("name", "notes")
        )


def _joined(*texts: str | None) -> str:
    return " · ".join(filter(None, texts))
