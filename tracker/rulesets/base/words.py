"""What a game calls the things that every game has."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Words:
    encounter: str = "encounter"
    encounters: str = "encounters"
