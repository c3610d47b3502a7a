from pathlib import Path

import typer

from helpers.cli.terminal import CourseOption, JupyterOptions


def command(options: JupyterOptions = None, course: CourseOption = Path()) -> None:
    """Open JupyterLab on your own copy of the course.

    The copy is in work/. Whatever is missing there is added; your work is never overwritten.

    Example: regcourse lab -- --port 8890
    """
    from helpers.workspace.lab import START_PAGE, fill_work_folder, open_lab

    raise typer.Exit(open_lab(fill_work_folder(course), START_PAGE, options or []))
