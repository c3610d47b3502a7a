"""Find the statistics that an essay reports, such as `F(3, 145) = 4.21` or `$p < .001$`."""

import re
import unicodedata
from dataclasses import dataclass

MAX_TEXT = 50_000
PLAIN = {
    r"\\(?:Delta|triangle)\s*|∆": "Δ",
    r"\\beta": "β",
    r"\\chi": "χ",
    r"\\(?:leq?|lt)\b|≤|<=|&lt;": "<",
    r"\\(?:geq?|gt)\b|≥|>=|&gt;": ">",
    r"\\approx|≈": "=",
    r"\\[a-zA-Z]+|\\[,;! ]|</?(?:i|b|em|strong|sup|sub)>|[\\$*_^{}`]": "",
    r"−|(?<![\d\s])–|(?<=\s)–(?=[\d.])": "-",
    r"[^\S\n]+": " ",
}
SYMBOLS = {
    "ΔR²": r"(?:Δ|(?i:delta|change in|gain in|increase in) ?){R2}|{R2}[ -]?(?i:change|gain)",
    "adjusted R²": r"(?i:adj(?:usted|\.)? ?){R2}|{R2} ?\(?(?i:adj(?:usted)?)\)?",
    "sr²": r"[sp]r2",
    "R²": r"{R2}",
    "χ²": r"χ2|(?i:chi[ -]?squared?|chi2)",
    "F": r"Δ?F(?:[ -]?(?:change|statistic|value))?",
    "t": r"t(?:[ -](?:statistic|value))?",
    "z": r"z",
    "p": r"[pP](?:[ -]?value)?",
    "r": r"[sp]?r|R",
    "β": r"β|beta",
    "b": r"[bB]|slope",
    "SE": r"SE|(?i:standard error)",
    "OR": r"OR|(?i:odds ratio)",
    "n": r"[nN]",
}
SYMBOLS = {kind: s.replace("{R2}", r"(?i:r[ -]?(?:2|squared?))") for kind, s in SYMBOLS.items()}
SYMBOL = (
    r"(?<![\w'’])(?:" + "|".join(f"(?P<k{at}>{s})" for at, s in enumerate(SYMBOLS.values())) + ")"
)
THOUSANDS = r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!\d)"
NUMBER = rf"-?(?:{THOUSANDS}|\d+(?:[.,]\d+)?|\.\d+)(?:(?:[eE]| ?[x×] ?10)-\d\d?\d?)?"
BOUND = rf"-?(?:{THOUSANDS}|\d*\.\d+|\d+)"
DF = r"(?P<df>\d{1,9}(?: ?(?:[,;]|and) ?\d{1,9})?)"
STATISTIC = re.compile(
    rf"{SYMBOL} ?(?:[(\[] ?(?:df ?= ?)?{DF}(?:, ?[nN] ?= ?\d+)? ?[)\]] ?)?"
    rf"(?P<sign>[=<>:]|(?:is|was|of)(?: about)?) ?(?P<number>{NUMBER})(?P<percent> ?%)?"
    rf"|(?:95 ?% ?)?(?:CI|(?i:confidence interval))[ :=]*(?:(?:of|is|was|from) )*[\[(]? ?"
    rf"(?P<low>{BOUND}) ?(?:,|;|to|–) ?(?P<high>{BOUND}) ?[\])]?"
    rf"|(?P<share>{NUMBER}) ?(?:%|percent) of (?:the )?(?:total )?varia(?:nce|tion|bility)"
    rf"|(?<![\w.])(?P<bare>{THOUSANDS}|-?\d*\.\d+|\d\d+)"
)
# As in "F = 4.21 on 3 and 145 degrees of freedom", or "F = 4.21, df = 3, 145".
DF_AFTER = re.compile(rf",? \(?(?:(?:on|with) (?=[\d, and]+ (?:df|degrees))|df ?= ?\(?){DF}")


@dataclass(frozen=True)
class Rounded:
    """A number as it was written."""

    value: float
    step: float  # one unit of its last digit
    digits: int  # the significant ones

    def could_be(self, exact: float) -> bool:
        """Rounding twice is no error: 7.646 is shown as 7.65, and then written as 7.7."""
        return abs(exact - self.value) <= self.step * 0.55


@dataclass(frozen=True)
class Reported:
    text: str
    kind: str  # a key of `SYMBOLS`, "CI", "share" of variance, or "" for a number on its own
    numbers: tuple[Rounded, ...]
    sign: str = "="
    df: tuple[int, ...] = ()
    follows_on: bool = False  # whether it stands right after the one before, as a test's p does


def plain(text: str) -> str:
    """Without LaTeX, Markdown and superscripts."""
    text = unicodedata.normalize("NFKC", text[:MAX_TEXT])
    for pattern, replacement in PLAIN.items():
        text = re.sub(pattern, replacement, text)
    return text


def kind_of(found: re.Match[str]) -> str:
    return next((kind for at, kind in enumerate(SYMBOLS) if found[f"k{at}"]), "")


def whole_numbers(text: str | None) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text or "")))


def statistics(essay: str) -> list[Reported]:
    text, reported, end = plain(essay), [], 0
    for found in STATISTIC.finditer(text):
        between, end = text[end : found.start()], found.end()
        kind, df = kind_of(found), found["df"]
        if kind in ("F", "t", "χ²") and not df and (after := DF_AFTER.match(text, end)):
            df, end = after["df"], after.end()
        written = [n for n in found.group("number", "low", "high", "share", "bare") if n]
        percent = bool(found["share"] or (found["percent"] and "²" in kind))
        reported.append(
            Reported(
                text=re.sub(r"(?<=[Rrχ])2", "²", text[found.start() : end].strip()),
                kind=kind or ("CI" if found["low"] else "share" if found["share"] else ""),
                numbers=tuple(_rounded(number, 0.01 if percent else 1) for number in written),
                sign=found["sign"] if found["sign"] in ("<", ">") else "=",
                df=whole_numbers(df),
                follows_on=bool(re.fullmatch(r"[^\w.\n]*(\w+[^\w.\n]*)?", between)),
            )
        )
    return reported


def _rounded(number: str, scale: float) -> Rounded:
    if re.match(f"-?{THOUSANDS}", number):
        number = number.replace(",", "")
    digits, _, power = re.sub(r" ?[x×] ?10|E", "e", number.replace(",", ".")).partition("e")
    scale *= 10.0 ** int(power or 0)
    step = 10.0 ** -len(digits.partition(".")[2])
    return Rounded(float(digits) * scale, step * scale, len(re.sub(r"\D", "", digits).lstrip("0")))
