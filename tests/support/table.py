"""A fight played straight through `step`, with no database. Combatants' ids are their names."""

from dataclasses import replace

from tracker.engine.commands.flow import Begin, NextTurn, RollInitiative, Start
from tracker.engine.commands.mapping import Move, SetMap
from tracker.engine.commands.roster import Add, Arrival
from tracker.engine.maps.terrain import Map
from tracker.engine.play import Refused
from tracker.engine.prompts import Answer, ChoicePrompt
from tracker.engine.state import CharacterSnapshot, WeaponSnapshot
from tracker.engine.step import Done, Needs, step_with_app_dice
from tracker.engine.story import plain
from tracker.rulesets import GAMES
from tracker.rulesets.flashpoint.content.parsing import read_keywords
from tracker.rulesets.flashpoint.rules.state import CommandDie


class Table:
    def __init__(self, game, **settings):
        self.game = GAMES[game]
        self.rules = self.game.rules
        self.fight = self.rules.new_fight(document(self.rules.settings_format, **settings))
        self.events = []
        self.asked = []

    def __getitem__(self, name):
        return self.fight.find(name)

    def add(
        self, name, side="a", *, kind="named", hidden=False, weapon=None, ids=None, grouped=False, due=None, **sheet
    ):
        weapons = [weapon] if isinstance(weapon, dict) else weapon or []
        recruit = CharacterSnapshot(
            record_id=hash(name),
            name=name,
            kind=kind,
            sheet=document(self.rules.sheet_format, **sheet),
            condition=document(self.rules.condition_format),
            weapons=[
                WeaponSnapshot(
                    id=f"gun{n or ''}", name=f"Gun{n or ''}", stats=document(self.rules.weapon_format, **stats)
                )
                for n, stats in enumerate(weapons)
            ],
        )
        self.do(
            Add(
                arrivals=[Arrival(recruit=recruit, ids=ids or [name], side=side, hidden=hidden)],
                grouped=grouped,
                due=due,
            )
        )
        return self

    def start(self, **dice):
        """`dice` gives the total of each one's initiative dice. The rest roll 2."""
        self.do(Begin())
        if self.fight.phase == "initiative":
            for combatant in self.fight.combatants:
                if self[combatant.id].initiative is None and not combatant.waiting:
                    self.roll_initiative(combatant.id, dice.get(combatant.id, 2))
            self.do(Start())
        return self

    def lay(self, *terrain, kind="square", **spaces):
        self.do(SetMap(map=Map(kind=kind, terrain=terrain)))
        for name, space in spaces.items():
            self.do(Move(actor=name, to=space, place=True))
        return self

    def roll_initiative(self, name, total):
        self.do(RollInitiative(who=name), f"{total // 2}{total - total // 2}")

    def attempt(self, command, *replies):
        """Each reply answers the next prompt: faces as text, successes as a number, or choices as a list."""
        answers, self.asked = {}, []
        result = self._step(command, answers)
        for reply in replies:
            assert isinstance(result, Needs), f"{reply!r} was not asked for: {getattr(result, 'reason', 'done')}"
            prompt = result.prompts[0]
            self.asked.append(prompt)
            answers[prompt.key] = answer_to(prompt, reply)
            result = self._step(command, answers)
        return result

    def _step(self, command, answers):
        """The first side wins every roll-off, and every Command Die that the app rolls is a Special Order."""

        def roll(sides):
            return 8 if sides == 8 and not answers else 6

        return step_with_app_dice(
            self.rules, self.fight, command, answers, roll, lambda prompt: getattr(prompt, "automatic", False)
        )

    def deal(self, side, *faces):
        team = replace(self.fight.team(side), dice=tuple(map(CommandDie, faces)))
        self.fight = self.fight.with_team(side, team)

    def do(self, command, *replies):
        result = self.attempt(command, *replies)
        assert isinstance(result, Done), result
        self.fight = result.state
        self.events += result.events
        return result

    def refusal(self, command, *replies):
        result = self.attempt(command, *replies)
        assert isinstance(result, Refused), result
        return result.reason

    def prompt(self, command, *replies):
        result = self.attempt(command, *replies)
        assert isinstance(result, Needs), getattr(result, "reason", "it finished")
        return result.prompts[0]

    def next(self, times=1):
        """Whose turns followed."""
        turns = []
        for _ in range(times):
            self.do(NextTurn())
            turns.append(self.fight.current)
        return turns

    def change(self, name, /, **fields):
        self.fight = self.fight.with_combatant(replace(self[name], **fields))

    @property
    def order(self):
        return [combatant.id for combatant in self.fight.combatants]

    @property
    def log(self):
        return [plain(event.story.title) for event in self.events]

    @property
    def public_log(self):
        return [plain(event.public.title) for event in self.events if event.public]

    @property
    def story(self):
        return next(event.story for event in reversed(self.events) if event.story.outcomes)


def document(format, **fields):
    if isinstance(fields.get("keywords"), str):
        fields["keywords"] = read_keywords(fields["keywords"])
    return format.dump(format.shape(**fields))


def answer_to(prompt, reply) -> Answer:
    if isinstance(prompt, ChoicePrompt):
        return prompt.picked(reply)
    return prompt.counted(str(reply)) if isinstance(reply, int) else prompt.typed(reply)
