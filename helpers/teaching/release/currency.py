"""The outline of a unit as its source is now."""

from collections.abc import Callable

from helpers.teaching import cells
from helpers.teaching.course import Course
from helpers.teaching.outline import Outline, inputs_of, read_outline, save_outline


def current_outline(course: Course, name: str, warn: Callable[[str], None]) -> Outline:
    """A source that was edited after its release must pass the gate before it decides a grade."""
    outline = read_outline(course, name)
    if outline is None or outline.inputs != inputs_of(course, name):
        from helpers.teaching.release import publish  # slow to import, and seldom needed
        from helpers.teaching.unit import Unit

        unit = Unit(course, name)
        publish.require_no_lint(unit)
        if not _is_released(course, unit.outline):
            publish.gate(unit)
        outline = unit.outline
        save_outline(course, outline, unit.kernel_files)
    if not _is_released(course, outline):
        warn(
            f"The source of `{name}` has been edited since it was released. Grading follows the "
            f"source. Run `regcourse release {name}` to update the release."
        )
    return outline


def _is_released(course: Course, outline: Outline) -> bool:
    for notebook in outline.notebooks:
        try:
            released = cells.read_notebook(course.release(outline.name) / notebook.file_name)
        except (OSError, ValueError):
            return False
        if released.metadata.get("regcourse") != notebook.stamp.model_dump():
            return False
    return True
