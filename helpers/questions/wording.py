"""Pieces of prompts and solutions that several templates share."""

from collections.abc import Sequence
from textwrap import dedent

from helpers.questions.question import as_text, named
from helpers.questions.sample import formula_of


def code(*parts: str) -> str:
    return "\n".join(dedent(part).strip() for part in parts if part)


def fitted(outcome: str, terms: Sequence[str], name: str = "fit", data: str = "data") -> str:
    return f'{name} = smf.ols("{formula_of(outcome, terms)}", {data}).fit()'


def holding(controls: Sequence[str]) -> str:
    return f", with {named(controls)} held constant" if controls else ""


def labelled_by(what: str) -> str:
    return f"Give a Series or a dictionary, with {what} as labels."


def group(level: object) -> str:
    return f"“{as_text(str(level))}”"
