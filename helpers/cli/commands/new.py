from pathlib import Path
from typing import Annotated

import typer

from helpers.cli.terminal import CourseOption, NewUnitArgument, console


def command(
    unit: NewUnitArgument,
    keys: Annotated[
        bool, typer.Option("--keys", help="Release part A's keys, so that checks judge at once.")
    ] = False,
    course: CourseOption = Path(),
) -> None:
    """Start an assignment of your own.

    It has three questions from templates, and can be released as it is.

    Example: regcourse new week-3
    """
    from helpers.teaching.authoring.new_unit import new_unit
    from helpers.teaching.course import Course

    folder = new_unit(Course(course), unit, keys=keys)
    console().print(
        f"Made {folder}. Choose the data and questions in exercises.py, and run `regcourse draft "
        f"{unit} A B` to word them in the notebook. Then run `regcourse release {unit}`.",
        soft_wrap=True,
    )
