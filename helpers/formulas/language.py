"""The formula language: from what a user types, in Python's or R's spelling, to patsy's code.

patsy runs a formula as Python code. So every word must be a column or one of the functions below.
"""

import ast
import keyword
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import patsy.builtins

from helpers.errors import UserError, did_you_mean
from helpers.formulas import syntax
from helpers.messages import listed

_MATHS = ("log", "log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos")
_SUMMARIES = ("mean", "median", "std", "var", "min", "max", "sum", "quantile", "clip", "round")
_METHODS = {*_SUMMARIES, "abs", "astype", "between", "isin", "pow", "rank"}
_NUMPY = {*_SUMMARIES, "where", "isin", "nanmean", "nanstd", "percentile", "digitize"} | {
    name for name, value in vars(np).items() if isinstance(value, np.ufunc)
}
_CONSTANTS = ("True", "False", "None", "np.pi", "np.e", "np.inf", "np.nan")
_FUNCTIONS: dict[str, Any] = {name: getattr(np, name) for name in _MATHS} | {
    name: getattr(patsy.builtins, name) for name in patsy.builtins.__all__
}
# A column hides a function of its own name, so each function has a second name that ends in `_`.
SCOPE = {
    name + ending: value
    for name, value in (_FUNCTIONS | {"np": np, "numpy": np}).items()
    for ending in ("", "_")
}
_INSTEAD = {
    "poly": "Write the powers out: `x + I(x**2)`.",
    "relevel": "Choose the reference with `C(group, Treatment('level'))`.",
    "mean": "To centre a variable, write `center(x)`.",
}
# Tables of results have rows of these names.
_ROW_NAMES = ("Intercept", "Residual")
_STRING = r"""(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""
_TOKEN = rf"""
    `(?P<quoted>[^`]+)` | Q_?\(\s*(?P<q>{_STRING})\s*\)
    | (?<!\w)(?P<string>{_STRING})
    | (?P<unusual>UNUSUAL)(?![\w.])
    | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?![\w.]))
    | (?P<function>[\w.]+)\s*\(
    | (?P<argument>[a-z_]+\s*=(?!=))
    | (?P<words>[\w.]+(?:[ ]+[\w.]+)*)
    | (?P<sign>[=!<>]=|[-+*/:^~(),<>\[\]\s])
    | (?P<other>.)
"""
_LONGEST = 5000


@dataclass(frozen=True)
class Formula:
    """A checked formula: as `typed`, and as the `code` that patsy evaluates."""

    typed: str
    code: str
    notes: tuple[str, ...]

    @property
    def outcomes(self) -> list[syntax.Expression]:
        """The expressions to the left of `~`."""
        return _expressions(syntax.parse(self.code).lhs_termlist)

    @property
    def predictors(self) -> list[syntax.Expression]:
        """The expressions to the right of `~`."""
        return _expressions(syntax.parse(self.code).rhs_termlist)

    @property
    def terms(self) -> list[list[syntax.Expression]]:
        """The expressions that are multiplied in each term. The intercept has none."""
        return [_expressions([term]) for term in syntax.parse(self.code).rhs_termlist]

    @property
    def columns(self) -> list[str]:
        """The data's columns that it uses, the outcome first."""
        return syntax.variables_of([*self.outcomes, *self.predictors])

    def written_out(self, replacing: Mapping[str, str] | None = None) -> str:
        """The code as a plain sum of its terms, perhaps with other code for some expressions."""
        terms = [":".join((replacing or {}).get(e.code, e.code) for e in t) for t in self.terms]
        right = [*["0"] * ("" not in terms), *filter(None, terms)]
        return f"{' + '.join(e.code for e in self.outcomes)} ~ {' + '.join(right) or 1}"


def _expressions(terms: Iterable[Any]) -> list[syntax.Expression]:
    codes = dict.fromkeys(factor.code for term in terms for factor in term.factors)
    return list(map(syntax.expression, codes))


def mentions(typed: str, column: str) -> bool:
    """Whether a formula may need this column, so that a file's other columns can stay unread."""
    spellings = f"{re.escape(column)}|{re.escape(repr(column)[1:-1])}"
    return bool(re.search(rf"(?<![\w.])(?:(?:{spellings})(?!\w)|\.(?![\w.]))", typed))


def code_of(column: str) -> str:
    """How a formula spells a column: `age`, or `Q('Pay ($)')`."""
    return column if _is_plain(column) and column not in _ROW_NAMES else f"Q({column!r})"


def _is_plain(column: str) -> bool:
    return (
        column.isidentifier()
        and not keyword.iskeyword(column)
        and bool(re.fullmatch(r"\w+", column))
        and unicodedata.is_normalized("NFKC", column)  # Python would look for another name
    )


def translate(
    typed: str, columns: Iterable[Any], *, outcome: str = "", besides: Collection[str] = ()
) -> Formula:
    """Check a formula against the data's columns, and spell it for patsy.

    `outcome` is the code for a left side left empty. A `.` does not stand for those in `besides`.
    """
    if not isinstance(typed, str) or "~" not in typed:
        raise UserError(
            f"The formula `{typed}` has no `~`. Write one outcome, `~`, then the predictors, all "
            'in quotes: "salary ~ time + pubs".'
        )
    if len(typed) > _LONGEST:
        raise UserError(f"The formula has {len(typed):,} characters; the limit is {_LONGEST:,}.")
    typed = typed.strip()
    whole = f"{outcome} {typed}".strip() if typed.startswith("~") else typed
    names = tuple(name for name in columns if isinstance(name, str))
    return Formula(typed, *_translate(whole, names, tuple(besides)))


class _Word(NamedTuple):
    code: str
    column: str | None = None
    function: str | None = None  # the name from `SCOPE` with which the code starts


@lru_cache(maxsize=1024)
def _translate(
    typed: str, columns: tuple[str, ...], besides: tuple[str, ...]
) -> tuple[str, tuple[str, ...]]:
    words = list(_words(typed, columns, besides))
    used = {word.column for word in words}
    code = "".join(
        f"{word.function}_{word.code.removeprefix(word.function)}"
        if word.function and word.function in used
        else word.code
        for word in words
    )
    if slips := syntax.slips(code, power_sign="^" if "^" in typed else "**"):
        raise UserError(" ".join(slips))
    notes = syntax.crossings(code)
    if any("standardize" in syntax.expression(piece).functions for piece in syntax.pieces(code)):
        notes.append(
            "In a formula, `scale` and `standardize` use the standard deviation that divides by "
            "n. For the one that divides by n − 1, as R does, write `scale(x, ddof=1)`."
        )
    formula = Formula(typed, code, ())
    if used - {None, *formula.columns}:
        code = formula.written_out()  # so that the data need not hold the `id` of `. - id`
    return code, tuple(notes)


def _words(typed: str, columns: tuple[str, ...], besides: tuple[str, ...]) -> Iterator[_Word]:
    unusual = [name for name in columns if not _is_plain(name) and re.search(r"[^\W\d]", name)]
    known = "|".join(map(re.escape, sorted(unusual, key=len, reverse=True))) or "(?!)"
    named = set(besides)
    calls: list[str] = []  # the function of each open bracket, or ""
    is_right_side, previous = False, ""
    for token in re.finditer(_TOKEN.replace("UNUSUAL", known), typed, re.VERBOSE):
        text = token[0]
        if token["words"] == "." and is_right_side:
            rest = [name for name in columns if name not in named]
            yield _Word("(" if rest else "(1")
            for place, name in enumerate(rest):
                yield from [_Word(" + ")] * bool(place)
                yield _column(name, columns)
            yield _Word(")")
        elif token["function"]:
            word = _function(token["function"], columns)
            calls.append(word.code)
            yield word
        elif token["words"] in syntax.CODINGS and calls[-1:] == ["C("] and previous == ",":
            yield _Word(text, function=text)
        elif token["other"] and not (text in "&|%" and any(calls)):
            raise _unreadable(text)
        else:
            word = _value(token, columns)
            if word.column and not is_right_side:
                named.add(word.column)
            yield word
        if text in ("(", ")"):
            calls = [*calls, ""] if text == "(" else calls[:-1]
        is_right_side |= text == "~"
        previous = previous if text.isspace() else text


def _value(token: re.Match[str], columns: tuple[str, ...]) -> _Word:
    if name := token["unusual"]:
        parts = re.findall(r"[^\W\d][\w.]*", name)
        if re.search(r"[-+*/:^(]", name) and all(p in columns or p in _FUNCTIONS for p in parts):
            raise UserError(
                f"{name} could be the column of that name or a calculation. For the column, put "
                f"it in backticks or write Q('{name}'); for the calculation, rename the column."
            )
        return _column(name, columns)
    if token["q"]:
        # A name is looked for as typed, then with Python's reading of its backslashes.
        if (name := token["q"][1:-1]) in columns and "\\" in name:
            return _column(name, columns)
        name = str(syntax.literal(token["q"]))
        _column(name, columns)
        return _Word(f"Q({token['q']})", name, "Q")
    name = token["words"] or ""
    if name not in columns and (name in _CONSTANTS or name.removesuffix("_") in syntax.CODINGS):
        return _Word(name, function=name.partition(".")[0])
    if name := token["quoted"] or token["words"]:
        return _column(name, columns)
    return _Word("**" if token[0] == "^" else " " if token[0].isspace() else token[0])


def _column(name: str, columns: tuple[str, ...]) -> _Word:
    if name in columns:
        if columns.count(name) > 1:
            raise UserError(f"The data have two columns called `{name}`. Rename one.")
        return _Word(code_of(name), name, None if code_of(name) == name else "Q")
    if " " in name and all(word in columns for word in name.split()):
        raise UserError(f"Put `+` between the predictors in `{name}`.")
    advice = did_you_mean(name, columns) or f" The columns are {listed(columns, 20)}."
    raise UserError(f"The data have no column `{name}`.{advice}")


def _function(name: str, columns: tuple[str, ...]) -> _Word:
    name = {"factor": "C", "as.factor": "C", "centre": "center", "ln": "log"}.get(name, name)
    owner, dot, last = name.rpartition(".")
    if not dot and name.removesuffix("_") in _FUNCTIONS:
        return _Word(f"{name}(", function=name)
    if SCOPE.get(owner) is np and last in _NUMPY:
        return _Word(f"{name}(", function=owner)
    if dot and last in _METHODS:
        before = _column(owner, columns) if owner else _Word("")
        return before._replace(code=f"{before.code}.{last}(")
    advice = _INSTEAD.get(last) or (
        f"It may use I, C, center, {', '.join(_MATHS)}."
        f"{did_you_mean(name, [*_FUNCTIONS, *columns])}"
    )
    raise UserError(f"A formula cannot use `{name}(...)`. {advice}")


def _unreadable(sign: str) -> UserError:
    advice = "Join predictors with `+`, and write a name that has signs in it as Q('name')."
    if sign == "|":
        advice = "Random effects need a mixed model, which is not fitted here."
    return UserError(f"The formula cannot be read at the `{sign}`. {advice}")


def with_level(expression: syntax.Expression, level: Any) -> str:
    """The code of `C(g, Treatment(...))` with another level between the inner brackets."""
    tree = ast.parse(expression.code, mode="eval").body
    if chosen := syntax.chosen_level(tree):
        chosen.value = level
    return ast.unparse(tree)
