"""A lesson's exercises. The notebook declares them itself, and nothing is recorded or graded."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from IPython.display import display

from helpers.checking import Exercise, Key, Verdict, capture, judge
from helpers.errors import UserError, did_you_mean
from helpers.notebook import cards


@dataclass
class _Prepared:
    exercise: Exercise
    data: pd.DataFrame
    hints_shown: int = 0

    @cached_property
    def key(self) -> Key:
        return self.exercise.key(self.data)

    def verdict(self, value: Any) -> Verdict:
        return judge(capture(value, self.key.form), self.key)


_prepared: dict[str, _Prepared] = {}


def prepare(data: pd.DataFrame, *exercises: Exercise) -> None:
    """Make exercises known to `check` and `hint`. They are judged on `data` as it is now."""
    _prepared.update({each.name: _Prepared(each, data.copy()) for each in exercises})


def check(name: str, value: Any = ...) -> None:
    """Check your answer to a lesson's exercise. It is not graded, so try as often as you like.

    Parameters
    ----------
    name : str
        The exercise's variable, in quotes.
    value
        Your answer.
    """
    verdict = _named(name).verdict(value)
    next_step = {
        "unattempted": "Replace the three dots with your answer, and run the cell again.",
        "wrong": f'For a hint, run `hint("{name}")`. There is also a solution below this cell.',
    }.get(verdict.outcome, "")
    display(cards.card(cards.look_of(verdict), f"`{name}`", [verdict.message, next_step]), raw=True)


def hint(name: str) -> None:
    """Show a hint for an exercise of this lesson. Run it again for the next one."""
    prepared = _named(name)
    hints = prepared.key.form.hints
    prepared.hints_shown = shown = min(prepared.hints_shown + 1, len(hints))
    lines = [f"{number}. {text}" for number, text in enumerate(hints[:shown], start=1)]
    more = shown < len(hints)
    lines.append(
        "Run this again for another hint." if more else "A solution is below the exercise."
    )
    display(cards.card(cards.LOOKS["hint"], f"`{name}`", lines), raw=True)


def prove(name: str, solution: str, variables: dict[str, Any]) -> None:
    """Run a solution, and raise unless it passes the exercise's check.

    It runs on a copy of the notebook's variables, so later cells see the blanks still unfilled.
    """
    prepared = _named(name)
    scope = variables | {name: ...}
    exec(solution, scope)
    verdict = prepared.verdict(scope[name])
    if verdict.outcome != "correct":
        raise UserError(f"The solution of `{name}` does not pass its check. {verdict.message}")


def _named(name: str) -> _Prepared:
    if not isinstance(name, str):
        raise UserError('Give the name in quotes first, as in `check("slope", slope)`.')
    if name not in _prepared:
        advice = did_you_mean(name, _prepared) or (
            " Run the cells at the top of the lesson first, including the folded one."
        )
        raise UserError(f"The exercise `{name}` is not known.{advice}")
    return _prepared[name]
