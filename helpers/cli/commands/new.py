from pathlib import Path
from typing import Annotated

import typer

from helpers.cli.terminal import CourseOption, console


def command(
    unit: Annotated[
        str, typer.Argument(metavar="UNIT", help="Its name: letters, digits, - and _.")
    ],
    course: CourseOption = Path(),
) -> None:
    """Start an assignment of your own.

    It has one question, and can be released as it is.

    Example: regcourse new week-3
    """
    from helpers.teaching.authoring.new_unit import new_unit
    from helpers.teaching.course import Course

    folder = new_unit(Course(course), unit)
    console().print(
        f"Made {folder}. Write the prompt and solution in {unit}.ipynb, and the key and mistakes "
        f"in exercises.py. Then run `regcourse release {unit}`.",
        soft_wrap=True,
    )
