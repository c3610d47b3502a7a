from pathlib import Path

from helpers.cli.terminal import CourseOption, console, progress


def command(course: CourseOption = Path()) -> None:
    """Show the class across all graded units: who is behind, and on which ideas.

    Writes grades/term.html and grades/term.csv. A unit that has changed is graded again first.

    Example: regcourse term
    """
    with progress("Reading the units") as advance:
        from helpers.teaching.course import Course
        from helpers.teaching.term.page import write_term

        page = write_term(
            Course(course), lambda text: console(stderr=True).print(text, soft_wrap=True), advance
        )
    console().print(f"Wrote {page} and {page.with_suffix('.csv').name} beside it.", soft_wrap=True)
