"""A student's own record of practice: one line of JSON for each problem that they tried.

Lines are only ever added, so two notebooks can practise at once, and a damaged line loses nothing
but itself.
"""

import os
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from IPython import get_ipython
from pydantic import AwareDatetime, Field, ValidationError

from helpers.checking.form import PlainData

FILE = "practice-record.jsonl"
# Set while notebooks are tested, validated, graded or built into the book.
UNATTENDED = ("REGCOURSE_STRICT", "NBGRADER_VALIDATING", "NBGRADER_EXECUTION")


class Attempt(PlainData):
    """How a problem went: `right` means right at the first try, without the solution."""

    format: Literal[1] = 1
    idea: str
    unit: str
    seed: int
    right: bool
    mistake: str | None = None
    at: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))


def is_unattended() -> bool:
    return any(map(os.environ.get, UNATTENDED))


def path() -> Path:
    """In the course's folder, so that every lesson shares it; otherwise beside the notebook."""
    start = Path(getattr(get_ipython(), "starting_dir", None) or Path.cwd())
    nearby = (start, *start.parents[:2])
    return next((folder for folder in nearby if (folder / "course").is_dir()), start) / FILE


def add(attempt: Attempt) -> None:
    """Raises `OSError` if the folder cannot be written to."""
    if not is_unattended():
        with path().open("a", encoding="utf-8") as file:
            # Starting a new line keeps this one whole after a line that was cut short.
            file.write(f"\n{attempt.model_dump_json()}")


def attempts() -> dict[str, list[Attempt]]:
    """Each idea's attempts, oldest first. A problem that was done again counts once."""
    try:
        lines = [] if is_unattended() else path().read_bytes().splitlines()
    except OSError:
        lines = []
    first: dict[tuple[str, int], Attempt] = {}
    for line in lines:
        try:
            attempt = Attempt.model_validate_json(line)
        except ValidationError:
            continue
        first.setdefault((attempt.idea, attempt.seed), attempt)
    by_idea = defaultdict(list)
    for attempt in first.values():
        by_idea[attempt.idea].append(attempt)
    return dict(by_idea)
