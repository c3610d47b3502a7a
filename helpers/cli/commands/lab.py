from pathlib import Path

import typer

from helpers import bundled
from helpers.cli.terminal import CourseOption, JupyterOptions, console
from helpers.errors import UserError
from helpers.messages import counted


def command(options: JupyterOptions = None, course: CourseOption = Path()) -> None:
    """Open JupyterLab on your own copy of the course.

    The copy is in work/. New notebooks and corrections are brought in, and all that you wrote is
    kept.

    Example: regcourse lab -- --port 8890
    """
    from helpers.workspace.doctor import not_installed
    from helpers.workspace.lab import START_PAGE, handed_out, open_lab
    from helpers.workspace.work_folder import NEWS, refresh

    for trouble in not_installed(course):
        raise UserError(trouble)
    if bundled.CAN_TEACH and (course / "source").is_dir():
        from helpers.teaching.distribution.edition import edition

        files = edition(course, stays_here=True).files
    else:
        files = handed_out(course)
    if news := refresh(course / "work", files):
        console().print(f"Corrected {counted(len(news), 'file')}. `work/{NEWS}` says how.")
    raise typer.Exit(open_lab(course / "work", NEWS if news else START_PAGE, options or []))
