from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from helpers.cli.terminal import CourseOption, UnitArgument, console, progress
from helpers.errors import UserError
from helpers.messages import counted

if TYPE_CHECKING:
    from helpers.teaching.marking.sheet import Sheet


def command(
    unit: UnitArgument,
    rest: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE...] [-- OPTIONS]",
            help="The files to merge, or options for Jupyter's server such as --no-browser.",
        ),
    ] = None,
    packets: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Share the unmarked answers among N offline files."),
    ] = None,
    merge: Annotated[
        bool, typer.Option("--merge", help="Take in the files that the packets' markers sent back.")
    ] = False,
    course: CourseOption = Path(),
) -> None:
    """Mark prose and settle cases, in your browser.

    One question is shown across the class, with no names. Marks are saved as you go.

    Example: regcourse mark 05-f-tests
    """
    if merge and (packets or not rest):
        raise UserError(
            f"Give `--merge` only the files, as in `regcourse mark {unit} --merge *.json`."
        )
    if rest and not merge and (packets or not rest[0].startswith("-")):
        raise UserError(f"`{rest[0]}` was not expected. To take in marks, put `--merge` before it.")
    with progress("Reading the class"):
        from helpers.teaching.course import Course
        from helpers.teaching.marking.sheet import Sheet

        sheet = Sheet(
            Course(course), unit, lambda text: console(stderr=True).print(text, soft_wrap=True)
        )
    if packets:
        _write_packets(sheet, packets)
        return
    if merge:
        _merge(sheet, [Path(name) for name in rest or []])
    else:
        from helpers.teaching.marking.server import serve

        _say("The marking page opens in your browser. Press Ctrl+C here when you have finished.")
        serve(sheet, rest or [])
    sheet.regrade()
    waiting = sum(len(grade.to_mark) for grade in sheet.grades)
    cases = sum(grade.status == "needs-attention" for grade in sheet.grades)
    _say(
        f"The feedback and the grade file are up to date. Left: {counted(waiting, 'answer')} to "
        f"mark, and {counted(cases, 'case')} to settle."
    )


def _say(text: str) -> None:
    console().print(text, soft_wrap=True)


def _write_packets(sheet: "Sheet", count: int) -> None:
    from helpers.teaching.marking.page import write_packets

    with progress("Writing the packets"):
        written = write_packets(sheet, count)
    for path, answers in written.items():
        labels = Counter(answer.question.label for answer in answers)
        _say(
            f"{path}: "
            + ", ".join(f"{counted(n, 'answer')} to {label}" for label, n in labels.items())
        )
    _say(
        "Give each marker one file, to open in a browser. Then take in what they send back: "
        f"`regcourse mark {sheet.unit} --merge FILE...`"
    )


def _merge(sheet: "Sheet", paths: list[Path]) -> None:
    from helpers.teaching.marking.packets import merge

    merged = merge(sheet, paths)
    for problem in merged.problems:
        _say(f"! {problem}")
    _say(
        f"Took in {counted(len(merged.taken), 'mark')}."
        + f" {len(merged.known)} had been taken in before." * bool(merged.known)
    )
