from pathlib import Path

import typer

from helpers.cli.terminal import CourseOption, JupyterOptions


def command(options: JupyterOptions = None, course: CourseOption = Path()) -> None:
    """Open nbgrader's Formgrader on the course. JupyterLab, with nbgrader's menus, is at /lab.

    Example: regcourse formgrader
    """
    from helpers.teaching.course import Course
    from helpers.workspace.lab import open_formgrader

    raise typer.Exit(open_formgrader(Course(course).root, options or []))
