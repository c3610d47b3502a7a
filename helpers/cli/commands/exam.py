"""`regcourse exam`."""

from pathlib import Path
from typing import Annotated

import typer

from helpers.cli import data_options as data
from helpers.cli.terminal import CourseOption, NewUnitArgument, console, progress
from helpers.errors import UserError


def command(
    name: NewUnitArgument,
    file: data.File,
    formula: data.Formula,
    units: Annotated[
        str | None, typer.Option(metavar="LIST", help="As in 4-9,14. Default: those you teach.")
    ] = None,
    questions: Annotated[
        int, typer.Option(min=1, max=30, metavar="N", help="How many, besides the essay.")
    ] = 8,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives another paper.")] = 1,
    rows: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The size of each student's sample.")
    ] = None,
    event: data.Event = None,
    sheet: data.Sheet = None,
    header_row: data.HeaderRow = None,
    decimal: data.Decimal = None,
    encoding: data.Encoding = None,
    missing: data.Missing = None,
    numeric: data.Numeric = None,
    text: data.Text = None,
    course: CourseOption = Path(),
) -> None:
    """Set a private exam on your own data.

    It writes source/NAME/, which you can edit and release like any other unit. Each student gets
    their own sample, and the release holds no key and no hint.

    Example: regcourse exam midterm survey.sav "stress ~ hours + sleep + job" --units 4-9,14
    """
    reading = {"sheet": sheet, "header_row": header_row, "decimal": decimal, "encoding": encoding}
    lists = {"missing": missing, "numeric": numeric, "text": text}
    with progress("Setting the questions") as advance:
        from helpers.analysis.advice import as_options
        from helpers.teaching.authoring.exam import set_exam
        from helpers.teaching.course import Course

        try:
            exam = set_exam(
                Course(course),
                name,
                course / file,
                formula,
                units=units,
                count=questions,
                seed=seed,
                rows=rows,
                event=event,
                reading=reading | lists,
                on_progress=advance,
            )
        except UserError as error:
            raise UserError(as_options(str(error))) from None
    lines = [
        f"Made {exam.folder}. Each student gets {exam.rows} of its {exam.pool:,} cases.",
        *(
            f"  B{number}  unit {int(item.exercise.unit):2}  {item.exercise.idea} ({item.name})"
            for number, item in enumerate(exam.items, start=1)
        ),
        "  C1  an essay, with a rubric",
        *map(as_options, exam.notes),
        f"Read {name}.ipynb, and edit it as you like. Then run `regcourse release {name}`.",
    ]
    console().print("\n".join(lines), soft_wrap=True)
