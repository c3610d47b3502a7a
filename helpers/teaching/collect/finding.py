"""Find the unit's notebooks among the files that a student handed in, by their content."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from helpers import cell_code
from helpers.messages import listed
from helpers.teaching import cells
from helpers.teaching.collect.reading import Submitted
from helpers.teaching.course import Course
from helpers.teaching.notes import Note, note
from helpers.teaching.outline import NotebookOutline, Outline
from helpers.teaching.uploads import Unreadable, Upload, unzipped

MAX_NOTEBOOKS = 100


@dataclass
class Found:
    notebooks: dict[str, Submitted] = field(default_factory=dict)  # by the name in the release
    notes: list[Note] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # words for each notebook of something else
    extra: list[Upload] = field(default_factory=list)  # the student's own data, pictures and so on


class Finder:
    def __init__(self, course: Course, outline: Outline) -> None:
        self._course, self._outline = course, outline
        released = (cell for notebook in outline.notebooks for cell in notebook.released.cells)
        self._released_lines = {line for cell in released for line in cell_code.lines(cell.source)}

    def find(self, uploads: Iterable[Upload]) -> Found:
        unit, problems, found = self._outline.name, list[str](), Found()
        files = unzipped(uploads, problems)
        notebooks = [
            f for f in files if ".ipynb" in f.name.lower() or f.suffix in ("", ".json", ".txt")
        ]
        notebooks.sort(
            key=lambda file: (not self._has_its_name(file.name), file.suffix != ".ipynb")
        )
        candidates: dict[str, dict[tuple[str, ...], Submitted]] = defaultdict(dict)
        for file in notebooks[:MAX_NOTEBOOKS]:
            try:
                notebook = Submitted(file, self._course.settings.grading.notebook_mb)
            except Unreadable as problem:
                problems += [str(problem)] if file.suffix == ".ipynb" else []
                continue
            if what := self._other_thing(notebook):
                found.others.append(what)
                found.notes.append(note("other_notebook", file=file.name, what=what, unit=unit))
            else:
                candidates[self._which(notebook).name].setdefault(notebook.sources, notebook)
        if not candidates:
            came = listed(file.name for file in files[:5]) or "an empty folder"
            found.notes += [note("unreadable", problem=problem) for problem in problems]
            found.notes = found.notes or [note("no_notebook", files=came)]
            return found

        found.notes = [note("unreadable_extra", problem=problem) for problem in problems]
        for name, copies in candidates.items():
            found.notebooks[name] = self._choose(name, list(copies.values()), found.notes)
        chosen = {notebook.name for notebook in found.notebooks.values()}
        ours = {PurePosixPath(name).name for name in self._outline.released_files}
        found.extra = [
            file
            for file in files
            if file.suffix != ".ipynb" and file.name not in chosen
            if PurePosixPath(file.name).name not in ours
        ]
        return found

    def _has_its_name(self, file: str) -> bool:
        return any(PurePosixPath(file).name == n.file_name for n in self._outline.notebooks)

    def _choose(self, name: str, copies: list[Submitted], notes: list[Note]) -> Submitted:
        """Of the copies that were worked in, the one with the release's name, or else most work."""
        worked = [copy for copy in copies if self._own_lines(copy)] or copies[:1]
        chosen = max(worked, key=lambda c: (self._has_its_name(c.name), self._own_lines(c)))
        if len(worked) > 1:
            files = listed(copy.name for copy in worked[:5])
            notes.append(note("several_notebooks", files=files, file=chosen.name))
        elif chosen.name != f"{name}.ipynb":
            notes.append(note("renamed", file=chosen.name))
        return chosen

    def _own_lines(self, notebook: Submitted) -> int:
        written = {line for source in notebook.sources for line in cell_code.lines(source)}
        return len(written - self._released_lines)

    def _which(self, notebook: Submitted) -> NotebookOutline:
        """The notebook of the release that has most in common with this one."""
        if len(self._outline.notebooks) == 1:
            return self._outline.notebooks[0]
        names, file = _names_in(notebook), PurePosixPath(notebook.name).name
        return max(
            self._outline.notebooks,
            key=lambda ours: (len(names & ours.questions.keys()), file == ours.file_name),
        )

    def _other_thing(self, notebook: Submitted) -> str:
        """Words for what the notebook is, if it is not this unit's."""
        unit = notebook.stamp.unit if notebook.stamp else None
        if unit is None:
            first = notebook.cells[0].source.strip() if notebook.cells else ""
            names = _names_in(notebook)
            shared = {name: len(names & asked) for name, asked in self._questions.items()}
            unit = max(shared, key=lambda name: (shared[name], name == self._outline.name))
            if first in self._lessons:
                return f"the lesson `{self._lessons[first]}`"
            if not shared[unit] and not self._has_its_name(notebook.name):
                return "a notebook with none of the questions"
        return "" if unit == self._outline.name else f"the assignment `{unit[:64]}`"

    @cached_property
    def _lessons(self) -> dict[str, str]:
        paths = (self._course.root / "course").glob("*.ipynb")
        lessons = ((cells.read_notebook(path).cells, path.stem) for path in paths)
        return {lesson[0].source.strip(): name for lesson, name in lessons if lesson}

    @cached_property
    def _questions(self) -> dict[str, set[str | None]]:
        """The ids of the graded cells of each unit."""
        found: dict[str, set[str | None]] = defaultdict(set)
        for path in (self._course.root / "release").glob("*/*.ipynb"):
            scored = filter(cells.is_scored, cells.read_notebook(path).cells)
            found[path.parent.name] |= set(map(cells.grade_id, scored))
        ours = {cell for notebook in self._outline.notebooks for cell in notebook.questions}
        return {**found, self._outline.name: {*ours}}


def _names_in(notebook: Submitted) -> set[str | None]:
    names = {cells.grade_id(cell) for cell in notebook.cells}
    for source in notebook.sources:
        names |= {*cell_code.CHECK_CALL.findall(source), *cell_code.names_set(source)}
    return names
