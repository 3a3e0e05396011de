"""Rolling a formula in a step, so that its dice can be real ones: each face, or one total."""

from dataclasses import dataclass

from tracker.engine.copying import replace
from tracker.engine.formulas import Dice, Formula, summed
from tracker.engine.play import AnyPlay
from tracker.engine.prompts import Answer, DicePrompt, source_of
from tracker.engine.story import Die, Line, Roll, Span, Throw


@dataclass(frozen=True)
class Thrown:
    of_dice: int
    throws: tuple[Throw, ...] = ()
    source: str = ""

    def roll(self, label: str, bonus: int | None, detail: str = "") -> Roll:
        """With no `bonus`, only the dice are shown."""
        result: Line = (Span(f"dice {self.of_dice} "),) if self.source and not self.throws else ()
        if bonus is not None:
            result += summed(self.of_dice, bonus) if self.source else (Span(str(bonus), "strong"),)
        return Roll(label=label, throws=self.throws, result=result, detail=detail, source=self.source)


@dataclass(frozen=True, kw_only=True)
class Throwing:
    formula: Formula
    key: str
    owner: str
    label: str
    # 1 rolls it twice and keeps the higher, and -1 the lower.
    keep: int = 0
    automatic: bool = False

    @property
    def prompts(self) -> list[DicePrompt]:
        """One for each kind of dice. A key has the sides in it, so that an amendment never reuses a face for another die."""
        every, times = self.formula.dice, 2 if self.keep else 1
        prompts = [
            DicePrompt(
                key=f"{self.key}.{n}.d{dice.sides}",
                owner=self.owner,
                label=f"{self.label}, the {dice}" if every[1:] else self.label,
                count=dice.count * times,
                sides=dice.sides,
                automatic=self.automatic,
            )
            for n, (_, dice) in enumerate(every)
        ]
        if sum(each.count for each in prompts) > 1 or any(dice.explodes for _, dice in every):
            words = " ".join(f"{'+' if sign > 0 else '−'} {dice}" for sign, dice in every).removeprefix("+ ")
            words += {1: ", the higher of two", -1: ", the lower of two"}.get(self.keep, "")
            prompts[0] = replace(prompts[0], countable_as=words, totals=self.formula.span)
        return prompts

    def throw(self, play: AnyPlay) -> Thrown:
        answers: list[Answer] = []
        runs = []
        for prompt, (_, dice) in zip(self.prompts, self.formula.dice, strict=True):
            answers.append(play.dice(prompt))
            if answers[0].successes is not None:
                return Thrown(answers[0].successes, source="real dice")
            runs.append(_exploded(play, prompt, dice, answers))
        return self.judged(runs, answers) if answers else Thrown(0)

    def judged(self, runs: list[list[list[int]]], answers: list[Answer]) -> Thrown:
        """`runs` has, for each kind of dice, each die with those that it added."""
        tries = [self._faces(runs, n) for n in range(2 if self.keep else 1)]
        best = max(tries, key=lambda faces: self.keep * self.formula.of_dice(faces))
        shown = [faces if faces is best else list(map(_dropped, faces)) for faces in tries]
        throws = tuple(throw for faces in shown for throw in self.formula.throws(faces))
        return Thrown(self.formula.of_dice(best), throws, source_of(*answers))

    def _faces(self, runs: list[list[list[int]]], attempt: int) -> list[tuple[Die, ...]]:
        pairs = zip(self.formula.dice, runs, strict=True)
        return [dice.judged(own[attempt * dice.count :][: dice.count]) for (_, dice), own in pairs]


def _exploded(play: AnyPlay, prompt: DicePrompt, dice: Dice, answers: list[Answer]) -> list[list[int]]:
    """The runs that start with the last of the `answers`. It adds those that it asks for."""
    runs = [[face] for face in answers[-1].faces]
    while dice.explodes and (going := [run for run in runs if run[-1] == dice.sides]):
        again = replace(prompt, key=f"{prompt.key}+{len(going[0])}", count=len(going), countable_as="", totals=None)
        answers.append(play.dice(replace(again, label=f"{prompt.label}: roll each {dice.sides} again")))
        for run, face in zip(going, answers[-1].faces, strict=True):
            run.append(face)
    return runs


def _dropped(dice: tuple[Die, ...]) -> tuple[Die, ...]:
    return tuple(replace(die, look="dropped") for die in dice)
