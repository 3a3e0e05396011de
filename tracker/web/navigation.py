"""The links in the masthead of the record's pages."""

from dataclasses import dataclass
from typing import Any

from tracker.models import Campaign
from tracker.rulesets.base.game import Game


@dataclass(frozen=True)
class Link:
    # It takes the campaign's key.
    route: str
    icon: str
    label: str


def gm_links(game: Game) -> list[Link]:
    nouns, has_standings = game.nouns, game.rules.keeps_standings
    return [
        Link("campaign", "house", "Overview"),
        *([Link("tonight", "moon", "Tonight")] if game.rules.role_playing else []),
        Link("encounters", "swords", nouns.encounters),
        *([Link("lobby", "flag", "Lobby")] if game.squads else []),
        Link("characters", "users", nouns.characters),
        Link("templates", "copy", nouns.templates),
        Link("weapons", "crosshair", "Weapons"),
        Link("journal", "scroll-text", "Journal"),
        Link("statistics", "trophy", "Standings")
        if has_standings
        else Link("statistics", "chart-column", "Statistics"),
        *_for_everyone(game),
        Link("campaign-edit", "settings-2", "Settings"),
    ]


def seat_links(game: Game, has_lobby: bool = False) -> list[Link]:
    if game.rules.role_playing:
        own = (
            Link("seat", "user", "The table"),
            Link("seat-record", "scroll-text", "Journal"),
            Link("seat-gear", "backpack", "Gear"),
        )
        return [*own, *_for_everyone(game)]
    if has_lobby:
        club = Link("seat-lobby", "flag", "Lobby"), Link("seat-squads", "users", "Squads")
        match, record = Link("seat", "swords", game.nouns.fight), Link("seat-record", "scroll-text", "Journal")
        return [match, *club, record, *_for_everyone(game)]
    return [
        Link("seat", "swords", f"The {game.nouns.fight}"),
        Link("seat-record", "scroll-text", "Sheet and journal"),
        *_for_everyone(game),
    ]


def _for_everyone(game: Game) -> list[Link]:
    return [
        *([Link("odds", "dices", "Odds lab")] if game.analyst else []),
        *([Link("rules", "book-open", "Rules")] if game.rulebook else []),
    ]


def frame(campaign: Campaign, *, for_seat: bool) -> dict[str, Any]:
    """What page.html needs. A seat's page is not given the campaign, which holds the GM's notes and links."""
    return {"game": campaign.game} | (
        {"seat_at": campaign.pk, "has_lobby": campaign.has_lobby} if for_seat else {"campaign": campaign}
    )
