"""What each keyword does to an attack. A keyword that is not here is shown as “apply by hand”."""

from collections.abc import Callable, Iterable

from tracker.engine.modifiers import Modifier
from tracker.rulesets.flashpoint.plan import Plan
from tracker.rulesets.flashpoint.sheets import Keyword

Effect = Callable[[Plan, int], None]


def _optics(plan: Plan, n: int) -> None:
    if plan.mode != "explosion":
        plan.attack.modifiers.append(Modifier("optics", "Optics", 1, fixed=True))
        plan.attack.headshot_from = 7


def _sniper_scope(plan: Plan, n: int) -> None:
    if plan.mode == "scoped":
        plan.attack.modifiers.append(Modifier("scope", "Sniper Scope", 2, fixed=True))
        plan.attack.headshot_from = 7


def _weight_of_fire(plan: Plan, n: int) -> None:
    if plan.mode != "explosion":
        plan.attack.rerolls += n


def _esd(plan: Plan, n: int) -> None:
    plan.punch.esd += n


def _lethal(plan: Plan, n: int) -> None:
    plan.punch.lethal += n


def _guarded(plan: Plan, n: int) -> None:
    if plan.mode != "explosion":
        plan.attack.headshots_add_dice = False


ATTACKING: dict[str, Effect] = {
    "Optics": _optics,
    "Sniper Scope": _sniper_scope,
    "Weight of Fire": _weight_of_fire,
    "ESD": _esd,
    "Lethal": _lethal,
}
ATTACKED: dict[str, Effect] = {"Guarded": _guarded}
AUTOMATED = {*ATTACKING, *ATTACKED, "Energy Shield", "Explosive", "Frag", "Long"}


def by_hand(keywords: Iterable[Keyword]) -> list[str]:
    return [str(keyword) for keyword in keywords if keyword.name not in AUTOMATED]


def apply_keywords(plan: Plan, attacking: tuple[Keyword, ...]) -> Plan:
    for effects, keywords in ((ATTACKING, attacking), (ATTACKED, plan.target.sheet.keywords)):
        for keyword in keywords:
            if effect := effects.get(keyword.name):
                effect(plan, keyword.n or 0)
        plan.by_hand += [name for name in by_hand(keywords) if name not in plan.by_hand]
    return plan
