"""An attack that has been made, laid out so that its weapon, target and chips can be changed."""

from collections.abc import Sequence
from typing import TypeVar

from tracker.analysis.amending import CHOSEN
from tracker.controls.actions import Composer
from tracker.controls.draft import (
    chip_fields,
    on_or_off,
    one_of,
)
from tracker.controls.parts import Chip, Field, Menu
from tracker.controls.targeting import pick_weapon, target_menu
from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.prompts import Option
from tracker.rulesets.flashpoint.rules.assault import Assault, blades
from tracker.rulesets.flashpoint.rules.explosions import ShootCube
from tracker.rulesets.flashpoint.rules.keywords import handling_of
from tracker.rulesets.flashpoint.rules.opposed_rolls import MOST_EXTRA_DICE
from tracker.rulesets.flashpoint.rules.shooting import Shoot, Shot
from tracker.rulesets.flashpoint.rules.state import Arm, Match, Model
from tracker.rulesets.flashpoint.screen.assaults import lay_out_assault
from tracker.rulesets.flashpoint.screen.attacks import extra_dice, guns_of
from tracker.rulesets.flashpoint.screen.draft import SECOND, FlashpointDraft
from tracker.rulesets.flashpoint.screen.explosions import lay_out_explosion, tick_who_is_in_the_cube
from tracker.rulesets.flashpoint.screen.shots import lay_out_shot

A = TypeVar("A", bound=Shot | Assault)
T = TypeVar("T", Shoot, Assault)


def revise(fight: Match, attack: Command, draft: FlashpointDraft) -> Composer:
    """The composers finish a copy of the attack, so its kind and how it was paid for stay."""
    assert isinstance(attack, Shoot | ShootCube | Assault)
    actor = fight.find(attack.actor)
    assert actor is not None
    # A weapon that is aimed in another way would be another action, with other dice.
    guns = [gun for gun in guns_of(fight, actor) if handling_of(fight, gun).at_cube == isinstance(attack, ShootCube)]
    if isinstance(attack, Shoot):
        composer = _revise_shot(fight, actor, attack, guns, draft)
    elif isinstance(attack, ShootCube):
        composer = _revise_explosion(fight, actor, attack, guns, draft)
    else:
        composer = _revise_assault(fight, actor, attack, draft)
    spent = one_of(range(MOST_EXTRA_DICE + 1))(draft.get(f"{CHOSEN}extra", ""))
    if spent and isinstance(attack, Shoot | Assault):
        # The defender spent these at a prompt, so they show in the roll but are no part of the command.
        declared = attack.model_copy(update={"by_player": False})
        as_declared = FlashpointDraft({**draft, "defence_dice": str(spent), f"{CHOSEN}extra": ""})
        summary = revise(fight, declared, as_declared).summary
        composer = replace(composer, summary=summary)
    if not composer.options:
        return composer
    # The panel for amending draws only fields.
    return replace(composer, fields=(*composer.fields, Field("How", composer.options)), options=())


def _with_dice(fight: Match, actor: Model, attack: T, made: T, draft: FlashpointDraft) -> tuple[T, list[Chip]]:
    """The defender's “+1 Die” were for that model, so another target starts with none. Against a player, it is asked instead."""
    target, was_declared = fight.find(attack.target), not made.by_player
    assert target is not None
    dice = {"attack_dice": made.attack_dice, "defence_dice": made.defence_dice if target.id == made.target else 0}
    if draft.attack_dice is not None:
        dice["attack_dice"] = draft.attack_dice
    if draft.defence_dice is not None and was_declared:
        dice["defence_dice"] = draft.defence_dice
    standing = FlashpointDraft({name: str(number) for name, number in dice.items()})
    *_, controls = extra_dice(fight, actor, target, standing, offer_defence_dice=was_declared)
    return attack.model_copy(update=dice), controls


def _revise_shot(fight: Match, actor: Model, made: Shoot, guns: list[Arm], draft: FlashpointDraft) -> Composer:
    shoot, as_made = _aimed_again(fight, actor, made, guns, draft), _shot_fields(made, draft)
    draft = _aimed_as(draft, shoot)
    if made.second:
        second = _aimed_again(fight, actor, made.second, guns, draft.second)
        shoot, draft = shoot.model_copy(update={"second": second}), _aimed_as(draft, second, SECOND)
        as_made |= {SECOND + name: value for name, value in _shot_fields(made.second, draft.second).items()}
    shoot, dice = _with_dice(fight, actor, shoot, made, draft)
    composer = lay_out_shot(fight, actor, draft.laid_over(as_made), shoot, guns, guns)
    return replace(composer, options=(*composer.options, *dice))


def _shot_fields(made: Shot, draft: FlashpointDraft) -> dict[str, str]:
    """The shot as a draft, in the style that `draft` has switched on or off by name, if it has."""
    style: str = made.style
    for name, on in (("scoped", draft.scoped), ("blaze", draft.blaze)):
        if on:
            style = name
        elif on is False and style == name:
            style = "shot"
    return {"style": style, "ammo": on_or_off(made.explosive_ammo), **_aim_fields(made)}


def _aimed_as(draft: FlashpointDraft, attack: Shot | Assault, prefix: str = "") -> FlashpointDraft:
    """So that a pick which came to nothing does not count as a change."""
    return FlashpointDraft({**draft, f"{prefix}target": attack.target, f"{prefix}weapon": attack.weapon})


def _aim_fields(made: Shot | Assault) -> dict[str, str]:
    return {"target": made.target, "weapon": made.weapon, **chip_fields(made.chips)}


def _revise_assault(fight: Match, actor: Model, made: Assault, draft: FlashpointDraft) -> Composer:
    assault, dice = _with_dice(fight, actor, _aimed_again(fight, actor, made, blades(actor), draft), made, draft)
    targets = target_menu(fight, actor, fight.find(assault.target))
    composer = lay_out_assault(fight, actor, _aimed_as(draft, assault).laid_over(_aim_fields(made)), assault, targets)
    return replace(composer, options=(*composer.options, *dice))


def _aimed_again(fight: Match, actor: Model, made: A, weapons: Sequence[Arm], draft: FlashpointDraft) -> A:
    """A pick that makes no sense leaves the target or the weapon as it was, where a new attack would guess."""
    drafted = fight.find(draft.target)
    target = drafted.id if drafted and drafted.id != actor.id else made.target
    weapon = pick_weapon(weapons, replace(actor, last_weapon=made.weapon), draft)
    return made.model_copy(update={"target": target, "weapon": weapon.id})  # type: ignore[return-value]


def _revise_explosion(fight: Match, actor: Model, made: ShootCube, guns: list[Arm], draft: FlashpointDraft) -> Composer:
    was_caught = {model.id for model in made.aimed_at(fight)}
    draft = draft.laid_over({"lobbed": on_or_off(made.lobbed), **{draft.in_cube_field(id): "on" for id in was_caught}})
    shot = made
    gun = pick_weapon(guns, replace(actor, last_weapon=made.weapon), draft)
    if gun.id != made.weapon:
        # A ruling that let one weapon be lobbed says nothing of another.
        shot = shot.model_copy(update={"weapon": gun.id, "lobbed": False})
    if made.to:
        shot, menu = _pick_cube(fight, shot, draft)
        return lay_out_explosion(fight, actor, draft, shot, guns, (menu,))
    caught, ticks = tick_who_is_in_the_cube(fight, actor, draft)
    if set(caught) != was_caught:
        shot = shot.model_copy(update={"in_cube": caught})
    return lay_out_explosion(fight, actor, draft, shot, guns, ticks)


def _pick_cube(fight: Match, shot: ShootCube, draft: FlashpointDraft) -> tuple[ShootCube, Menu]:
    """The board shows the present, so another cube is picked by who stood in it then, and not by a tap."""
    placed = [model for model in fight.combatants if model.at]
    aimed = next((model for model in placed if model.id == draft.target), None)
    if aimed:
        shot = shot.model_copy(update={"to": aimed.at, "level": aimed.level})
    options = (Option("", "Where it was aimed"), *(Option(model.id, f"{model.called}’s cube") for model in placed))
    return shot, Menu(label="Target", field="target", options=options, value=aimed.id if aimed else "")
