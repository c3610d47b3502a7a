from pathlib import Path

import typer

from helpers import bundled
from helpers.cli.terminal import CourseOption, console, progress


def command(course: CourseOption = Path()) -> None:
    """Say what is wrong with this installation or course folder.

    Example: regcourse doctor --course my-course
    """
    with progress("Looking"):
        from helpers.workspace.doctor import examine

        more = None
        if bundled.CAN_TEACH and (course / "source").is_dir():
            from helpers.teaching.distribution.doctor import CHECKS

            more = CHECKS
        findings = list(examine(course, more))
    for finding in findings:
        state = "PROBLEM" if finding.troubles else "note" if finding.remarks else "ok"
        console().print(f"{state:9}{finding.subject}")
        for words in finding.troubles + finding.remarks:
            console().print(f"{'':9}{words}", soft_wrap=True)
    raise typer.Exit(any(finding.troubles for finding in findings))
