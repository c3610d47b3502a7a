from pathlib import Path
from typing import Annotated

import typer

from helpers.cli.terminal import CourseOption, console, progress


def command(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder, or a new .zip file.")],
    units: Annotated[
        list[str] | None,
        typer.Argument(metavar="[UNIT...]", help="Assignments. Default: the course's own."),
    ] = None,
    colab: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="For Colab: where you will put the wheel."),
    ] = None,
    wheel: Annotated[bool, typer.Option("--wheel", help="For a hub: only the wheel.")] = False,
    course: CourseOption = Path(),
) -> None:
    """Make what students download.

    It holds the lessons, released assignments, data and helpers to install, and no solution.

    Example: regcourse handout week-5.zip 05-f-tests
    """
    with progress("Packing") as advance:
        from helpers.teaching.course import Course
        from helpers.teaching.distribution.colab import wheel_address
        from helpers.teaching.distribution.handout import make_handout

        made = make_handout(
            Course(course),
            out,
            units or [],
            colab_address=colab,
            wheel_only=wheel,
            on_progress=advance,
        )
    lines = [f"{out} holds the lessons and {', '.join(made.assignments) or 'no assignment'}."]
    if colab:
        lines.append(f"Put its wheel at {wheel_address(colab)}, and give students the rest.")
    elif not wheel:
        lines.append("Its README tells students how to start.")
    console().print("\n".join([*lines, *made.remarks]), soft_wrap=True)
