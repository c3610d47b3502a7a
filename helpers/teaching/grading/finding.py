"""Find the unit's notebook among the files that a student handed in, by its content."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from helpers import cell_code
from helpers.messages import listed
from helpers.notebook import unit_files
from helpers.teaching import cells, storage
from helpers.teaching.grading.reading import Submitted
from helpers.teaching.grading.results import Note, attention, info, repair
from helpers.teaching.grading.uploads import Unreadable, Upload, unzipped
from helpers.teaching.unit import Unit

MAX_NOTEBOOKS = 100
TIMESTAMP_FILE = "timestamp.txt"  # nbgrader's


@dataclass
class Found:
    notebook: Submitted | None = None
    notes: list[Note] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # what the other notebooks are


class Finder:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._released_lines = {
            line for c in unit.released.cells for line in cell_code.lines(c.source)
        }

    def find(self, uploads: Iterable[Upload]) -> Found:
        unit, problems = self._unit, list[str]()
        files = [file for file in unzipped(uploads, problems) if file.name != TIMESTAMP_FILE]
        notebooks = [
            f for f in files if ".ipynb" in f.name.lower() or f.suffix in ("", ".json", ".txt")
        ]
        notebooks.sort(key=lambda file: (unit.name not in file.name, file.suffix != ".ipynb"))
        found, candidates = Found(), dict[str, Submitted]()
        for file in notebooks[:MAX_NOTEBOOKS]:
            try:
                notebook = Submitted(file, unit.course.settings.grading.notebook_mb)
            except Unreadable as problem:
                problems += [str(problem)] if file.suffix == ".ipynb" else []
                continue
            if (what := self._identify(notebook)) == unit.name:
                candidates.setdefault(json.dumps(notebook.sources), notebook)
            else:
                found.others.append(what)
                found.notes.append(attention(f"`{file.name}` is {what}, not `{unit.name}`."))

        found.notes += [attention(f"{problem} It must be handed in again.") for problem in problems]
        if candidates:
            unread = [attention(f"{problem} It was not looked at.") for problem in problems]
            found.notebook, found.notes = self._choose(list(candidates.values()), files)
            found.notes += unread
        elif not found.notes:
            came = listed(file.name for file in files[:5]) or "an empty folder"
            found.notes.append(attention(f"No notebook was handed in, only {came}."))
        return found

    def _choose(
        self, candidates: list[Submitted], files: list[Upload]
    ) -> tuple[Submitted, list[Note]]:
        worked = [notebook for notebook in candidates if self._own_lines(notebook)] or candidates[
            :1
        ]
        chosen, notes = max(worked, key=self._own_lines), []
        if len(worked) > 1:
            notes.append(
                attention(
                    f"Different notebooks were handed in: {listed(n.name for n in worked[:5])}. "
                    f"The one with the most work, `{chosen.name}`, was scored."
                )
            )
        elif chosen.name != self._unit.notebook_name:
            notes.append(repair(f"The notebook was found as `{chosen.name}`."))
        expected = {unit_files.KEYS, *(PurePosixPath(n).name for n in self._unit.release_files)}
        extra = [
            file.name
            for file in files
            if file.suffix != ".ipynb" and file.name != chosen.name
            if PurePosixPath(file.name).name not in expected
        ]
        if extra:
            notes.append(info(f"Not used: {listed(extra[:5])}. The course's own files were."))
        return chosen, notes

    def _own_lines(self, notebook: Submitted) -> int:
        written = {line for source in notebook.sources for line in cell_code.lines(source)}
        return len(written - self._released_lines)

    def _identify(self, notebook: Submitted) -> str:
        """This unit's name, or else words for what the notebook is."""
        unit = notebook.stamp.unit if notebook.stamp else None
        if unit is None:
            first = notebook.cells[0].source.strip() if notebook.cells else ""
            if first in self._lessons:
                return f"the lesson `{self._lessons[first]}`"
            names = {cells.grade_id(cell) for cell in notebook.cells}
            for source in notebook.sources:
                names |= {*cell_code.CHECK_CALL.findall(source), *cell_code.names_set(source)}
            shared = {name: len(names & asked) for name, asked in self._questions.items()}
            unit = max(shared, key=lambda name: (shared[name], name == self._unit.name))
            if not shared[unit] and PurePosixPath(notebook.name).name != self._unit.notebook_name:
                return "a notebook with none of the questions"
        return unit if unit == self._unit.name else f"the assignment `{unit[:64]}`"

    @cached_property
    def _lessons(self) -> dict[str, str]:
        paths = (self._unit.course.root / "course").glob("*.ipynb")
        lessons = ((storage.read_notebook(path).cells, path.stem) for path in paths)
        return {lesson[0].source.strip(): name for lesson, name in lessons if lesson}

    @cached_property
    def _questions(self) -> dict[str, set[str]]:
        paths = (self._unit.course.root / "release").glob(f"*/{unit_files.KEYS}")
        others = {path.parent.name: set(unit_files.read_keys(path.parent).forms) for path in paths}
        return others | {self._unit.name: set(self._unit.questions)}
