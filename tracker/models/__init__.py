from tracker.models.campaigns import Campaign, Invitation, Membership, User
from tracker.models.chronicle import Injury, Note, Recovery, Score, Summary, Tally
from tracker.models.encounters import Appearance, Encounter, JournalEntry, Picture, Receipt
from tracker.models.maps import SavedMap
from tracker.models.roster import Character, WeaponProfile
from tracker.models.seats import Proposal, Seat

__all__ = [
    "Appearance",
    "Campaign",
    "Character",
    "Encounter",
    "Injury",
    "Invitation",
    "JournalEntry",
    "Membership",
    "Note",
    "Picture",
    "Proposal",
    "Receipt",
    "Recovery",
    "SavedMap",
    "Score",
    "Seat",
    "Summary",
    "Tally",
    "User",
    "WeaponProfile",
]
