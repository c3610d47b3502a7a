"""What the commands share: the `--course` option, the console and progress bars."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.console import Console

CourseOption = Annotated[Path, typer.Option("--course", metavar="DIR", help="The course folder.")]
UnitArgument = Annotated[str, typer.Argument(metavar="UNIT", help="Its name, or its number.")]
NewUnitArgument = Annotated[
    str, typer.Argument(metavar="NAME", help="The new unit's name: letters, digits, - and _.")
]
JupyterOptions = Annotated[
    list[str] | None, typer.Argument(metavar="[-- OPTIONS]", help="Passed on to JupyterLab.")
]


@cache
def console(*, stderr: bool = False) -> "Console":
    """A console that prints users' text as it is, never as Rich markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show a bar on the standard error stream; yield a function of (done, total) that moves it."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn

    screen = console(stderr=True)
    if not screen.is_terminal:
        screen.print(f"{label} ...")
    text = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), text, BarColumn(), MofNCompleteColumn()
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
