"""How nbval runs this course's notebooks: `pytest --nbval-lax course source`."""

import os

import pytest
from nbval.plugin import IPyNbCell

from helpers import datasets
from helpers.notebook.lesson.solutions import proofs


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    # With this flag a check that does not pass raises. Without it, no solution could fail.
    os.environ["REGCOURSE_STRICT"] = "1" if item.path.suffix == ".ipynb" else ""
    # A lesson's exercise runs with its blanks unfilled, and then its folded solution must pass.
    if isinstance(item, IPyNbCell) and item.path.parent.name == "course":
        item.cell.source += "\n" + proofs(item.parent.nb.cells).get(item.cell.id, "")


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """The replications need a download. Where it cannot be had, skip them with the reason."""
    replications = [item for item in items if item.path.parent.name == "replications"]
    try:
        if replications:
            datasets.load("heatflux")
    except datasets.DataUnavailable as reason:
        for item in replications:
            item.add_marker(pytest.mark.skip(reason=str(reason)))
