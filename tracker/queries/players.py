"""What phones and the table display show."""

from dataclasses import dataclass

from tracker.engine.state import SIDE_IDS, Side
from tracker.engine.visibility import PLAYERS
from tracker.models import Campaign, Character, Encounter, Seat
from tracker.queries.board import Board, Card, card_of, known_to


@dataclass(frozen=True, kw_only=True)
class Banner:
    text: str
    detail: str = ""
    # Set when it is this phone's turn. It is the same for as long as that turn is, so the phone buzzes once.
    alert: str = ""


@dataclass(frozen=True, kw_only=True)
class PlayerScreen:
    campaign: str
    board: Board | None
    banner: Banner
    own: tuple[Card, ...] = ()
    # Shown in full above the order: the one character, or the model whose turn it is.
    featured: Card | None = None


def fight_on_table(campaign: Campaign) -> Encounter | None:
    shown = campaign.encounters.filter(pk=campaign.on_table_id or 0, archived=False).exclude(phase="preparing")
    return shown.select_related("head").first()


def player_screen(campaign: Campaign, seat: Seat | None) -> PlayerScreen:
    encounter = fight_on_table(campaign)
    if encounter is None:
        banner = Banner(text="Waiting for the GM", detail="The fight will appear here when it starts.")
        return PlayerScreen(campaign=campaign.name, board=None, banner=banner)

    board, fight = known_to(PLAYERS, encounter), PLAYERS.narrow(encounter.read_fight())
    records = set(seat.characters.values_list("pk", flat=True)) if seat else set()
    own = tuple(
        card_of(campaign.game, fight, c, PLAYERS)
        for c in fight.combatants
        if seat and (c.side == seat.side or c.record_id in records)
    )
    acting = next((card for card in own if card.id == fight.current), None)
    if acting:
        banner = Banner(text=f"Your turn, {board.current}", alert=board.turn)
    elif board.current:
        banner = Banner(text=f"{board.current}’s turn")
    elif fight.phase == "initiative":
        banner = Banner(text="Roll initiative", detail="Tell the GM your two dice.")
    else:
        banner = Banner(text=board.verdict or "Waiting for the GM")
    return PlayerScreen(
        campaign=campaign.name,
        board=board,
        banner=banner,
        own=own,
        featured=acting or (own[0] if len(own) == 1 else None),
    )


def claimable_sides(campaign: Campaign) -> tuple[Side, ...]:
    rules = campaign.game.rules
    if not rules.played_by_side:
        return ()
    encounter = fight_on_table(campaign)
    return encounter.read_fight().sides if encounter else tuple(map(Side, SIDE_IDS, rules.side_names))


def claimable_characters(campaign: Campaign) -> list[Character]:
    if campaign.game.rules.played_by_side:
        return []
    return list(campaign.characters.filter(kind=Character.Kind.PLAYER, archived=False))
