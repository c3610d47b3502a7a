"""Run the solution and the blank release the way a student's notebook will be run."""

from collections.abc import Callable

from helpers.teaching import cells
from helpers.teaching.autograde import answers, causes, execution
from helpers.teaching.autograde.results import QuestionResult
from helpers.teaching.autograde.scoring import AnswerKey, Scores
from helpers.teaching.cells import Node
from helpers.teaching.release.lint import place
from helpers.teaching.running import forkserver
from helpers.teaching.running.pool import Pool
from helpers.teaching.unit import Unit
from helpers.teaching.unit.notebook import SourceNotebook


def rehearse(unit: Unit, source: SourceNotebook, pool: Pool) -> Callable[[], list[str]]:
    """Start the runs, and give a function that waits for them and lists the faults."""
    # These notebooks are the instructor's own, so they may run where nothing can confine them.
    job = execution.empty_job(
        unit.course, unit.outline, unit.kernel_files, (), bool(forkserver.confinement())
    )
    release, key = source.outline, AnswerKey(unit.course, unit.name)
    tried = [
        execution.runnable(release, cells.node(n), job)
        for n in (source.source, source.source, source.master)
    ]
    runs = [pool.submit(each.jobs[-1]) for each in tried]

    def faults() -> list[str]:
        results = []
        for each, run in zip(tried, runs, strict=True):
            each.take_runs([run.result()])
            given = answers.from_run(release, each.notebook, [])
            results.append(Scores(key, release, each.notebook, given).questions)
        first, second, blank = results
        found = _solution_faults(tried[0].notebook, first) or _solution_faults(
            tried[1].notebook, second
        )
        for name, result in first.items():
            if not found and _differs(result, second[name]):
                found.append(f"`{name}` differs from run to run. Does a random draw need a seed?")
            if blank[name].score:
                found.append(f"`{name}` earns points in a blank notebook. Is its answer released?")
        return found

    return faults


def _solution_faults(notebook: Node, results: dict[str, QuestionResult]) -> list[str]:
    found = []
    for at, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":
            continue
        if trouble := causes.what_went_wrong(cell):
            return [
                f"{place(notebook, at)} {trouble} It was run as a student's will be: with no "
                "network, and with only the files that the assignment declares."
            ]
        if execution.test_report(cell).get("ending") == "unclear":
            found.append(
                f"{place(notebook, at)} ends in a value that is not a number of points. "
                "End it with an `assert`, or with the points earned."
            )
    return found or [
        f"The solution fails its own check of `{name}`. {result.verdict.message}"
        for name, result in results.items()
        if result.verdict and (result.verdict.credit < 1 or result.verdict.followed)
    ]


def _differs(first: QuestionResult, second: QuestionResult) -> bool:
    """Plots are left out: seaborn draws its bands from an unseeded bootstrap."""
    return first.answer != second.answer and getattr(first.answer, "kind", "") != "plot"
