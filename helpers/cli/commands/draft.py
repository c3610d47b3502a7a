from pathlib import Path
from typing import Annotated

import typer

from helpers.cli.terminal import CourseOption, UnitArgument, console
from helpers.messages import listed


def command(
    unit: UnitArgument,
    again: Annotated[
        list[str] | None,
        typer.Argument(metavar="[QUESTION...]", help="To word anew: B2, a name, or a part, as B."),
    ] = None,
    course: CourseOption = Path(),
) -> None:
    """Write a notebook's cells from its exercises.py.

    Questions are added, removed, ordered and numbered as declared. Only those that you name lose
    your own wording. The notebook as it was is kept.

    Example: regcourse draft week-3 B
    """
    from helpers.teaching.authoring.drafting import draft
    from helpers.teaching.course import Course

    done = draft(Course(course), unit, again or ())
    changes = {"Worded": done.written, "Removed": done.removed, "Edit by hand": done.to_edit}
    lines = [f"{what}: {listed(names, 50)}." for what, names in changes.items() if names]
    if done.backup:
        lines.append(
            f"The notebook as it was is in {done.backup}. If it is open in JupyterLab, choose "
            "File › Reload Notebook from Disk."
        )
    else:
        lines.append("Nothing was changed. To word a question or a part anew, name it.")
    console().print("\n".join(lines), soft_wrap=True)
