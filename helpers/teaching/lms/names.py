"""How names, ids, times and typed text are read and compared."""

import html
import re
import unicodedata
from contextlib import suppress
from datetime import datetime

import nh3
from dateutil import parser

from helpers.datasets import normalise_id

MONTH = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|^\d{4}-", re.IGNORECASE)


def words(text: str) -> list[str]:
    """Without case, accents, apostrophes or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", re.sub("['’`]", "", "".join(letters).casefold()))


def squashed(text: str) -> str:
    return "".join(words(text))


def name_key(name: str) -> str:
    """The same for `Núñez, Zoë` and `zoe nunez`."""
    return " ".join(sorted(words(name)))


def loose_id(text: str) -> str:
    """The same for an id and what is left of it when a spreadsheet drops its leading zeros."""
    text = normalise_id(text)
    return text.lstrip("0") if text.isdigit() else text


def read_time(text: str) -> datetime | None:
    """A time on the system's own clock. None where the order of day and month would be a guess."""
    if MONTH.search(text) and re.search(r"\d{4}", text):
        with suppress(ValueError, OverflowError):
            return parser.parse(text, ignoretz=True)
    return None


def when(time: datetime) -> str:
    return f"{time.day} {time:%b %Y, %H:%M %Z}".strip()


def plain_text(markup: str) -> str:
    spaced = re.sub(r"(?i)<(?=/?(?:p|br|td|div|li)\b)", " <", markup)
    return " ".join(html.unescape(nh3.clean(spaced, tags=set())).split())
