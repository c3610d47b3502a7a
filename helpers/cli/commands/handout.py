from pathlib import Path
from typing import Annotated

import typer

from helpers.cli.terminal import CourseOption, console, progress


def command(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder, or a new .zip file.")],
    units: Annotated[
        list[str] | None, typer.Argument(metavar="[UNIT...]", help="Assignments. Default: all.")
    ] = None,
    course: CourseOption = Path(),
) -> None:
    """Make what students download.

    It holds the lessons, released assignments, data and helpers to install, and no solution.

    Example: regcourse handout week-5.zip 05-f-tests
    """
    with progress("Packing") as advance:
        from helpers.teaching.course import Course
        from helpers.teaching.distribution.handout import make_handout

        names = make_handout(Course(course), out, units or [], on_progress=advance)
    console().print(
        f"{out} holds the lessons and {', '.join(names)}. Its README tells students how to start.",
        soft_wrap=True,
    )
