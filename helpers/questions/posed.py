"""The exercise that a template gives: it can also word its prompt and show its solution."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from typing import Any

import numpy as np
import pandas as pd

from helpers.checking import Answer, AnyOf, Exercise, Form, Mistake
from helpers.checking.judging import MistakenValue
from helpers.checking.precision import places
from helpers.errors import UserError
from helpers.questions import following, rounding
from helpers.questions.question import Question, imports_for, with_labels
from helpers.questions.sample import Sample
from helpers.questions.variants import Variants, values_of
from helpers.questions.working import Working

Frames = Callable[[pd.DataFrame], pd.DataFrame]
SETTINGS = (
    *("points", "decimals", "documented", "mistakes", "hints", "follows", "printed"),
    *("on", "idea", "unit", "section"),
)


def unchanged(data: pd.DataFrame) -> pd.DataFrame:
    return data


@dataclass(frozen=True, kw_only=True)
class Posed(Exercise):
    """An `Exercise` whose mistakes, rounding and follow-through come from its formula."""

    question: Question
    template: str = ""
    roles: Mapping[str, Any] = field(default_factory=dict)
    earlier: Sequence[Exercise] = ()
    printed: Mapping[str, int] = field(default_factory=dict)
    on: Frames = unchanged

    def prompt(self, data: pd.DataFrame | None = None) -> str:
        """The question in Markdown, with the labels in `data.attrs["labels"]`."""
        asked = self.question
        if asked.inputs:
            call = f"{self.name}({', '.join(inspect.signature(asked.formula).parameters)})"
            task = f"Write a function `{call}` that returns {asked.ask}."
        else:
            task = f"Set `{self.name}` to {asked.ask}."
        exact = f"Give at least {places(self.decimals)}." if self.decimals else ""
        if asked.pvalue:
            exact += " Do not round a very small p value to 0."
        text = " ".join(filter(None, [asked.given, task, asked.then, exact * (not asked.inputs)]))
        return with_labels(text, {} if data is None else data.attrs.get("labels", {}))

    @property
    def solution_code(self) -> str:
        """Code that takes `data` and sets `answer`."""
        steps = self.question.steps
        return "\n".join([*imports_for(steps), "", steps]).strip()

    def _beyond_the_reference(
        self, data: pd.DataFrame, form: Form, right: tuple[Answer, ...]
    ) -> tuple[tuple[Answer, ...], tuple[MistakenValue, ...]]:
        _, declared = super()._beyond_the_reference(data, form, right)
        variants = Variants(self.question, Sample(self.on(data)), form, right, self.printed)
        copied = [
            *rounding.as_printed(variants.steps, self.printed),
            *following.with_own(variants.steps, list(self._earlier_as_rounded(data))),
        ]
        return variants.accepted(copied), variants.mistaken(declared)

    def _earlier_as_rounded(self, data: pd.DataFrame) -> Iterator[tuple[Any, Any]]:
        """An earlier answer may be used at the decimals that its own question asked for."""
        for exercise in self.earlier:
            if exercise.decimals is not None and not exercise.inputs:
                value = _right_value(exercise, data)
                yield value, rounding.to_decimals(exercise.decimals)(value)

    @property
    def declared_mistakes(self) -> Sequence[Mistake]:
        return self.mistakes[len(self.question.mistakes) :]


def posed(
    name: str,
    question: Question,
    *,
    mistakes: Sequence[Mistake] = (),
    hints: Sequence[str] = (),
    follows: Sequence[Exercise] | Exercise | Callable[..., Any] = (),
    on: Frames = unchanged,
    **settings: Any,
) -> Posed:
    """Make an exercise of a question.

    Parameters
    ----------
    mistakes, hints
        Added to the question's own. A mistake's function takes the data frame.
    follows
        The earlier exercises that this one builds on, or a function as for `Exercise`.
    printed
        The decimals to which the notebook prints kinds of step, such as `{"mean": 2, "sd": 2}`.
    on
        Makes the data frame that the question is about from that of its part.
    """
    if callable(follows):
        earlier: Sequence[Exercise] = ()
        follow: Callable[..., Any] | None = follows
    else:
        earlier = [follows] if isinstance(follows, Exercise) else list(follows)
        if not all(isinstance(exercise, Exercise) for exercise in earlier):
            raise UserError(f"`follows` of `{name}` takes earlier exercises, not their names.")
        follow = _follow(question, earlier, on) if earlier else None

    def on_frame(formula: Any) -> Any:
        if question.inputs or not callable(formula):
            return formula
        return wraps(formula)(lambda data: formula(Sample(on(data))))

    taken = {mistake.name for mistake in mistakes}
    question = replace(question, mistakes=[m for m in question.mistakes if m.name not in taken])
    settings = {"decimals": question.decimals, **settings}
    return Posed(
        name,
        on_frame(question.formula),
        question=question,
        earlier=earlier,
        on=on,
        follows=follow,
        mistakes=[*(replace(m, value=on_frame(m.value)) for m in question.mistakes), *mistakes],
        hints=[*question.hints, *hints],
        pvalue=question.pvalue,
        within=question.within,
        options=question.options,
        inputs=question.inputs,
        same_coefficients=question.same_coefficients,
        **settings,
    )


def _right_value(exercise: Exercise, data: pd.DataFrame) -> Any:
    value = exercise.evaluate(exercise.reference, data)[0]
    return np.array(value) if isinstance(value, tuple | list) and not exercise.options else value


def _follow(question: Question, earlier: Sequence[Exercise], on: Frames) -> Callable[..., Any]:
    def follows(data: pd.DataFrame, **own: Any) -> AnyOf:
        sample, first = Sample(on(data)), Working()
        right = first.run(question.formula, sample)
        pairs = [(_right_value(e, data), own[e.name]) for e in earlier if not e.inputs]
        values = [
            value
            for changes in following.with_own(first.steps, pairs)
            for value in values_of(partial(Working(changes=changes).run, question.formula, sample))
        ]
        return AnyOf(*values) if values else right

    names = ["data", *(exercise.name for exercise in earlier)]
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    follows.__signature__ = inspect.Signature([inspect.Parameter(n, kind) for n in names])  # type: ignore[attr-defined]
    return follows
