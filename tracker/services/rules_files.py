"""A campaign's own rules as a small file."""

import json

from tracker.engine.documents import Unreadable
from tracker.importers.kinds import mistaken_for
from tracker.models import Campaign
from tracker.services.writing import Rejected, writing

FORMAT = "roundkeeper-rules"
MOST_BYTES = 100 * 1024


def written(campaign: Campaign) -> bytes:
    document = {"format": FORMAT, "game": campaign.game_key, **campaign.settings}
    return json.dumps(document, ensure_ascii=False, indent=2).encode()


def load(campaign: Campaign, content: bytes) -> list[str]:
    """In place of its settings. Returns the names of the stats that it no longer has."""
    rules, stats = campaign.game.rules, campaign.game.presenter.stats
    try:
        loaded = rules.settings_format.load(_document(content, campaign.game_key))
    except Unreadable as error:
        raise Rejected(f"{error} Nothing was changed.") from error
    with writing(campaign.pk):
        campaign.refresh_from_db()
        before = campaign.read_settings()
        after = rules.adopted(loaded, before)
        campaign.settings = rules.settings_format.dump(after)
        campaign.save()
    blank = rules.sheet_format.shape()
    return [name for name in stats(blank, before) if name.casefold() not in map(str.casefold, stats(blank, after))]


def _document(content: bytes, game: str) -> object:
    if instead := mistaken_for(content):
        raise Rejected(f"That is not a file of rules. It is {instead}")
    if len(content) > MOST_BYTES:
        raise Rejected(f"That is not a file of rules: one holds {MOST_BYTES // 1024} KB at most.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or (document.get("format"), document.get("game")) != (FORMAT, game):
        raise Rejected("That is not a file of rules. “Download the rules”, in another campaign’s settings, makes one.")
    return document
