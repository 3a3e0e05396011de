"""Sizes past which input is refused at once."""

COMBATANTS = 200
SIDES = 4
POOL_DICE = 40
NAME_LENGTH = 80
NOTES_LENGTH = 20_000
CHARACTERS = 5_000
# What one import can write while other tables wait: pairs of a character and a weapon profile, and the length of its notes.
CARRIED = 50_000
IMPORTED_NOTES_LENGTH = 10 * 1024 * 1024
REQUEST_BYTES = 1024 * 1024
MAP_SPACES = 100
WALL_SEGMENTS = 5_000
# In spaces, all told. Every edge of the largest grid comes to 20,200.
WALL_LENGTH = 30_000
DOORS = 1_000
PINS = 100
PIN_NOTE_LENGTH = 500
SAVED_MAPS = 200
MAP_FILE_BYTES = 60 * 1024 * 1024
MAP_FILE_PIXELS = 200_000_000
PICTURE_BYTES = 10 * 1024 * 1024
PORTRAIT_BYTES = 10 * 1024 * 1024
ROSTER_BYTES = 10 * 1024 * 1024
UNPACKED_BYTES = 50 * 1024 * 1024
ARCHIVE_BYTES = 500 * 1024 * 1024
PICTURE_PIXELS = 50_000_000
EFFECTS = 12
# A combatant's note is copied into every step of the journal, so it is shorter than a record's.
COMBATANT_NOTE_LENGTH = 2_000
ROUNDS = 99
COUNTDOWNS = 3
OPEN_CHECKS = 5
FORMULA_LENGTH = 100
DIE_SIDES = 1_000
# For each character, and for the party.
THINGS = 100
COUNTERS = 8
AMOUNT = 999_999_999
LINE_LENGTH = 200
NOTE_PICTURES = 20
# For each seat. All but the first are for one day.
OWN_CHARACTERS = 5
LOG_LINES = 500
SHEET_CHANGES = 300
PORTRAITS = 10
# For all the seats of a campaign, in one day.
MADE_BY_PLAYERS = 100
POINTS = 9_999
SQUAD_MODELS = 12
EXTRAS = 200
PLAYERS = 500
EVENT_PLAYERS = 64
# For each player, and for the club itself.
SQUADS = 30
# For each player, in one day.
MATCHES = 40
# Of a model’s bought weapons, and the same of its items, and of a squad’s orders and upgrades.
SQUAD_PICKS = 10
