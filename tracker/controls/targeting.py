"""Preselecting and offering targets and weapons, so that the usual attack needs no choices."""

from collections.abc import Sequence
from typing import Any, TypeVar

from tracker.controls.draft import ABOUT, Draft
from tracker.controls.parts import Menu
from tracker.engine.prompts import Option
from tracker.engine.state import AnyFight, C, Combatant, Fight, Weapon

W = TypeVar("W", bound=Weapon[Any])


def pick_target(fight: Fight[C], actor: Combatant, draft: Draft) -> C | None:
    """The drafted target, else one standing that chips were picked for or the last one, else the nearest in sight."""
    drafted = fight.find(draft.target)
    if drafted and drafted.id != actor.id:
        return drafted
    enemies = (c for c in fight.combatants if c.side != actor.side and c.is_contender)
    standing = [c for c in enemies if c.able and not (c.waiting and c.hidden)]

    def in_sight(other: C) -> bool:
        return not (fight.map and actor.at and other.at) or fight.map.sees(actor.at, other.at)

    in_hand = draft.get(ABOUT + "target") if draft.get(ABOUT + "actor") == actor.id else None

    def rank(c: C) -> tuple[bool, bool, bool, bool, int]:
        is_off_the_map = bool(actor.at) and not c.at
        return c.id != in_hand, c.id != actor.last_target, c.hidden, is_off_the_map, fight.distance(actor, c) or 0

    standing.sort(key=rank)
    return next(filter(in_sight, standing), next(iter(standing), None))


def target_menu(fight: AnyFight, actor: Combatant, target: Combatant | None) -> Menu:
    others = sorted((c for c in fight.combatants if c.id != actor.id), key=lambda c: (c.side == actor.side, not c.able))
    options = tuple(Option(c.id, c.called) for c in others)
    if target is None:
        options = (Option("", "Pick a target"), *options)
    return Menu(label="Target", field="target", options=options, value=target.id if target else "")


def pick_friend(friends: Sequence[C], draft: Draft) -> tuple[C, Menu]:
    """Whom to help, and the menu for that. It leaves the target of an attack alone."""
    friend = min(friends, key=lambda c: (c.id != draft.selected, c.id != draft.target))
    options = tuple(Option(c.id, c.called) for c in friends)
    return friend, Menu(label="Target", field="selected", options=options, value=friend.id)


def pick_weapon(weapons: Sequence[W], actor: Combatant, draft: Draft) -> W:
    """The drafted weapon, else the last one used, else the first."""
    return min(weapons, key=lambda weapon: (weapon.id != draft.weapon, weapon.id != actor.last_weapon))


def weapon_menu(weapons: Sequence[Weapon[Any]], chosen: Weapon[Any]) -> Menu:
    options = tuple(Option(weapon.id, weapon.title) for weapon in weapons)
    return Menu(label="Weapon", field="weapon", options=options, value=chosen.id)
