"""What a screen has picked for a Flashpoint action."""

from tracker.controls.draft import (
    ACTOR,
    NOBODY,
    TARGET,
    WEAPON,
    Draft,
    DraftField,
    OptionalField,
    Owners,
    is_on,
    one_of,
)
from tracker.rulesets.flashpoint.rules.cubes import MOST_LEVEL
from tracker.rulesets.flashpoint.rules.opposed_rolls import MOST_EXTRA_DICE

LEVELS = range(MOST_LEVEL + 1)
# Starts the names of the second shot's fields.
SECOND = "2:"


class FlashpointDraft(Draft):
    # Command Dice: whether one pays for the action, and how many "+1 Die" each side adds.
    by_die = OptionalField(is_on, of=ACTOR, spent=True)
    attack_dice = DraftField(one_of(range(MOST_EXTRA_DICE + 1)), of=TARGET, spent=True)
    defence_dice = DraftField(one_of(range(MOST_EXTRA_DICE + 1)), of=TARGET, spent=True)
    # A shot at a model. `pair` fires a second weapon.
    style = DraftField(str, of=WEAPON)
    ammo = DraftField(is_on, of=WEAPON)
    pair = DraftField(is_on, of=WEAPON)
    # While amending, a style can also be switched by its own name.
    scoped = OptionalField(is_on, of=WEAPON)
    blaze = OptionalField(is_on, of=WEAPON)
    # A shot at a cube. Without a board, `empty` says that nobody is in it.
    cube_level = DraftField(one_of(LEVELS), of=("space",))
    lobbed = DraftField(is_on, of=WEAPON)
    empty = DraftField(is_on, of=WEAPON)
    # The way into an Assault, by its words on screen.
    how = DraftField(str, of=TARGET)
    # A Scout respawns crouched unless told not to.
    crouched = DraftField(lambda text: text != "off", of=ACTOR)
    # The Command Die that is open, and the name of its Special Order.
    side = DraftField(str, of=NOBODY)
    die = DraftField(str, of=NOBODY)
    order = DraftField(str, of=ACTOR)
    # The name of the marker to place.
    marker = DraftField(str, of=NOBODY)

    actors_chips = ("crouched",)
    # What starts the names of these fields on the page, for the controls that change them.
    prefix = ""

    def owners_of(self, name: str) -> Owners:
        if name.startswith(SECOND):
            own = self.owners_of(name.removeprefix(SECOND))
            return tuple(owner if owner in ACTOR else SECOND + owner for owner in own)
        return WEAPON if name.startswith(self.in_cube_field("")) else super().owners_of(name)

    @property
    def is_off_turn(self) -> bool:
        return self.action == "die"

    @property
    def move_level(self) -> int | None:
        return one_of(LEVELS)(self.level)

    @property
    def second(self) -> "FlashpointDraft":
        """The second shot's fields, as a draft of their own."""
        own = {name.removeprefix(SECOND): value for name, value in self.items() if name.startswith(SECOND)}
        second = FlashpointDraft(own)
        second.prefix = SECOND
        return second

    def die_position(self, dice_held: int) -> int | None:
        return one_of(range(dice_held))(self.die)

    @staticmethod
    def in_cube_field(model_id: str) -> str:
        return f"in:{model_id}"

    def is_in_cube(self, model_id: str) -> bool:
        return is_on(self.get(self.in_cube_field(model_id), ""))
