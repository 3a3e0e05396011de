"""The review of what ending a fight would leave on the characters' records."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from tracker.engine.commands.flow import End
from tracker.engine.documents import Json
from tracker.engine.prompts import Answers, ChoicePrompt
from tracker.engine.state import Combatant, Spoil
from tracker.engine.step import Done, Needs, step, step_with_app_dice
from tracker.engine.story import Span
from tracker.models import Encounter
from tracker.queries.faces import Token
from tracker.queries.notices import sentence
from tracker.queries.record_faces import RecordFaces
from tracker.queries.table import Table


@dataclass(frozen=True, kw_only=True)
class Lasting:
    combatant: Combatant
    # As it came to the fight, if that is known, and as it is.
    came: Span | None = None
    now: Span
    # With the default answer to its question, if it has one.
    afterwards: Span
    question: ChoicePrompt | None
    # What its record says, if that was changed since the fight began.
    changed_to: Span | None
    record: Json
    token: Token | None = None


@dataclass(frozen=True)
class Review:
    result: str
    rows: list[Lasting]
    # The action in progress and the players' requests, which the ending leaves undone.
    unfinished: tuple[str, ...] = ()


def the_dead(encounter: Encounter, answers: Answers) -> set[str]:
    """The ids of those whom the ending, with these answers, leaves unfit to go on."""
    game = encounter.campaign.game
    ended = step(game.rules, encounter.read_fight(), End(), answers)
    lasting = (
        {c.id: game.rules.lasting_condition(c) for c in ended.state.individuals} if isinstance(ended, Done) else {}
    )
    read = game.rules.condition_format.load
    return {id for id, condition in lasting.items() if condition and not game.presenter.fit_to_fight(read(condition))}


def weapons_of_the_fallen(encounter: Encounter) -> list[Spoil]:
    """Those of its foes that the campaign has a record of, and that are not used up."""
    rules = encounter.campaign.game.rules
    fallen = (c for c in encounter.read_fight().combatants if c.is_foe and not c.able)
    dropped = Counter(
        (name, c.uses_gone.get(name, 0))
        for c in fallen
        for name, uses in {weapon.name: rules.uses_of(weapon.stats) for weapon in c.weapons}.items()
        if not 0 < uses <= c.uses_gone.get(name, 0)
    )
    known = set(
        encounter.campaign.weapons.filter(name__in={name for name, _ in dropped}).values_list("name", flat=True)
    )
    return [
        Spoil(name=name, count=count, used=used) for (name, used), count in sorted(dropped.items()) if name in known
    ]


def review(encounter: Encounter) -> Review:
    game, fight = encounter.campaign.game, encounter.read_fight()
    asked = step(game.rules, fight, End(), {})
    questions = {p.about: p for p in asked.prompts if isinstance(p, ChoicePrompt)} if isinstance(asked, Needs) else {}
    by_default = step_with_app_dice(game.rules, fight, End(), {}, lambda sides: 1, lambda prompt: True)
    ended = by_default.state if isinstance(by_default, Done) else None
    appearances = {each.character_id: each for each in encounter.appearances.select_related("character")}

    def described(condition: Any) -> Span | None:
        return game.presenter.describe_condition(game.rules.condition_format.load(condition))

    rows = []
    for before, after in zip(fight.individuals, ended.individuals, strict=True) if ended else ():
        lasting, appearance = game.rules.lasting_condition(after), appearances.get(before.record_id or 0)
        if lasting is not None and appearance and (afterwards := described(lasting)):
            gauge, record = game.presenter.gauge(before), appearance.character.condition
            row = Lasting(
                combatant=before,
                came=described(appearance.brought) if appearance.brought else None,
                now=Span(gauge.word, gauge.tone),
                afterwards=afterwards,
                question=questions.get(before.id),
                changed_to=described(record) if appearance.differs_from(appearance.brought) else None,
                record=record,
                token=RecordFaces(encounter.campaign).of_combatant(before),
            )
            rows.append(row)
    queued = (each for each in Table(encounter.campaign_id).proposals(encounter) if each.is_queued)
    unfinished = tuple(sentence(each.label) for each in (encounter.read_pending(), *queued) if each)
    return Review(game.presenter.result(fight).text, rows, unfinished)
