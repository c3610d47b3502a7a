from pathlib import Path

import typer

from helpers.cli.terminal import CourseOption, JupyterOptions


def command(options: JupyterOptions = None, course: CourseOption = Path()) -> None:
    """Open JupyterLab in the course folder, where Nbgrader > Formgrader shows the class.

    Example: regcourse formgrader
    """
    from helpers.teaching.course import Course
    from helpers.workspace.lab import open_lab

    raise typer.Exit(open_lab(Course(course).root, "", options or []))
