"""What a fight does to the records of the named characters in it, and the undoing of that."""

from tracker.engine.state import AnyFight
from tracker.models import Appearance, Character, Encounter
from tracker.services import spoils
from tracker.services.writing import Rejected


def keep_records_in_step(encounter: Encounter, before: AnyFight, after: AnyFight) -> None:
    """Called whenever the head moves, in either direction."""
    if before.phase == "ended" and after.phase != "ended":
        _reopen(encounter)
        spoils.take_back(encounter, before)
    if cast_of(before) != cast_of(after):
        _recast(encounter, after)
    if after.phase == "ended" and before.phase != "ended":
        _close(encounter, after)
        spoils.hand_out(encounter, after)


def cast_of(fight: AnyFight) -> set[int]:
    return set() if fight.phase == "preparing" else {c.record_id for c in fight.individuals if c.record_id}


def _recast(encounter: Encounter, fight: AnyFight) -> None:
    cast, rules = cast_of(fight), encounter.campaign.game.rules
    elsewhere = Appearance.objects.filter(character__in=cast).exclude(encounter=encounter)
    if busy := elsewhere.exclude(encounter__phase="ended").first():
        raise Rejected(f"{busy.character} is still in “{busy.encounter}”. End that {rules.nouns.fight} first.")
    encounter.appearances.exclude(character__in=cast).delete()
    for character in Character.objects.filter(pk__in=cast).exclude(appearances__encounter=encounter).order_by("pk"):
        combatant = next(c for c in fight.individuals if c.record_id == character.pk)
        # Redo brings it in as it was the first time. If its record has moved on since, the ending has to ask.
        is_stale = rules.with_condition(combatant, character.condition) != combatant
        brought = rules.lasting_condition(combatant) if is_stale else character.condition
        encounter.appearances.create(character=character, brought=brought)


def _close(encounter: Encounter, fight: AnyFight) -> None:
    rules = encounter.campaign.game.rules
    lasting = {c.record_id: rules.lasting_condition(c) for c in fight.individuals if c.id not in fight.records_kept}
    for appearance in encounter.appearances.select_related("character"):
        if (condition := lasting.get(appearance.character_id)) is None:
            continue
        if appearance.differs_from(appearance.brought) and appearance.differs_from(appearance.reviewed):
            word = rules.nouns.fight
            raise Rejected(
                f"{appearance.character}’s record was changed during this {word}. Press “End {word}” to say which stands."
            )
        appearance.before, appearance.after = appearance.character.condition, condition
        appearance.save()
        Character.objects.filter(pk=appearance.character_id).update(condition=condition)


def _reopen(encounter: Encounter) -> None:
    for appearance in encounter.appearances.select_related("character"):
        character = appearance.character
        if later := character.appearances.filter(pk__gt=appearance.pk).first():
            raise Rejected(f"The ending cannot be undone: {character} has fought in “{later.encounter}” since.")
        if appearance.after is None:
            continue
        if appearance.differs_from(appearance.after):
            raise Rejected(f"The ending cannot be undone: {character} has recovered, or been changed, since.")
        Character.objects.filter(pk=character.pk).update(condition=appearance.before)
        appearance.before = appearance.after = None
        appearance.save()
