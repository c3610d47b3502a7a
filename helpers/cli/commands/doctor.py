from pathlib import Path

import typer

from helpers.cli.terminal import CourseOption, console, progress


def command(course: CourseOption = Path()) -> None:
    """Say what is wrong with this installation or course folder.

    Example: regcourse doctor --course my-course
    """
    with progress("Looking"):
        from helpers.teaching.distribution.doctor import examine

        findings = list(examine(course))
    for finding in findings:
        console().print(f"{'PROBLEM' if finding.troubles else 'ok':9}{finding.subject}")
        for trouble in finding.troubles:
            console().print(f"{'':9}{trouble}", soft_wrap=True)
    raise typer.Exit(any(finding.troubles for finding in findings))
