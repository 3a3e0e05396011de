"""The scenarios, as data."""

from typing import Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.documents import Frozen
from tracker.engine.state import Name


class Scenario(Frozen):
    key: str
    name: Name
    kills: Literal["score", "vip", "nothing"] = "nothing"
    # What the scoring buttons are called, where objectives score.
    objective: str = Field(default="", max_length=limits.NAME_LENGTH)
    # 0 means none, for both.
    target: int = Field(default=0, ge=0, le=999)
    last_round: int = Field(default=0, ge=0, le=limits.ROUNDS)
    # For each side. None is without limit.
    respawns: int | None = Field(default=None, ge=0, le=99)

    @property
    def carried(self) -> str:
        """What a model can carry in it, if anything."""
        return {"flag": "Flag", "oddball": "Ball"}.get(self.key, "")


SCENARIOS = {
    scenario.key: scenario
    for scenario in (
        Scenario(key="slayer", name="Slayer", kills="score", target=8),
        Scenario(key="vip", name="VIP", kills="vip", target=4, last_round=8),
        Scenario(key="flag", name="Capture the Flag", objective="Capture", target=3, last_round=8),
        Scenario(key="oddball", name="Oddball", objective="Point", target=11, last_round=6),
        Scenario(key="strongholds", name="Strongholds", objective="VP", last_round=6),
        Scenario(key="stockpile", name="Stockpile", objective="Delivery", target=5, last_round=8),
        Scenario(key="control", name="Total Control", objective="Point", target=3, last_round=8),
        Scenario(key="attrition", name="Attrition", respawns=4),
        Scenario(key="custom", name="Custom", objective="Point"),
    )
}
DEFAULT_SCENARIO = SCENARIOS["slayer"]
