"""A question, declared once: its reference, named mistakes, hints, decimals and points."""

import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, Protocol

import numpy as np
import pandas as pd

from helpers.checking.answers import About, Answer, Blank, Unusable, capture, kind_of
from helpers.checking.answers.table import layout
from helpers.checking.form import Form
from helpers.checking.judging import Key, MistakenValue
from helpers.checking.ties import AnyOf
from helpers.errors import UserError


class Figure(Protocol):
    """A value from outside our code, such as `ledger.figure("c5-0014")`."""

    @property
    def printed(self) -> str: ...

    def agrees(self, value: Any) -> bool: ...


@dataclass(frozen=True)
class Mistake:
    """A calculation that students really do, and what to tell them.

    Parameters
    ----------
    name : str
        How the class report calls it.
    value : callable or constant
        Called like the exercise's reference, and gives the value that the mistake leads to;
        `None` where the mistake cannot be made on these data.
    message : str
        What the value shows and what to ask oneself. It never gives the right value.
    credit : float
        The share of the points that the mistake still earns.
    """

    name: str
    value: Any
    message: str
    credit: float = 0


@dataclass(frozen=True)
class Exercise:
    """An automatically graded question. `docs/writing-questions.md` has examples of each kind.

    Parameters
    ----------
    name : str
        The variable that the student sets, and the id of the cell that checks it.
    reference : callable
        Takes the data and gives the right answer, whose type sets the kind of question. With
        `inputs`, it is instead the function that the student is to write.
    decimals : int
        How many decimals a number, table or function must get right.
    pvalue : bool
        The answer is a p value, so tiny values are compared relatively.
    within : (low, high)
        The range that any such quantity lies in; `None` for an open end.
    options : sequence of str
        What a choice may be.
    inputs : sequence of tuples
        The arguments that a function is tried on.
    same_coefficients : bool
        A model must have the reference's coefficients, not only its fitted values.
    follows : callable
        The right answer given earlier answers. It takes the data, then one parameter named after
        each earlier exercise that this one builds on.
    documented : Figure or mapping of Figures
        What the reference must reproduce. A mapping's keys are a table's labels, or attributes
        or coefficients of a model.
    idea, unit, section : str
        What the question tests, the unit that teaches it (such as "05"), and the heading there.
    """

    name: str
    reference: Callable[..., Any]
    _: KW_ONLY
    decimals: int | None = None
    points: float = 1
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    pvalue: bool = False
    within: tuple[float | None, float | None] = (None, None)
    options: Sequence[str] = ()
    inputs: Sequence[Sequence[Any]] = ()
    same_coefficients: bool = False
    follows: Callable[..., Any] | None = None
    documented: Figure | Mapping[Any, Figure] | None = None
    idea: str = ""
    unit: str = ""
    section: str = ""

    def __post_init__(self) -> None:
        if not self.name.isidentifier() or not self.name.isascii():
            raise UserError(
                f"The exercise name `{self.name}` will not do. It is a variable and a cell id, so "
                "use only the letters a to z, digits and `_`."
            )
        if not self.points > 0:
            raise UserError(f"`{self.name}` has no points. Give it `points=1` or more.")
        for mistake in self.mistakes:
            if not 0 <= mistake.credit < 1:
                raise UserError(
                    f"The credit of `{mistake.name}` in `{self.name}` is {mistake.credit}. "
                    "It is a share of the points, from 0 to below 1."
                )
        if len({m.name for m in self.declared_mistakes}) < len(self.declared_mistakes):
            raise UserError(f"Two mistakes of `{self.name}` have the same name.")

    @property
    def declared_mistakes(self) -> Sequence[Mistake]:
        """The mistakes that the author wrote, which the gate must be able to tell apart."""
        return self.mistakes

    @property
    def builds_on(self) -> list[str]:
        return list(inspect.signature(self.follows).parameters)[1:] if self.follows else []

    def key(self, data: pd.DataFrame, *, label: str = "", with_mistakes: bool = True) -> Key:
        """Evaluate the exercise on one data set. A right answer needs no `with_mistakes`."""
        values = self.evaluate(self.reference, data)
        form = self._form(values[0], label)
        self._confirm_documented(values[0])
        right = self._stored(values, form, "the reference")
        objection = right[0].objection(form) if right else "is `None`."
        if objection:
            raise UserError(f"In `{self.name}`, the value of the reference {objection}")
        if not with_mistakes:
            return Key(form=form, right=right)
        also_right, mistakes = self._beyond_the_reference(data, form, right)
        return Key(form=form, right=(*right, *also_right), mistakes=mistakes)

    def _beyond_the_reference(
        self, data: pd.DataFrame, form: Form, right: tuple[Answer, ...]
    ) -> tuple[tuple[Answer, ...], tuple[MistakenValue, ...]]:
        """Further right values, and the mistaken ones."""
        mistaken = (
            MistakenValue(
                name=mistake.name,
                message=mistake.message,
                credit=mistake.credit,
                values=self._stored(self.evaluate(mistake.value, data), form, f"`{mistake.name}`"),
            )
            for mistake in self.declared_mistakes
        )
        return (), tuple(mistake for mistake in mistaken if mistake.values)

    def right_value(self, data: pd.DataFrame) -> Any:
        """The right answer, as a later exercise's `follows` would be given it."""
        value = self.evaluate(self.reference, data)[0]
        form = self._form(value, "")
        return capture(value, form).python(form)

    def followed(self, data: pd.DataFrame, form: Form, earlier: Mapping[str, Any]) -> list[Answer]:
        """What is right given a student's own earlier values. A value such as NaN is left out."""

        def follows(frame: pd.DataFrame) -> Any:
            return self.follows(frame, **earlier)  # type: ignore[misc]

        answers = (capture(v, form) for v in self.evaluate(follows, data) if v is not None)
        return [a.for_key(form) for a in answers if not isinstance(a, Unusable | Blank)]

    def evaluate(self, function: Any, data: pd.DataFrame) -> Sequence[Any]:
        """The values that a reference or mistake gives, as Python objects."""
        try:
            with warnings.catch_warnings(action="ignore"):
                call = callable(function) and not self.inputs
                value = function(data.copy(deep=False)) if call else function
        except Exception as error:
            raise UserError(
                f"In `{self.name}`, `{getattr(function, '__name__', function)}` stopped with "
                f"{type(error).__name__}: {error}"
            ) from error
        return value.values if isinstance(value, AnyOf) else [value]

    def _form(self, value: Any, label: str) -> Form:
        kind = "function" if self.inputs else kind_of(value, has_options=bool(self.options))
        if kind == "number" and isinstance(value, str):
            raise UserError(f"`{self.name}` is answered in words, so it needs `options=[...]`.")
        if self.decimals is None and kind in ("number", "table", "function"):
            raise UserError(f"`{self.name}` needs `decimals=`: how many must be right?")
        return Form(
            name=self.name,
            kind=kind,
            label=label,
            points=self.points,
            hints=tuple(self.hints),
            decimals=self.decimals or 0,
            whole=isinstance(value, Integral) and self.decimals == 0,
            pvalue=self.pvalue,
            within=self.within,
            options=tuple(map(str, self.options)),
            same_coefficients=self.same_coefficients,
            parameters=tuple(inspect.signature(value).parameters) if self.inputs else (),
            inputs=tuple(map(tuple, self.inputs)),
            **(layout(value) if kind == "table" else {}),
        )

    def _stored(self, values: Sequence[Any], form: Form, whose: str) -> tuple[Answer, ...]:
        answers = [capture(value, form) for value in values if value is not None]
        for answer in answers:
            if isinstance(answer, Unusable | Blank):
                problem = answer.objection(form) or "is `...`."
                raise UserError(f"In `{self.name}`, the value of {whose} {problem}")
        return tuple(answer.for_key(form) for answer in answers)

    def _confirm_documented(self, value: Any) -> None:
        if self.documented is None:
            return
        figures = (
            self.documented if isinstance(self.documented, Mapping) else {None: self.documented}
        )
        for entry, figure in figures.items():
            computed = self._entry(value, entry)
            if not figure.agrees(computed):
                raise UserError(
                    f"The reference of `{self.name}` gives {computed}, but the documented figure "
                    f"is {figure.printed}."
                )

    def _entry(self, value: Any, entry: Any) -> Any:
        if self.inputs:
            arguments = self.inputs[entry or 0]
            return value(*(np.array(a) if isinstance(a, list | tuple) else a for a in arguments))
        if entry is None:
            return value.value if isinstance(value, About) else value
        if hasattr(value, "params") and not isinstance(value, pd.Series | pd.DataFrame):
            return value.params[entry] if entry in value.params else getattr(value, entry)
        return value.loc[entry] if isinstance(value, pd.DataFrame) else value[entry]
