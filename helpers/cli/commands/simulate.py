from pathlib import Path
from typing import Annotated

import typer

from helpers.cli.terminal import CourseOption, UnitArgument, console, progress


def command(
    unit: UnitArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    students: Annotated[int, typer.Option(min=1, max=100_000, help="How many.")] = 20,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same class.")] = 1,
    outputs: Annotated[bool, typer.Option(help="Run each notebook, and save its outputs.")] = True,
    course: CourseOption = Path(),
) -> None:
    """Write a simulated class's notebooks and expected scores.

    Example: regcourse simulate 05-f-tests --students 30 --seed 1 --out simulated
    """
    with progress("Simulating") as advance:
        from helpers.teaching.course import Course
        from helpers.teaching.simulation import simulate

        simulate(
            Course(course),
            unit,
            out,
            students=students,
            seed=seed,
            outputs=outputs,
            on_progress=advance,
        )
    console().print(f"Wrote {students} simulated notebooks and expected.csv to {out}.")
