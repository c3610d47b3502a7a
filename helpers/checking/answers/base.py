"""What every kind of answer can do, and the two that hold nothing to judge."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from helpers.checking.form import Form, PlainData

MAX_VALUES = 20_000
Text = Annotated[str, Field(max_length=1000)]
PLAIN_TYPES = {
    **dict.fromkeys(("int", "float", "int64", "float64"), "one number"),
    "str": "text",
    "bool": "`True` or `False`",
    "list": "a list",
    "dict": "a dictionary",
    "ndarray": "an array",
    "Series": "a Series",
    "DataFrame": "a data frame",
    "RegressionResultsWrapper": "a whole fitted model",
    "Summary": "the summary of a model",
    "Axes": "a plot",
}


class NotUsable(Exception):
    """The value cannot be this kind of answer. The message continues "`name` ..."."""


class BaseAnswer(PlainData):
    """A value as plain data. A key holds its right and mistaken values in the same types."""

    @classmethod
    def of(cls, value: Any, form: Form) -> "BaseAnswer":
        """Turn a Python value into plain data, or raise `NotUsable`."""
        raise NotImplementedError

    def for_key(self, form: Form) -> Self:
        """Rounded, so that a stored key does not differ from machine to machine."""
        return self

    def objection(self, form: Form) -> str | None:
        """What is wrong with the form of this answer; it continues "`name` ...".

        An answer may draw an objection and still match, as numbers without their labels do if
        they are in the order asked for. It is then right. Without a key, its check warns.
        """
        return None

    def looks_rounded(self, form: Form) -> bool:
        """Whether it stops short of the decimals asked for. That can be seen without a key."""
        return False

    def matches(self, target: Self, form: Form) -> bool:
        raise NotImplementedError

    def distance(self, target: Self, form: Form) -> float:
        """How far it is from the target, in a measure of its own kind."""
        return 0

    def nearest(self, targets: Sequence[Any], form: Form) -> Any:
        """Of several right answers, the one that a miss should be explained against."""
        return min(targets, key=lambda target: self.distance(target, form))

    def slip(self, right: Self, form: Form) -> tuple[str, str] | None:
        """The name and message of a slip, common to all questions, that explains this answer."""
        return None

    def miss(self, right: Self, form: Form) -> str:
        """What can be said of a wrong answer that nothing explains."""
        return f"{self.text(form)} is not right."

    def text(self, form: Form) -> str:
        """A short description for people."""
        raise NotImplementedError

    def python(self, form: Form) -> Any:
        """The value that a later exercise builds on."""
        return self


class Blank(BaseAnswer):
    kind: Literal["blank"] = "blank"

    def text(self, form: Form) -> str:
        return "nothing"


class Unusable(BaseAnswer):
    kind: Literal["unusable"] = "unusable"
    problem: Text

    def objection(self, form: Form) -> str:
        return self.problem

    def text(self, form: Form) -> str:
        return "something of another kind"


def wrong_kind(value: Any, wanted: str) -> NotUsable:
    if value is None:
        return NotUsable(
            "is `None`. Did you assign the result of `print(...)`, or of a function that has "
            f"no `return`? The question asks for {wanted}."
        )
    if callable(value) and hasattr(value, "__name__"):
        return NotUsable(f"is a function, not {wanted}. Did you leave out the brackets `()`?")
    if isinstance(value, Iterator):  # reading it would use it up
        return NotUsable("can be read only once. Put `list(...)` or `dict(...)` around it.")
    seen = PLAIN_TYPES.get(type(value).__name__, f"of the type `{type(value).__name__[:60]}`")
    return NotUsable(f"is {seen}, but the question asks for {wanted}.")
