"""An answer in words: one option, a selection of them, or an order."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field

from helpers.checking.answers import labels
from helpers.checking.answers.base import BaseAnswer, NotUsable, Text, wrong_kind
from helpers.checking.answers.model import is_fitted_model
from helpers.checking.answers.number import is_number, only_entry
from helpers.checking.form import Form
from helpers.errors import did_you_mean
from helpers.messages import listed

MAX_ITEMS = 200
BETWEEN_ITEMS = re.compile(r"[,;+&>→\n/]|->|\b(?:and|then)\b")
COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
OTHER_WORDS = {
    **dict.fromkeys(("y", "true", "1"), "yes"),
    **dict.fromkeys(("n", "false", "0"), "no"),
    **{word: str(number) for number, word in enumerate(COUNTS)},
}
# As in "Yes, because p < .05" and "No it does not".
DECISION = re.compile(
    r"(yes|no)(?:\s*[,.:;!(–—-]|\s+(?:it|they|there|the|we|because|since|as)\b)"
    r"(?!.*\b(?:yes|no)\W*$)",
    re.IGNORECASE,
)
# Words that add nothing to an option, as in "the quadratic model", "set B" or "educ_z".
FILLER = re.compile(
    r"the|it|is|option|answer|model|set|data|case|row|plot|panel|method|entry|selection|elimination"
    r"|regression|predictors?|variables?|coding|z|c|std|cent(?:e?red)"
)
NOTHING = ("", "[]", "none", "nothing", "noneofthem")


class Choice(BaseAnswer):
    kind: Literal["choice"] = "choice"
    items: Annotated[tuple[Text, ...], Field(max_length=MAX_ITEMS)]
    doubt: Text | None = None

    @classmethod
    def of(cls, value: Any, form: Form) -> Self:
        value, doubt = _labels_in(value, form)
        if form.kind == "choice":
            if isinstance(value, set | frozenset):
                value = list(value)
            item = _option(_text(only_entry(value, _wanted(form)), form), form.options)
            return cls(items=(item,), doubt=doubt)
        if isinstance(value, str) or not isinstance(value, Collection):
            value = [value]
        if len(value) > MAX_ITEMS:
            raise NotUsable(f"holds {len(value):,} items, but should be {_wanted(form)}.")
        if form.kind == "order" and isinstance(value, set | frozenset):
            raise NotUsable("is a set, which has no order. Use a list, in square brackets.")
        items = [item for each in value for item in _items(_text(each, form), form.options)]
        return cls(items=tuple(items if form.kind == "order" else sorted(set(items))), doubt=doubt)

    def objection(self, form: Form) -> str | None:
        for item in self._options(form):
            if form.options and item not in form.options:
                return (
                    f'holds "{item[:60]}", but the question asks for {_wanted(form)}.'
                    + did_you_mean(item, form.options)
                )
        return self.doubt

    def _options(self, form: Form) -> list[str]:
        """A record of version 1 holds the items as they were typed."""
        return [_option(item, form.options) for item in self.items]

    def _canonical(self, form: Form) -> list[str]:
        items = self._options(form)
        if not form.options:
            items = [item if item.isdigit() else labels.term(item).key for item in items]
        return sorted(set(items)) if form.kind == "selection" else items

    def matches(self, target: Self, form: Form) -> bool:
        return self._canonical(form) == target._canonical(form)

    def distance(self, target: Self, form: Form) -> float:
        return len(set(self._canonical(form)) ^ set(target._canonical(form)))

    def miss(self, right: Self, form: Form) -> str:
        given, true = set(self._canonical(form)), set(right._canonical(form))
        if form.kind == "choice":
            return f"{self.text(form)} is not the right choice."
        if given == true:
            return "These are the right items, but not in the right order."
        if given < true:
            return "Something is missing from your list."
        return "At least one item in your list does not belong there."

    def text(self, form: Form) -> str:
        return listed(self.items) or "an empty list"

    def python(self, form: Form) -> Any:
        items = self._options(form)
        return items[0] if form.kind == "choice" else items


def _labels_in(value: Any, form: Form) -> tuple[Any, str | None]:
    """The labels that a table, a mask or a model stands for, and any doubt that it does."""
    if isinstance(value, Mapping):
        value = pd.Series(dict(value))
    match value:
        case tuple([str(label), float()]) if form.kind == "choice":  # from `max(r.items(), ...)`
            return label, None
    if isinstance(value, pd.DataFrame):
        if form.options and set(value.columns) <= set(form.options):
            return list(value.columns), None
        return value.index, "is a table, but the question asks for labels. Add `.index`."
    if isinstance(value, pd.Series) and value.dtype.kind == "b":
        is_one_decision = form.kind == "choice" and len(value) == 1
        return (value if is_one_decision else value.index[value]), None
    if isinstance(value, pd.Series) and value.dtype.kind == "f" and (value % 1).any():
        return value.index, "holds values, not labels. Select the rows, then add `.index`."
    if isinstance(value, list | tuple | pd.Series | pd.Index) and len(value) == 1:
        inner = next(iter(value))  # one row of a table of subsets, or what `np.where` gives
        return (inner if isinstance(inner, list | tuple | np.ndarray) else value), None
    if form.kind == "selection" and is_fitted_model(value):
        return value.model.exog_names, None
    return value, None


def _wanted(form: Form) -> str:
    options = ", ".join(f"`{o}`" if o.isdigit() else f'`"{o}"`' for o in form.options)
    if form.kind == "choice":
        return f"one of {options}"
    return f"a list chosen from {options}" if options else "a list of names or numbers"


def _text(value: Any, form: Form) -> str:
    if isinstance(value, bool | np.bool_) and _option(str(value), form.options) in form.options:
        return str(value)
    if isinstance(value, str) or is_number(value):
        return labels.label_of(value).strip()
    raise wrong_kind(value, _wanted(form))


@lru_cache(maxsize=4096)
def _option(text: str, options: tuple[str, ...]) -> str:
    """The option that the text names; or the text itself, if it names none or several."""
    if text in options or not options:
        return text
    words = labels.words(text)
    meaningful = {word for option in options for word in labels.words(option)}
    bare = " ".join(word for word in words if word in meaningful or not FILLER.fullmatch(word))
    readings = [text, bare, OTHER_WORDS.get(bare, "")]
    if decision := DECISION.match(text):
        readings.append(decision[1])
    for reading in filter(None, readings):
        for same in labels.STRICT_WAYS:
            if len(found := [option for option in options if same(option, reading)]) == 1:
                return found[0]
    return text


def _items(text: str, options: tuple[str, ...]) -> list[str]:
    """One text may name several items, as "a, b and c" or "y ~ a + b" do."""
    if text in options or (not options and text.isdigit()):
        return [text]
    listing = text.rpartition("~")[2].strip(" .[]{}")
    pieces = [piece.strip(" '\"") for piece in BETWEEN_ITEMS.split(listing) if piece.strip()]
    if not options:
        numbers = re.findall(r"\d+", text)
        only_numbers = numbers and not re.search(r"[^\d\s,;&()\[\]{}]", text.replace("and", ""))
        return numbers if only_numbers else [] if labels.spelling(text) in NOTHING else [text]
    letters = list(listing) if all(len(option) == 1 for option in options) else []
    for split in filter(None, (pieces, [text], listing.split(), letters)):
        items = [_option(piece, options) for piece in split]
        # A model's list of coefficients starts with the intercept, which is no predictor.
        items = [item for item in items if item in options or not labels.is_intercept(item)]
        if set(items) <= set(options):
            return items
    if labels.spelling(text) in NOTHING:
        return []
    return [_option(piece, options) for piece in pieces] or [text]
