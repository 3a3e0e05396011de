"""What a screen has picked for a Beyond action."""

from tracker.controls.draft import ACTOR, ATTACK, TARGET, WEAPON, Draft, DraftField, OptionalField, Owners, one_of
from tracker.rulesets.beyond.rules.attack import MOST_ADJUSTMENT
from tracker.rulesets.beyond.rules.attempts import SAVED
from tracker.rulesets.beyond.rules.checks import NUMBERS
from tracker.rulesets.beyond.rules.sheets import BAND_NAMES

ADJUSTMENTS = range(-MOST_ADJUSTMENT, MOST_ADJUSTMENT + 1)
STEPS = range(1, 4)
# Starts the fields that say who is in a blast, where there is no map.
CAUGHT = "caught:"


class BeyondDraft(Draft):
    # None leaves the choice to the rules, and an empty one is no Career.
    career = OptionalField(str, of=ACTOR)
    # The GM's word on an attack.
    adjustment = DraftField(one_of(ADJUSTMENTS), of=TARGET)
    steps = DraftField(one_of(STEPS), of=ATTACK)
    # For Interact: what is done, and the check if there is one.
    text = DraftField(str, of=ACTOR)
    number = DraftField(one_of(NUMBERS), of=ACTOR)
    attribute = DraftField(str, of=ACTOR)

    actors_chips = (
        "aim", "wounded", "stunned", "zero-g", "ran", "assisted", "trait-", SAVED,
        "surprised", "position", "bad-position", "momentum", "movement", "own-cover",
    )  # fmt: skip

    def owners_of(self, name: str) -> Owners:
        if name.startswith(CAUGHT):
            return WEAPON
        return ATTACK if name.startswith(self.band_field("")) else super().owners_of(name)

    def action_or(self, usual: str) -> str:
        """An emptied action is a choice too: it closes the composer."""
        return self.action if "action" in self else usual

    @staticmethod
    def band_field(scope: str) -> str:
        return f"band{scope}"

    def band(self, scope: str) -> int | None:
        return one_of(range(len(BAND_NAMES)))(self.get(self.band_field(scope), ""))
