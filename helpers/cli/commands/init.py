from pathlib import Path
from typing import Annotated

import typer

from helpers.cli.terminal import CourseOption, console, progress


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    course: CourseOption = Path(),
) -> None:
    """Make a copy of the course to teach from.

    DIR is taken relative to --course.

    Example: regcourse init my-course
    """
    with progress("Copying the course") as advance:
        from helpers.teaching.distribution.copies import start_course

        start_course(course / folder, on_progress=advance)
    console().print(f"The course is in {course / folder}. Its assignments are released already.")
