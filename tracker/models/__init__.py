from tracker.models.campaigns import Campaign, Invitation, Membership, User
from tracker.models.chronicle import Injury, Note, Recovery, Score, Summary, Tally
from tracker.models.club import Entrant, GameTable, Place, Player, Squad, Tournament
from tracker.models.encounters import Appearance, Encounter, JournalEntry, Picture, Receipt
from tracker.models.evening import Check, LogEntry, Showing
from tracker.models.maps import SavedMap
from tracker.models.roster import Character, WeaponProfile
from tracker.models.scratch import Scratch
from tracker.models.seats import Proposal, Seat
from tracker.models.sheets import SheetChange

__all__ = [
    "Appearance",
    "Campaign",
    "Character",
    "Check",
    "Encounter",
    "Entrant",
    "GameTable",
    "Injury",
    "Invitation",
    "JournalEntry",
    "LogEntry",
    "Membership",
    "Note",
    "Picture",
    "Place",
    "Player",
    "Proposal",
    "Receipt",
    "Recovery",
    "SavedMap",
    "Score",
    "Scratch",
    "Seat",
    "SheetChange",
    "Showing",
    "Squad",
    "Summary",
    "Tally",
    "Tournament",
    "User",
    "WeaponProfile",
]
