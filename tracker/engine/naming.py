"""Names and badges for copies of one template.

A hidden or aliased copy has a letter, and takes the next number only when it is revealed: "Raider 1, Raider 3" would tell the
players that there is a Raider 2.
"""

from collections import Counter
from string import ascii_uppercase

from tracker.engine.copying import replace
from tracker.engine.state import AnyFight, Combatant, F


def settle_names(fight: F, *, by_side: bool) -> F:
    """Name whoever lacks a number. With `by_side`, copies are counted within a side and badges read B1, B2, R1."""
    combatants = fight.combatants
    if fight.phase == "preparing":
        # Players have seen nothing yet, so gaps can still be closed.
        combatants = tuple(replace(c, number=0, letter=0, slot=0) for c in combatants)
    unsettled = sorted((c for c in combatants if not (c.number and c.slot)), key=lambda c: c.joined)
    if not unsettled:
        return fight

    def family(combatant: Combatant) -> tuple[str, str]:
        return combatant.stem, combatant.side if by_side else ""

    everyone = Counter(family(c) for c in combatants)
    known = Counter(family(c) for c in combatants if c.number or not (c.hidden or c.alias))
    numbers: Counter[tuple[str, str]] = Counter()
    letters: Counter[tuple[str, str]] = Counter()
    slots: Counter[str] = Counter()
    # The log has the names of those who have gone, so they are not given again.
    for c in combatants + (() if fight.phase == "preparing" else fight.offstage):
        numbers[family(c)] = max(numbers[family(c)], c.number)
        letters[family(c)] = max(letters[family(c)], c.letter)
        slots[c.side] = max(slots[c.side], c.slot)

    settled = {}
    for c in unsettled:
        key = family(c)
        if not c.number and (c.hidden or c.alias):
            letters[key] += not c.letter
            letter, is_one_of_several = c.letter or letters[key], max(everyone[key], letters[key]) > 1
            c = replace(c, letter=letter, name=f"{c.stem} {_letters(letter)}" if is_one_of_several else c.stem)
        elif not c.number:
            numbers[key] += 1
            c = replace(
                c,
                number=numbers[key],
                name=f"{c.stem} {numbers[key]}" if known[key] > 1 or numbers[key] > 1 else c.stem,
            )
        if not c.slot and not c.hidden:
            slots[c.side] += 1
            c = replace(c, slot=slots[c.side])
        badge = f"{_side_letter(fight, c.side)}{c.slot or '?'}" if by_side else initials(c.name)
        settled[c.id] = replace(c, badge=badge)
    for c in combatants:
        # A lone copy that is joined by a second becomes number 1.
        if c.id not in settled and c.kind == "template" and c.name == c.stem and numbers[family(c)] > c.number:
            name = f"{c.stem} {c.number}"
            settled[c.id] = replace(c, name=name, badge=c.badge if by_side else initials(name))
    return replace(fight, combatants=tuple(settled.get(c.id, c) for c in combatants))


def _side_letter(fight: AnyFight, side_id: str) -> str:
    """Its initial, unless two sides share one."""
    letters = {side.id: next(filter(str.isalnum, side.name), side.name[0]).upper() for side in fight.sides}
    return letters[side_id] if len(set(letters.values())) == len(letters) else side_id.upper()


def initials(name: str) -> str:
    *words, last = name.split()
    if words and len(last) <= 3 and (last.isdigit() or (len(last) == 1 and last.isupper())):
        return name[0].upper() + last
    letters = [character for character in name if character.isalnum()] or list(name)
    return "".join(letters[:2]).capitalize()


def _letters(position: int) -> str:
    rest, last = divmod(position - 1, len(ascii_uppercase))
    return (_letters(rest) if rest else "") + ascii_uppercase[last]
