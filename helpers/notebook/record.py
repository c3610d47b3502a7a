"""What a check leaves in its cell's output for the grader: an answer, never a verdict.

Version 2 is an attribute of the card's HTML, which every editor saves: JSON, compressed by zlib,
in base 64. Version 1 was JSON in the output's metadata, which some editors drop.
"""

import base64
import re
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from helpers.checking import Answer
from helpers.checking.answers.base import Text
from helpers.checking.form import PlainData

METADATA_KEY = "regcourse"
ATTRIBUTE = "data-regcourse-record"
PACKED = re.compile(rf"""{ATTRIBUTE}=["']([A-Za-z0-9+/=]+)""")
MAX_RECORD_BYTES = 2_000_000


class Record(PlainData):
    format: Literal[1, 2] = 2
    name: Text
    answer: Answer
    student_id: Text | None = None
    data_changed: bool = False
    code: Text = ""  # the digest of the code that made the answer: see `dependencies`


def with_record(card: Mapping[str, str], record: Record) -> dict[str, str]:
    """The card, looking just the same, with the record inside its HTML."""
    packed = base64.b64encode(zlib.compress(record.model_dump_json().encode())).decode()
    return {**card, "text/html": f'<div {ATTRIBUTE}="{packed}">{card["text/html"]}</div>'}


def records_in(outputs: Iterable[Any]) -> list[Record]:
    """The valid records among a cell's outputs, which are untrusted input."""
    found = []
    for output in outputs:
        try:
            if record := _record_in(output):
                found.append(record)
        except (ValueError, TypeError, AttributeError, zlib.error):
            continue
    return found


def _record_in(output: Any) -> Record | None:
    html = (output.get("data") or {}).get("text/html", "")
    if packed := PACKED.search(html if isinstance(html, str) else "".join(html)):
        text = zlib.decompressobj().decompress(base64.b64decode(packed[1]), MAX_RECORD_BYTES)
        return Record.model_validate_json(text)
    stored = (output.get("metadata") or {}).get(METADATA_KEY)
    return None if stored is None else Record.model_validate(stored)
