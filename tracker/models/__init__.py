from tracker.models.campaigns import Campaign, Membership, Seat, User
from tracker.models.encounters import Appearance, Encounter, JournalEntry, Picture, Receipt
from tracker.models.roster import Character, WeaponProfile

__all__ = [
    "Appearance",
    "Campaign",
    "Character",
    "Encounter",
    "JournalEntry",
    "Membership",
    "Picture",
    "Receipt",
    "Seat",
    "User",
    "WeaponProfile",
]
