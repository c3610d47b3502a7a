"""`regcourse exam`: a private paper on the instructor's own data."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from helpers import datasets, questions
from helpers.errors import UserError
from helpers.messages import counted
from helpers.questions import Template
from helpers.teaching.authoring.choosing import Setter
from helpers.teaching.authoring.exam_data import exam_data
from helpers.teaching.authoring.new_unit import unit_in_the_making
from helpers.teaching.authoring.paper import DATA_FILE, Item, write_paper
from helpers.teaching.course import Course

UNITS = re.compile(r"(\d+)(?:[-–](\d+))?")


@dataclass(frozen=True)
class Exam:
    folder: Path
    items: list[Item]
    rows: int
    pool: int
    notes: list[str]  # what was decided about the data, and what they cannot support


def set_exam(
    course: Course,
    name: str,
    file: Path,
    formula: str,
    *,
    units: str | None = None,
    count: int = 8,
    seed: int = 1,
    rows: int | None = None,
    event: str | None = None,
    reading: Mapping[str, Any] | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Exam:
    numbers = _unit_numbers(units, course)
    with unit_in_the_making(course, name) as folder:
        data = exam_data(file, formula, rows=rows, event=event, reading=dict(reading or {}))
        data.save(folder / DATA_FILE)
        setter = Setter(folder, data, datasets.read(folder / DATA_FILE, warn=False), seed)
        items = setter.choose(numbers, count, on_progress)
        left_out = _left_out(setter.left_out, numbers)
        if not items:
            raise UserError("\n".join(["No question suits these data.", *left_out]))
        write_paper(folder, items, data)
    short = [f"These units and data allow only {counted(len(items), 'question')}, not {count}."]
    notes = [*data.notes, *left_out, *short * (len(items) < count)]
    return Exam(course.source(name), items, data.rows, len(data.frame), notes)


def _unit_numbers(typed: str | None, course: Course) -> list[str]:
    """`4-6,14` becomes 04, 05, 06 and 14. By default, the units that the course teaches."""
    known = list(dict.fromkeys(template.unit for template in questions.catalogue().values()))
    if typed is None:
        taught = [name.split("-")[0] for name in course.listed_units() or ()]
        return [number for number in dict.fromkeys(taught) if number in known] or known
    numbers: list[str] = []
    for piece in typed.replace(" ", "").strip(",").split(","):
        found = UNITS.fullmatch(piece)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not int(known[0]) <= first <= last <= int(known[-1]):
            raise UserError(
                f"`--units` has `{piece}`, but takes numbers from {int(known[0])} to "
                f"{int(known[-1])} and ranges of them, as in `4-9,14`."
            )
        numbers += [f"{number:02}" for number in range(first, last + 1)]
    return sorted(set(numbers))


def _left_out(reasons: Mapping[Template, str], units: Sequence[str]) -> list[str]:
    """The ideas that have no question left, by their reason. A whole unit is named only once."""
    lacking: dict[tuple[str, str], list[str]] = defaultdict(list)
    for unit in units:
        own = [each for each in questions.catalogue().values() if each.unit == unit]
        possible = {template.idea for template in own if template not in reasons}
        lost = {t.idea: reasons[t] for t in own if t.idea not in possible}
        if not possible and len(set(lost.values())) == 1:
            whole = lacking["", next(iter(lost.values()))]
            whole.append(f"{'' if whole else 'all of unit '}{int(unit)}")
        else:
            for idea, reason in lost.items():
                lacking[f" of unit {int(unit)}", reason].append(idea)
    return [
        f"Left out{where}, as it {reason}: {', '.join(what)}."
        for (where, reason), what in lacking.items()
    ]
