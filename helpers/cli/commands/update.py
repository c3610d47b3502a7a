from pathlib import Path
from typing import Annotated

import typer

from helpers.cli.terminal import CourseOption, console, progress


def command(
    take: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Replace this by the new version. Repeatable."),
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Keep yours, and stop listing it. Repeatable."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
    course: CourseOption = Path(),
) -> None:
    """Bring this version's lessons and questions into your course folder.

    Your edits are merged, or else kept and listed. An assignment that students have handed in is
    changed only if you name it. Whatever is replaced is first copied to updates/.

    Example: regcourse update --take source/05-f-tests
    """
    with progress("Comparing") as advance:
        from helpers.teaching.course import Course
        from helpers.teaching.distribution.update import update
        from helpers.teaching.distribution.update_report import in_words

        done = update(
            Course(course), take=take or [], keep=keep or [], dry_run=dry_run, on_progress=advance
        )
    console().print("\n".join(in_words(done, dry_run=dry_run)), soft_wrap=True)
