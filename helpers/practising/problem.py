"""One practice problem, and what it shows."""

import re
from functools import cached_property
from typing import Any

import pandas as pd
from IPython import get_ipython
from IPython.display import display

from helpers import datasets
from helpers.checking import Key, Verdict, capture, judge
from helpers.notebook import cards
from helpers.practising import record
from helpers.practising.story import Story
from helpers.questions import Posed
from helpers.questions.question import as_text

NEXT_STEPS = {
    "correct": "Run `practice` again for a new problem.",
    "unattempted": "Give your answer, as in `problem.check(answer)`.",
    "mistake": "Change your code and check again, or try `problem.hint()`.",
    "wrong": "Try `problem.hint()`. If you are still stuck, read `problem.solution()`.",
}


def needs_data(exercise: Posed) -> bool:
    return bool(re.search(r"^[^#\n]*\bdata\b", exercise.solution_code, re.MULTILINE))


class ShownVerdict(Verdict):
    def _ipython_display_(self) -> None:
        """Its card is on the screen already."""


class Problem:
    """A question on a sample of real data. Nothing about it is graded.

    Attributes
    ----------
    prompt : str
        The story and the question, in Markdown.
    data : DataFrame
        Your own copy. It has no columns if the question needs no data.
    solution_code : str
        Plain Python that takes `data` and sets `answer`.
    idea, unit : str
        What it practises, and the unit that teaches that.
    """

    def __init__(
        self, exercise: Posed, data: pd.DataFrame, story: Story, topic: str | None, seed: int
    ) -> None:
        self._exercise, self._data, self._story = exercise, data, story
        self.topic, self.seed, self.idea, self.unit = topic, seed, exercise.idea, exercise.unit
        self.data, self.solution_code = data.copy(), exercise.solution_code
        self._needs_data = needs_data(exercise)
        told = [story.text] if len(data.columns) else []
        if self._needs_data:
            have = "{} {} in a row" if story.in_time else "a random sample of {} {}"
            told.append(f"You have {have.format(len(data), story.cases)}.")
        self.prompt = "\n\n".join(filter(None, [" ".join(told), exercise.prompt(data)]))
        self._hints_shown, self._recorded = 0, False
        self._shown_in: int | None = None

    @cached_property
    def _key(self) -> Key:
        return self._exercise.key(self._data)

    def check(self, value: Any = ...) -> Verdict:
        """Show whether your answer is right, or which mistake it looks like. Try again freely."""
        verdict = judge(capture(value, self._key.form), self._key)
        lines = [verdict.message, NEXT_STEPS.get(verdict.outcome, "")]
        if verdict.outcome in ("correct", "mistake", "wrong"):
            lines.append(self._record(verdict.outcome == "correct", verdict.mistake))
        display(cards.card(cards.look_of(verdict), self.idea, lines), raw=True)
        return ShownVerdict(**dict(verdict))

    def hint(self) -> None:
        """Show a hint. Run it again for the next one."""
        hints = self._exercise.hints
        self._hints_shown = shown = min(self._hints_shown + 1, len(hints))
        lines = [f"{number}. {text}" for number, text in enumerate(hints[:shown], start=1)]
        more = "Run this again for another hint."
        lines.append(more if shown < len(hints) else f"To read more, see {self._lesson}.")
        display(cards.card(cards.LOOKS["hint"], self.idea, lines), raw=True)

    def solution(self) -> None:
        """Show a worked solution. A problem that you had not solved yet counts as missed."""
        key, note = self._key, self._record(right=False)
        code = "data = problem.data\n" * self._needs_data + self._exercise.question.steps
        imports = self.solution_code.removesuffix(self._exercise.question.steps)
        parts = [
            "**Solution.** " + " ".join(self._exercise.hints),
            f"```python\n{imports}{code}\n```",
        ]
        if key.form.kind not in ("model", "plot"):
            parts.append(f"This gives {key.right[0].text(key.form)}.")
        if key.form.kind == "choice" and "a" in key.form.options:
            reasons = sorted((v.text(key.form), m.message) for m in key.mistakes for v in m.values)
            parts.append("\n".join(f"- Not {letter}: {reason}" for letter, reason in reasons))
        _show_markdown(*parts, f"To read more, see {self._lesson}.", note)

    def show(self) -> None:
        """Show the problem again."""
        self._shown_in = _cell_number()
        again = f"{self.topic!r}, " * (self.topic is not None) + f"seed={self.seed}"
        table = credit = ""
        if self._needs_data:
            rows = self._data.head(3).to_string(index=False, float_format="{:g}".format)
            table = f"The data are in `problem.data`. These are the first rows:\n\n```\n{rows}\n```"
        if len(self._data.columns):
            book = datasets.codebook(self._story.data)
            credit = as_text(f" Data: {book.source} {book.credit}")
        _show_markdown(
            f"**Practice: {self.idea}** (unit {int(self.unit)})",
            self.prompt,
            table,
            "Work in a new cell, and end with `problem.check(answer)`. For help, run "
            "`problem.hint()` or `problem.solution()`.",
            f"<small>To get this problem again: `problem = practice({again})`.{credit}</small>",
        )

    def _ipython_display_(self) -> None:
        # As the last line of a cell, `practice(...)` has shown it already.
        if self._shown_in != _cell_number():
            self.show()

    def __repr__(self) -> str:
        return f"<Practice problem on {self.idea}, seed {self.seed}>"

    @property
    def _lesson(self) -> str:
        return f"“{self._exercise.section}” in lesson {int(self.unit)}"

    def _record(self, right: bool, mistake: str | None = None) -> str:
        """Record the first try. If that fails, say so."""
        if not self._recorded:
            self._recorded = True
            try:
                record.add(
                    record.Attempt(
                        idea=self.idea, unit=self.unit, seed=self.seed, right=right, mistake=mistake
                    )
                )
            except OSError:
                return (
                    f"This result is not remembered, because `{record.path()}` cannot be written."
                )
        return ""


def _cell_number() -> int | None:
    return getattr(get_ipython(), "execution_count", None)


def _show_markdown(*parts: str) -> None:
    text = "\n\n".join(filter(None, parts))
    display({"text/markdown": text, "text/plain": text}, raw=True)
