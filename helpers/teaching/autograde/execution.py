"""Between a notebook and its runs: the code to run, and where the outputs go.

A notebook with hidden tests is run twice. Students see only the run that had no hidden test, so
nothing that their code prints can show one. Of the other run, only the tests' endings are kept.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from helpers import cell_code
from helpers.teaching import cells, storage
from helpers.teaching.cells import Node
from helpers.teaching.course import Course
from helpers.teaching.outline import NotebookOutline, Outline
from helpers.teaching.running.job import GUEST, CellRun, Job
from helpers.teaching.running.outputs import GRADED_CELL_BYTES, Budget, Collector
from helpers.teaching.settings import Limits

RUN_KEY = "regcourse_run"
RUN_FORMAT = 2
CHECK = re.compile(r"^([ \t]*)check\(", re.MULTILINE)
COLAB_IMPORT = re.compile(r"^\s*(?:from|import) +google\.colab\b.*", re.MULTILINE)


@dataclass(frozen=True)
class Runnable:
    """A notebook, as students see it, and its one or two jobs."""

    notebook: Node
    jobs: tuple[Job, ...]

    @property
    def _label(self) -> dict[str, Any]:
        return {"format": RUN_FORMAT, "digest": storage.digest([job.digest() for job in self.jobs])}

    def take_runs(self, runs: Sequence[Sequence[CellRun]]) -> None:
        self.notebook.metadata[RUN_KEY] = self._label
        _lay_out(self.notebook, runs[0])
        for cell, tested in zip(cells.code_cells(self.notebook), runs[-1], strict=True):
            if cells.role(cell) == "test":
                cell.metadata[RUN_KEY]["test"] = tested.test
                cell.metadata[RUN_KEY]["incident"] = incident(cell) or tested.incident

    def take_stored_run(self, path: Path) -> bool:
        """Use the outputs of an earlier run, if it ran exactly what these jobs would."""
        try:
            stored = cells.read_notebook(path)
        except (FileNotFoundError, ValueError):
            return False
        if stored.metadata.get(RUN_KEY) != self._label:
            return False
        self.notebook.metadata[RUN_KEY] = self._label
        for cell, old in zip(
            cells.code_cells(self.notebook), cells.code_cells(stored), strict=True
        ):
            cell.outputs, cell.execution_count = old.outputs, old.execution_count
            cell.metadata[RUN_KEY] = old.metadata[RUN_KEY]
        return True


def empty_job(
    course: Course,
    outline: Outline,
    files: dict[str, bytes],
    hidden: Sequence[Path],
    confined: bool,
) -> Job:
    """What the jobs of all students have in common."""
    return Job(
        cells=(),
        graded=frozenset(),
        files=files,
        limits=course.settings.grading.limits,
        confined=confined,
        hidden=tuple(str(path.resolve()) for path in (course.root, Path.home(), *hidden)),
        datasets=outline.datasets,
    )


def runnable(release: NotebookOutline, notebook: Node, job: Job) -> Runnable:
    """`notebook` has the hidden tests. They are taken out of it."""
    in_full = _code(release, notebook)
    hide_tests(release, notebook)
    tests = (at for at, c in enumerate(cells.code_cells(notebook)) if cells.role(c) == "test")
    job = replace(job, graded=frozenset(tests))
    versions = dict.fromkeys([_code(release, notebook), in_full])
    return Runnable(notebook, tuple(replace(job, cells=code) for code in versions))


def hide_tests(release: NotebookOutline, notebook: Node) -> None:
    released = {
        cells.grade_id(c): c.source for c in release.released.cells if cells.role(c) == "test"
    }
    for cell in notebook.cells:
        cell.source = released.get(cells.grade_id(cell), cell.source)


def _code(release: NotebookOutline, notebook: Node) -> tuple[str, ...]:
    def code_of(cell: Node) -> str:
        if cells.role(cell) != "test":
            return _without_colab(cell.source)
        if release.questions[cells.grade_id(cell) or ""].kind == "test":
            return f"{GUEST}.run_test({cell.source!r})"
        # The student may have used the name `check` for something else.
        return CHECK.sub(r"\1__import__('helpers').check(", cell.source)

    return tuple(map(code_of, cells.code_cells(notebook)))


def _without_colab(code: str) -> str:
    """Skip the lines that import Colab's own tools or call them, such as mounting a drive."""
    imports = COLAB_IMPORT.findall(code)
    if not imports:
        return code
    names = "|".join(name for line in imports for name in cell_code.names_set(line.strip()))
    call = rf"(?:\w+ *= *)?(?:{names})\.[\w.]+\(.*\)\s*?"
    line = rf"^([ \t]*)(?:(?:from|import) +google\.colab\b.*|{call})$"
    return re.sub(line, r"\1pass", code, flags=re.MULTILINE)


def keep_saved_outputs(notebook: Node, limits: Limits) -> None:
    """Validate the outputs that the student saved, and cut them to the limits of a run."""
    shared, runs = Budget(limits.output_mb * (1 << 20)), []
    for cell in cells.code_cells(notebook):
        collector = Collector(Budget(GRADED_CELL_BYTES) if cells.role(cell) == "test" else shared)
        for output in cell.outputs:
            collector.receive(output.get("output_type"), output)
        runs.append(collector.run)
    _lay_out(notebook, runs)


def _lay_out(notebook: Node, runs: Sequence[CellRun]) -> None:
    for number, (cell, run) in enumerate(zip(cells.code_cells(notebook), runs, strict=True), 1):
        cell.outputs, cell.execution_count = [Node(output) for output in run.outputs], number
        cell.metadata[RUN_KEY] = {"incident": run.incident, "cut": run.cut}


def incident(cell: Node) -> str | None:
    return cell.metadata[RUN_KEY]["incident"]


def test_report(cell: Node) -> Mapping[str, Any]:
    return cell.metadata[RUN_KEY].get("test") or {}


def error(cell: Node) -> Node | None:
    return next((output for output in cell.outputs if output.output_type == "error"), None)
