"""Text as groups: which spellings are one group, and whether `NA` is one."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping

from helpers.datasets.files.request import Request
from helpers.datasets.files.spelling import is_blank
from helpers.messages import listed

_MAX_LEVELS = 1000
_REGION_CODE = re.compile(r"[A-Z]{2,5}")
_GENOTYPE = re.compile(r"(?:([a-z])/?\1)+")
_SHORT_WORDS = ("no", "ja", "si", "sí", "ok", "on")


def _plain(label: str) -> str:
    """Without differences of spacing, width, apostrophe or a final stop."""
    text = "".join(unicodedata.normalize("NFKC", label).replace("’", "'").split())
    return text.rstrip(".。") or text


def _is_short_code(label: str) -> bool:
    folded = _plain(label).casefold()
    return (len(folded) <= 2 and folded not in _SHORT_WORDS) or bool(_GENOTYPE.fullmatch(folded))


def _sets(labels: Iterable[str], key: Callable[[str], str]) -> list[list[str]]:
    alike: dict[str, list[str]] = {}
    for label in labels:
        alike.setdefault(key(label), []).append(label)
    return [spellings for spellings in alike.values() if len(spellings) > 1]


def spelt_alike(labels: Iterable[str]) -> list[list[str]]:
    """The sets of labels that differ only in case, spacing, width or a final stop."""
    return _sets(labels, lambda label: _plain(label).casefold())


def group_names(
    column: str, counts: Mapping[str, int], request: Request, marks_a_gap: Callable[[str], bool]
) -> dict[str, str | None]:
    """The group of each text in a column, or None where the text means no value.

    `marks_a_gap` says whether the file writes a word in place of missing numbers.
    """
    names: dict[str, str | None] = {label: label for label in counts}
    words = [label for label in counts if not is_blank(label)]
    for mark in counts.keys() - words:
        if _means_missing(column, mark, words, request, marks_a_gap):
            names[mark] = None
    if len(words) <= _MAX_LEVELS:
        names |= _merged(column, {word: counts[word] for word in words}, request)
    return names


def _means_missing(
    column: str, mark: str, words: list[str], request: Request, marks_a_gap: Callable[[str], bool]
) -> bool:
    among_codes = mark == "NA" and 2 * sum(map(bool, map(_REGION_CODE.fullmatch, words))) > len(
        words
    )
    if not among_codes and marks_a_gap(mark):
        request.note(
            f"`{mark}` in `{column}` was read as no value, as it is among the file's numbers. If "
            f"it is a group, give `text={[column]}`.",
            column,
        )
        return True
    request.note(
        f"`{column}` has `{mark}`, which may be a group or may mean no value. Give "
        f"`missing={[mark]}` if it means no value, or `text={[column]}` to keep it as a group.",
        column,
        is_doubt=True,
    )
    return False


def _merged(column: str, counts: dict[str, int], request: Request) -> dict[str, str]:
    """The commonest spelling of each label that has several."""
    sets = _sets(counts, lambda w: _plain(w) if _is_short_code(w) else _plain(w).casefold())
    merged = {
        label: max(spellings, key=counts.__getitem__) for spellings in sets for label in spellings
    }
    left = [label for label in counts if merged.get(label, label) == label]
    if len(left) > max(10, sum(counts.values()) / 2):
        return {}  # ids or free text, not groups
    if sets:
        shown = "; ".join(" and ".join(f"`{label}`" for label in each) for each in sets[:8])
        request.note(
            f"In `{column}`, spellings that differ only in case, spacing, width or a final stop "
            f"were read as one group: {shown}{'; and more' * (len(sets) > 8)}. To keep them "
            f"apart, give `text={[column]}`.",
            column,
        )
    if codes := [label for spellings in spelt_alike(left) for label in spellings]:
        request.note(
            f"`{column}` has the short codes {listed(codes)}, which differ only in case. If they "
            f"are one group, spell them alike; if not, give `text={[column]}`.",
            column,
            is_doubt=not all(_GENOTYPE.fullmatch(_plain(code).casefold()) for code in codes),
        )
    return merged
