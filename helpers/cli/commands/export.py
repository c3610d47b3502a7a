from pathlib import Path
from typing import Annotated

import typer

from helpers.cli.terminal import CourseOption, UnitArgument, console, progress


def command(
    unit: UnitArgument,
    gradebook: Annotated[
        Path, typer.Option(metavar="FILE", help="Downloaded from your LMS. It is not changed.")
    ],
    lms: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="canvas, moodle, blackboard or brightspace. Default: what the file shows.",
        ),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(
            metavar="TITLE", help="The assignment's title there, if it is not the unit's."
        ),
    ] = None,
    rescale: Annotated[
        bool, typer.Option("--rescale", help="Convert the points to the column's maximum.")
    ] = False,
    finished_only: Annotated[
        bool, typer.Option("--finished-only", help="Leave out the unmarked and the unresolved.")
    ] = False,
    course: CourseOption = Path(),
) -> None:
    """Fill in a copy of your LMS's gradebook file, and make its feedback zip.

    Both are written to grades/. A grade that is unknown is never written as zero.

    Example: regcourse export 05-f-tests --lms canvas --gradebook grades.csv
    """
    with progress("Exporting"):
        from helpers.cli.scores import print_export
        from helpers.teaching.course import Course
        from helpers.teaching.pipeline.export import export

        done = export(
            Course(course),
            unit,
            gradebook,
            lms=lms,
            column=column,
            rescale=rescale,
            finished_only=finished_only,
            warn=lambda text: console(stderr=True).print(text, soft_wrap=True),
        )
    print_export(done)
