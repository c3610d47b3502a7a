"""Numbers that are written as text, such as "$1,234.50", "3,25" or "F(2, 58) = 7.65"."""

import re
import unicodedata

DASHES = str.maketrans("−–—", "---")
# A name and "=", a sign, a currency, the digits, a power of ten, and a unit that has no digits.
NUMERAL = re.compile(
    r"(?:[^=<>]*[=≈:]|about|approx\w*\.?)?\s*(?P<sign>[-+]?)\s*[$£€¥]?\s*(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d+(?:[.,' ]\d+)*)(?:(?:e|\s*[x×*]\s*10(?:\^|\*\*)?)(?P<power>[-+]?\d{1,3}))?"
    r"(?P<unit>[^\d<>=]*)"
)
IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*")
MULTIPLIER = re.compile(r"\b(?:k|m|bn|hundreds?|thousands?|millions?|billions?)\b")
BETWEEN_NUMBERS = re.compile(
    r"\s*;\s*|,\s+|\s+(?:to|and|[-–—])\s+|(?<=\d)–|(?<=[\d.])\s+(?=-?\d*\.)"
)
NAMED = re.compile(r"([^=:,;\n]+?)\s*[=:]\s*(.+?)\s*(?:[;\n]|,\s|$)\s*")


def readings(text: str) -> list[float]:
    """What the text may mean: nothing, one number, or two, as "1,234" and "13%" may."""
    plain = unicodedata.normalize("NFKC", text[:200].replace("²", "")).translate(DASHES)
    found = NUMERAL.fullmatch(plain.strip().casefold())
    if not found or MULTIPLIER.search(found["unit"]):
        return []
    sign = "-" if "-" in found["sign"] + found["late_sign"] else ""
    values = [float(f"{sign}{digits}e{found['power'] or 0}") for digits in _plain(found["digits"])]
    if values and re.match(r"\s*(?:%|per ?cent\b)", found["unit"]):
        return [values[0], values[0] / 100]
    return values


def pieces(text: str) -> list[str]:
    """The numbers in "[1.5, 2.5]" or "1.5 to 2.5", each still as text."""
    inside = re.split(r"[\[(=]", text[:1000])[-1].strip(" ]).")
    found = BETWEEN_NUMBERS.split(re.sub(r"(?i)^(?:between|from) ", "", inside))
    return found if len(found) > 1 else inside.split(",")


def named(text: str) -> dict[str, str]:
    """The names and numbers in "a = 1.5, b = 2.5", if it holds several."""
    found = dict(NAMED.findall(text[:1000]))
    return found if len(found) > 1 and all(map(readings, found.values())) else {}


def _plain(digits: str) -> list[str]:
    if re.fullmatch(r"\d*\.?\d+", digits):
        return [digits]
    found = [re.sub(r"\D", "", digits)] if IN_THOUSANDS.fullmatch(digits) else []
    if split := re.fullmatch(r"(.*)([.,])(\d+)", digits):
        whole, mark, decimals = split.groups()
        if mark not in whole and (re.fullmatch(r"\d*", whole) or IN_THOUSANDS.fullmatch(whole)):
            found.append(re.sub(r"\D", "", whole) + "." + decimals)
    return found
