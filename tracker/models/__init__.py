from tracker.models.campaigns import Campaign, Membership, User
from tracker.models.encounters import Appearance, Encounter, JournalEntry, Picture, Receipt
from tracker.models.roster import Character, WeaponProfile
from tracker.models.seats import Proposal, Seat

__all__ = [
    "Appearance",
    "Campaign",
    "Character",
    "Encounter",
    "JournalEntry",
    "Membership",
    "Picture",
    "Proposal",
    "Receipt",
    "Seat",
    "User",
    "WeaponProfile",
]
