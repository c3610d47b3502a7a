"""`regcourse release`: the gate, then `source/` to `release/`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from helpers.errors import UserError
from helpers.junk import files_in
from helpers.notebook import unit_files
from helpers.teaching import storage
from helpers.teaching.adapter.gradebook import open_gradebook
from helpers.teaching.course import Course
from helpers.teaching.outline import save_outline
from helpers.teaching.release import lint, proofreading
from helpers.teaching.release.rehearsal import rehearse
from helpers.teaching.release.trial import QUICK_SAMPLES, try_samples
from helpers.teaching.running.pool import local_pool
from helpers.teaching.unit import Unit, keys


@dataclass(frozen=True)
class Report:
    unit: str
    remarks: list[str]


def release(
    course: Course,
    names: Sequence[str] = (),
    *,
    samples: int | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Report]:
    """Release the units, or all of them. If one is refused, none is changed."""
    names = [course.unit_named(name) for name in names] or course.units()
    passed, refusals = [], []
    for done, name in enumerate(names):
        on_progress(done, len(names))
        try:
            unit = Unit(course, name)
            passed.append((unit, gate(unit, samples or QUICK_SAMPLES)))
        except UserError as refusal:
            refusals.append(str(refusal))
    if refusals:
        raise UserError("\n\n".join([*refusals, "Nothing was changed."]))
    with course.lock():
        for unit, _ in passed:
            storage.replace_folder(course.release(unit.name), unit.release_files)
            register(unit)
    return [Report(unit.name, remarks) for unit, remarks in passed]


def register(unit: Unit) -> None:
    """Keep the unit's outline for grading, and tell nbgrader of its cells."""
    save_outline(unit.course, unit.outline, unit.kernel_files)
    with open_gradebook(unit.course.gradebook, unit.name) as tables:
        tables.register(unit.outline)


def require_no_lint(unit: Unit) -> None:
    _refuse(unit, lint.faults(unit))
    unit.questions  # noqa: B018 (checks the names in the course file)
    try:
        unit.outline  # noqa: B018 (evaluates every exercise once)
    except UserError as error:
        _refuse(unit, [str(error)])


def gate(unit: Unit, samples: int = QUICK_SAMPLES) -> list[str]:
    """Refuse a unit with all its faults in one message, or give the remarks on one that passes."""
    require_no_lint(unit)
    notebooks = {unit.prefix(notebook): notebook for notebook in unit.notebooks}
    _refuse(unit, [at + fault for at, n in notebooks.items() for fault in proofreading.faults(n)])
    with local_pool() as pool:
        rehearsals = {at: rehearse(unit, notebook, pool) for at, notebook in notebooks.items()}
        findings = try_samples(unit, samples)
        _refuse(
            unit, findings.faults + [at + f for at, faults in rehearsals.items() for f in faults()]
        )
    known = {*unit.release_files, *unit.assignment.files, unit_files.EXERCISES}
    why = "it may hold answers" if unit.is_plain else "`files=` does not name it"
    left_out = [
        f"Left out, since {why}: `{n}`." for n, _ in files_in(unit.folder) if n not in known
    ]
    declared = (
        []
        if unit.is_plain
        else [*proofreading.remarks(notebooks[""]), *keys.remarks(unit.assignment)]
    )
    return findings.remarks + declared + left_out


def _refuse(unit: Unit, faults: list[str]) -> None:
    if faults:
        raise UserError("\n- ".join([f"`{unit.name}` cannot be released:", *faults]))


def staleness(unit: Unit) -> str | None:
    """Why the release is not what the source gives now, if it is not."""
    folder = unit.course.release(unit.name)
    if not folder.is_dir():
        return f"`{unit.name}` has not been released."
    if lint.faults(unit):
        return f"The source of `{unit.name}` has been edited since it was released."
    wanted = unit.release_files
    held = {name: path.read_bytes() for name, path in files_in(folder)}
    if not unit.is_plain and keys.release_is_current(unit.assignment, unit.keys_file, folder):
        held[unit_files.KEYS] = wanted[unit_files.KEYS]  # an earlier format may say the same
    differing = sorted(name for name in {*wanted, *held} if wanted.get(name) != held.get(name))
    if not differing:
        return None
    return (
        f"`release/{unit.name}/` is not what its source gives now ({', '.join(differing)}): "
        "one of the two has been edited since the release."
    )


def check_releases(course: Course, names: Sequence[str] = ()) -> list[str]:
    """`release --check`: the units that are current. It fails if any is not."""
    names = [course.unit_named(name) for name in names] or course.units()
    if stale := [why for name in names if (why := staleness(Unit(course, name)))]:
        raise UserError("\n".join([*stale, "Run `regcourse release` to bring it up to date."]))
    return names
