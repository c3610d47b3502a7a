"""A model's terms and coefficients as structures, so that nothing else reads their names."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from helpers.errors import UserError
from helpers.formulas.names import in_r, in_words
from helpers.formulas.syntax import Expression, expression, variables_of

_INTERCEPTS = ("intercept", "(intercept)", "const", "constant")
_LEVEL = re.compile(r"(.+?)\[(?:[TSHD]\.)?(.*)\]", re.DOTALL | re.IGNORECASE)
_CODING_WORDS = {"effect": "{} vs. mean", "weighted effect": "{} vs. mean"}
_CONTRAST_WORDS = {"H": "{} vs. earlier levels", "D": "next level vs. {}"}


@dataclass(frozen=True)
class Part:
    """One of the things that a coefficient multiplies: in `x:C(g)[T.b]`, `C(g)` at the level b.

    `coding` is "" for a number; "dummy" for a difference from `reference`; "effect" or "weighted
    effect" for a difference from a mean of the groups; "cell" for a group's own value; and
    "contrast" for anything else, whose `level` is then the contrast's name.
    """

    expression: Expression
    label: str
    level: Any = None
    coding: str = ""
    reference: Any = None

    @property
    def level_label(self) -> str:
        if self.level is None:
            return ""
        return _CODING_WORDS.get(self.coding, "{}").format(level_text(self.level))


@dataclass(frozen=True)
class Coefficient:
    """One column of the design, which statsmodels calls `name`. The intercept has no parts."""

    name: str
    parts: tuple[Part, ...]

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(variables_of(part.expression for part in self.parts))

    @property
    def levels(self) -> tuple[Any, ...]:
        return tuple(part.level for part in self.parts if part.level is not None)

    @property
    def label(self) -> str:
        """Age × Sex: male."""
        words = (": ".join(filter(None, (part.label, part.level_label))) for part in self.parts)
        return " × ".join(words) or "Intercept"

    @property
    def r_name(self) -> str:
        """`x:gb` for `x:C(g)[T.b]`."""
        spelt = (
            in_r(part.expression) + ("" if part.level is None else str(part.level))
            for part in self.parts
        )
        return ":".join(spelt) or "(Intercept)"

    @property
    def key(self) -> str:
        """The same for every spelling: case, spaces, `C()`, `Q()`, `np.`, `^` and order aside."""
        return _key(
            in_r(part.expression) + ("" if part.level is None else f"[{part.level}]")
            for part in self.parts
        )


@dataclass(frozen=True)
class Term:
    """One term of a formula, such as `x:C(g)`, with all its coefficients, aliased or not."""

    name: str
    label: str
    expressions: tuple[Expression, ...]
    variables: tuple[str, ...]
    levels: tuple[Any, ...]  # of its groups, if it is one set of groups
    coefficients: tuple[Coefficient, ...]

    @property
    def reference(self) -> Any:
        """The level that the others are compared with, if it is one dummy coded set of groups."""
        return self.coefficients[0].parts[0].reference if self.levels else None

    @property
    def has_groups(self) -> bool:
        return any(part.coding for each in self.coefficients for part in each.parts)

    @property
    def degree(self) -> int:
        """How many variables, counting repeats, are multiplied in it."""
        return sum(
            power
            for each in self.expressions
            for base, power in each.powers.items()
            if expression(base).variables
        )

    @property
    def r_name(self) -> str:
        return ":".join(map(in_r, self.expressions))

    @property
    def key(self) -> str:
        return _key(map(in_r, self.expressions))


def _key(parts: Any) -> str:
    squeezed = ("".join(part.casefold().replace("’", "'").split()) for part in parts)
    return ":".join(sorted(squeezed)) or "intercept"


def level_text(level: Any) -> str:
    """A level as a reader would write it: 2, not 2.0."""
    return str(level).removesuffix(".0") if isinstance(level, float) else str(level)


def terms_of_design(spec: Any, labels: Mapping[str, str]) -> dict[str, Term]:
    """The terms of patsy's `DesignInfo`, without the intercept. `labels` has every data column."""
    terms = {}
    for term, subterms in spec.term_codings.items():
        if not term.factors:
            continue
        expressions = tuple(expression(factor.code) for factor in term.factors)
        parts = (each for subterm in subterms for each in _parts(spec, subterm, labels))
        names = spec.column_names[spec.term_slices[term]]
        levels = spec.factor_infos[term.factors[0]].categories if len(expressions) == 1 else ()
        terms[term.name()] = Term(
            term.name(),
            " × ".join(in_words(each, labels) for each in expressions),
            expressions,
            tuple(name for name in variables_of(expressions) if name in labels),
            tuple(levels or ()) if names else (),
            tuple(map(Coefficient, names, parts)),
        )
    return terms


def term_of_column(name: str, labels: Mapping[str, str]) -> Term:
    """The term of a model that was fitted to arrays."""
    part = Part(expression(f"Q({name!r})"), labels.get(name, name))
    return Term(name, part.label, (part.expression,), (name,), (), (Coefficient(name, (part,)),))


def _parts(spec: Any, subterm: Any, labels: Mapping[str, str]) -> Iterator[tuple[Part, ...]]:
    choices = []
    for factor in subterm.factors:
        source, info = expression(factor.code), spec.factor_infos[factor]
        label = in_words(source, labels)
        if info.type == "categorical":
            codings = _codings(subterm.contrast_matrices[factor], info.categories)
            choices.append([Part(source, label, *coding) for coding in codings])
        elif info.num_columns == 1:
            choices.append([Part(source, label)])
        else:
            choices.append([Part(source, label, j + 1) for j in range(info.num_columns)])
    # In patsy's columns the first factor varies fastest.
    return (parts[::-1] for parts in product(*choices[::-1]))


def _codings(contrast: Any, levels: tuple[Any, ...]) -> Iterator[tuple[Any, str, Any]]:
    """The level, coding and reference of each column, judged from the codes themselves."""
    codes = contrast.matrix
    blank = np.flatnonzero(~codes.any(axis=1))
    has_one_base = (codes < 0).any(axis=1).sum() == 1
    for column, suffix in zip(codes.T, contrast.column_suffixes, strict=True):
        own, lowest = levels[column.argmax()], column.min()
        marks_one = column[column > 0].tolist() == [1]
        if marks_one and lowest >= 0 and len(blank) < 2:
            yield (own, "dummy", levels[blank[0]]) if len(blank) else (own, "cell", None)
        elif marks_one and lowest < 0 and has_one_base:
            yield own, "effect" if lowest == -1 else "weighted effect", None
        else:
            name = suffix.strip("[]").removeprefix(".")
            letter, _, rest = name.partition(".")
            is_known = rest and letter in _CONTRAST_WORDS
            yield _CONTRAST_WORDS[letter].format(rest) if is_known else name, "contrast", None


@lru_cache(maxsize=4096)
def read_name(name: str) -> Coefficient:
    """Read a coefficient's or a term's name where there is no model to ask, as in an answer.

    Any text is accepted: what is not an expression is taken as the name of a column. Levels come
    back as text, and codings are not known.

    >>> read_name("C(dept)[T.2]:time").key == read_name("Time : dept[2]").key
    True
    """
    if "".join(name.casefold().split()) in _INTERCEPTS:
        return Coefficient(name, ())
    return Coefficient(name, tuple(map(_read_part, _split(name))))


def _split(name: str) -> list[str]:
    """What lies between the colons that no bracket or quote encloses."""
    parts, depth = [""], 0
    for piece in re.findall(r"""(?<=[(=, ])(?:'[^']*'|"[^"]*")|.""", name, re.DOTALL):
        depth += (piece in ("(", "[")) - (piece in (")", "]"))
        if piece == ":" and depth <= 0:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def _read_part(text: str) -> Part:
    text = text.strip()
    # The level starts at the first `[` that leaves a whole expression before it.
    starts = [each.start() for each in re.finditer(r"\[", text)] if text.endswith("]") else []
    for start in [*starts, len(text)]:
        if source := _as_expression(text[:start]):
            found = _LEVEL.fullmatch("x" + text[start:])
            return Part(source, in_words(source, {}), found[2] if found else None)
    found = _LEVEL.fullmatch(text)
    column, level = found.groups() if found else (text, None)
    return Part(expression(f"Q({column.strip()!r})"), column.strip(), level)


def _as_expression(code: str) -> Expression | None:
    code = re.sub(r"^(?:as\.factor|c)\(", "C(", code.replace("^", "**"))
    # Labels such as `1_0`, `1e3` and `'a'` are Python too, but are not the names of terms.
    if not (code.isascii() and code.isidentifier()) and not re.fullmatch(r"[\w.]+\(.+\)", code):
        return None
    try:
        return expression(code) if len(code) < 300 else None
    except UserError:
        return None
