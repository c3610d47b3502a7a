"""Labels that mean the same although they are spelt differently."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from helpers.checking.answers.number import is_number
from helpers.checking.answers.numerals import DASHES

SYNONYMS = {
    synonym: names[0]
    for names in (
        ("intercept", "const", "constant", "b0", "beta0", "yintercept"),
        ("b", "coef", "coefficient", "estimate", "params"),
        ("se", "bse", "stderr", "stderror", "standarderror"),
        ("t", "tvalue", "tvalues"),
        ("p", "pvalue", "pvalues"),
        ("lower", "ll", "low", "lwr", "lo", "lowerlimit", "lowerbound", "-1sd", "1sdbelow"),
        ("upper", "ul", "high", "upr", "hi", "upperlimit", "upperbound", "+1sd", "1sdabove"),
        ("mean", "average", "avg", "mid", "middle", "medium"),
        ("crude", "unadjusted"),
        ("unexplained", "residual", "error"),
    )
    for synonym in names
}
# With one of these words, a label is another variable: `educ_sq` is not `educ`.
OTHER_VARIABLE = frozenset({"sq", "squared", "square", "cubed", "log", "ln", "sqrt", "not", "non"})
MODULES = ("stats", "scipy", "formulas")
# Names that students give to a function of their own that standardises.
RESCALING = re.compile(r"z.*|.*(?:stand|std|scale|normal).*")
WORD = re.compile(r"(?<![\w)\]])(?<![\w)\]] )[-+](?=\d)\d[\d.]*|\d+\.\d+|[^\W_]+|[<>=]")
PRODUCT = re.compile(r"\s*[×·]\s*|\s+(?:x|by)\s+|_x_|\s*(?<!\*)\*(?!\*)\s*")
PAIR = re.compile(r"(.+?)(?:\s+(?:-|vs\.?|versus|minus)\s+|(?<=\w)-(?=\w))(.+)")
SAME_SPELLING = 0.8


def label_of(value: Any) -> str:
    """Case 6 is the same label whether it is written 6, 6.0 or "6"."""
    if isinstance(value, tuple):  # a row of a table with several columns of labels
        return ", ".join(map(label_of, value))[:200]
    return str(int(value)) if is_number(value) and float(value).is_integer() else str(value)[:200]


@lru_cache(maxsize=4096)
def words(label: str) -> tuple[str, ...]:
    """Without case, accents and punctuation. A number keeps its sign and its point."""
    letters = unicodedata.normalize("NFKD", label.casefold().translate(DASHES))
    kept = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")
    return tuple(WORD.findall(kept))


def spelling(label: str) -> str:
    return "".join(words(label)) or label.strip()


def term(label: str) -> Any:
    """The label as the formula language reads it. A product may be written with `*` or `×`."""
    from helpers.formulas.terms import read_name  # slow to import, and seldom needed

    return read_name(label if "(" in label else PRODUCT.sub(":", label))


def variable(label: str) -> str | None:
    """`educ` for `standardize(educ)`, and `dept` for `C(dept)[T.2]`. Nothing for a curve."""
    parts = term(label).parts
    if len(parts) != 1:
        return None
    expression = parts[0].expression
    names = [name for name in expression.variables if name not in MODULES]
    rescales = expression.functions and all(map(RESCALING.fullmatch, expression.functions))
    is_straight = not expression.bends or rescales
    return spelling(names[0]) if is_straight and len(names) == 1 else None


def is_intercept(label: str) -> bool:
    return _synonym(label) == "intercept"


def is_named_in(question: str, column: str) -> bool:
    """As the column `VIF` is in the name `vifs`."""
    return any(_synonym(column) in (word, word.removesuffix("s")) for word in words(question))


def locate(wanted: Sequence[str], given: Sequence[str]) -> dict[int, int]:
    """The position in `given` of each wanted label that is there. Other labels are ignored.

    Stricter ways of comparing go first, and a way counts only where it pairs labels one to one.
    """
    found: dict[int, int] = {}
    ways = [*STRICT_WAYS, _same_level, _same_pair, _within, _same_synonym]
    if len(given) == len(wanted):  # among further labels, a like spelling may be another variable
        ways.append(_like_spelling)
    for same in ways:
        free = [at for at in range(len(given)) if at not in found.values()]
        left = [at for at in range(len(wanted)) if at not in found]
        fits = {w: [g for g in free if same(wanted[w], given[g])] for w in left}
        for w, places in fits.items():
            if len(places) == 1 and sum(places[0] in others for others in fits.values()) == 1:
                found[w] = places[0]
        if len(found) == len(wanted):
            break
    return _like_those_found(wanted, given, found) | found


def _like_those_found(
    wanted: Sequence[str], given: Sequence[str], found: dict[int, int]
) -> dict[int, int]:
    """If `a` was found as `g[a]:x`, then `b` is `g[b]:x`, although `g[T.b]` is there too."""
    for w, g in found.items():
        alike = [given[g].replace(wanted[w], label) for label in wanted]
        if len(set(alike)) == len(wanted) and set(alike) <= set(given):
            return {at: given.index(label) for at, label in enumerate(alike)}
    return {}


def is_reversed(wanted: str, given: str) -> bool:
    """Whether `given` names the pair `a - b` as `b - a`."""
    places = _pair_in(wanted, given)
    return places is not None and places[0] > places[1]


def _synonym(label: str) -> str:
    return SYNONYMS.get(spelling(label), spelling(label))


def _same_synonym(wanted: str, given: str) -> bool:
    return _synonym(wanted) == _synonym(given)


def _same_level(wanted: str, given: str) -> bool:
    return [spelling(wanted)] == [spelling(str(level)) for level in term(given).levels]


def _same_pair(wanted: str, given: str) -> bool:
    return _pair_in(wanted, given) is not None


def _pair_in(wanted: str, given: str) -> tuple[int, int] | None:
    if not (pair := PAIR.fullmatch(wanted)):
        return None
    first, second = (_place(words(side), words(given)) for side in pair.groups())
    return None if first is None or second is None or first == second else (first, second)


def _within(wanted: str, given: str) -> bool:
    """As `educ` is in `educ_z`, `zeduc` or `Beta of educ`."""
    if spelling(given) in (f"z{spelling(wanted)}", f"{spelling(wanted)}z"):
        return True
    if _place(words(wanted), words(given)) is None:
        given = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", given)  # as in `educStd`
    if _place(words(wanted), words(given)) is None or OTHER_VARIABLE.intersection(words(given)):
        return False
    parts = term(given).parts
    is_plain = all(part.expression.column and part.level is None for part in parts)
    return is_plain and (": " in given or len(parts) == len(term(wanted).parts))


def _like_spelling(wanted: str, given: str) -> bool:
    """A short form or a typing error: `C` for `Catholic`, `unexplaned` for `unexplained`."""
    short, long = sorted((spelling(wanted), spelling(given)), key=len)
    if not long.isalpha() or OTHER_VARIABLE.intersection(words(given)) or variable(given) is None:
        return False
    is_short_form = bool(short) and long.startswith(short)
    return is_short_form or SequenceMatcher(None, short, long).ratio() >= SAME_SPELLING


def _place(part: tuple[str, ...], whole: tuple[str, ...]) -> int | None:
    starts = range(len(whole) - len(part) + 1) if part else ()
    return next((at for at in starts if whole[at : at + len(part)] == part), None)


STRICT_WAYS: list[Callable[[str, str], bool]] = [
    lambda wanted, given: wanted == given,
    lambda wanted, given: spelling(wanted) == spelling(given),
    lambda wanted, given: term(wanted).key == term(given).key,
    lambda wanted, given: spelling(wanted) == variable(given),
]
