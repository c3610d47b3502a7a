"""`regcourse export`: the LMS's own gradebook file filled in, and its feedback zip."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from helpers.errors import UserError
from helpers.teaching import storage
from helpers.teaching.course import Course, shown_id
from helpers.teaching.grades.record import read_unit_record
from helpers.teaching.grades.student_grade import StudentGrade, by_person
from helpers.teaching.lms.names import loose_id
from helpers.teaching.lms.roster import Roster
from helpers.teaching.lms.system import System
from helpers.teaching.lms.table import read_number
from helpers.teaching.pages.returning import feedback_file
from helpers.teaching.pipeline.gradebook_file import GradebookFile
from helpers.teaching.pipeline.grading import grade, open_unit, stored_attempts
from helpers.teaching.roster.class_list import ClassList
from helpers.teaching.roster.people import Person, Register


@dataclass
class Exported:
    system: System
    heading: str
    gradebook: Path
    feedback: Path | None = None
    pages: int = 0
    filled: list[StudentGrade] = field(default_factory=list)
    replaced: dict[str, tuple[str, str]] = field(default_factory=dict)  # the cell before and after
    left: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # who, by why


def export(
    course: Course,
    name: str,
    gradebook: Path,
    *,
    lms: str | None = None,
    column: str | None = None,
    rescale: bool = False,
    finished_only: bool = False,
    warn: Callable[[str], None] = print,
) -> Exported:
    unit, roster = course.unit_named(name), Roster(gradebook)
    if not course.students(unit, "autograded"):
        raise UserError(
            f"Nothing has been graded for `{unit}` yet. Run `regcourse grade {unit} "
            "submissions.zip` first."
        )
    with course.lock():
        outline = open_unit(course, unit, warn=lambda text: None)  # `grade` gives these warnings
        file = GradebookFile(roster, outline, lms=lms, column=column, rescale=rescale)
        stem = f"{unit}-{file.system.name.lower()}"
        target = course.grades(unit).with_name(stem + gradebook.suffix)
        if target.exists() and target.samefile(gradebook):
            raise roster.table.refusal(
                "is what `export` wrote. Give a file downloaded from the LMS."
            )
        register = Register.read(course)
        people = register.take_in(roster, unit, whole_class=False)
        uploads = {s: stored.uploads()[-1] for s, stored in stored_attempts(course, unit).items()}
        class_list = ClassList(course, unit, register, uploads)
        _require_this_class(roster, class_list, people)
        if class_list.unclear:
            raise UserError(f"{' '.join(class_list.unclear)} Nothing was changed.")
        register.save(course)  # so that `mark` shows whatever this file has brought to light
        graded = grade(course, unit, way="as before", warn=warn)
        if not finished_only:
            _require_finished(unit, graded.grades)
        if file.column.maximum is None:
            warn(
                f"`{gradebook.name}` does not say what the column is marked out of. Make sure that "
                f"it is {outline.points:g}."
            )
        done, pages = (
            Exported(file.system, file.heading, target),
            target.with_name(f"{stem}-feedback.zip"),
        )
        _fill(file, people, by_person(graded.grades), done)
        record = read_unit_record(course, unit)
        exports = record.exports | dict.fromkeys([target.name, pages.name], graded.digest)
        record.model_copy(update={"exports": exports}).save(course, unit)
        storage.write(target, file.table.to_bytes())
        _write_feedback_zip(course, graded.grades, done, pages)
    zeros = [_who(row) for row in done.filled if row.recorded == 0]
    for caution in file.system.cautions(zeros, [_who(row) for row in done.filled if row.penalty]):
        warn(caution)
    return done


def _who(row: StudentGrade) -> str:
    return row.name or shown_id(row.student)


def _require_this_class(
    roster: Roster, class_list: ClassList, people: Mapping[int, Person]
) -> None:
    table, system = roster.table, roster.system
    listed, uploads = {person.key for person in people.values()}, class_list.receipts
    owners = {key: class_list.details(key, [upload]) for key, upload in uploads.items()}
    in_file = [key for key, about in owners.items() if any(p.key in listed for p in about.people)]
    if 2 * len(in_file) < min(len(uploads), len(listed)):
        raise table.refusal(
            f"lists {len(in_file)} of the {len(uploads)} who handed in. Is it another course's, or "
            "does it lack the students' names?"
        )
    ids = {student.ids.get(system.joins_by, ""): student.row for student in roster.students}
    senders = {
        uploads[k].id for k in in_file if uploads[k].system == system.name and not owners[k].group
    }
    if system.joins_by == "participant" and any(ids) and senders and not senders & ids.keys():
        raise table.refusal(
            "is the worksheet of another assignment: its participant numbers are not those of the "
            "submissions. Download this assignment's."
        )
    for sender in sorted(senders - ids.keys()):
        if system.lasting_id and sender.isdigit() and loose_id(sender) in ids:
            raise table.refusal(
                f"has `{loose_id(sender)}` for `{sender}` in row {ids[loose_id(sender)] + 1}: a "
                f"spreadsheet has dropped the leading zeros, and {system.name} would not know the "
                "student. Download the file again, and use it without opening it."
            )


def _require_finished(unit: str, rows: Sequence[StudentGrade]) -> None:
    unfinished = [row for row in rows if not all(each.finished for each in row.members or [row])]
    answers = sum(len(row.to_mark) for row in unfinished)
    cases = sum(row.status == "needs-attention" for row in unfinished)
    if unfinished:
        counts = [f"{answers} answer{'s are' if answers > 1 else ' is'} still to be marked"] * bool(
            answers
        )
        counts += [f"{cases} case{'s need' if cases > 1 else ' needs'} attention"] * bool(cases)
        raise UserError(
            f"{' and '.join(counts)}. Run `regcourse mark {unit}`, or add `--finished-only` "
            "to export the other students. Nothing was exported."
        )


def _fill(
    file: GradebookFile, people: Mapping[int, Person], rows: Sequence[StudentGrade], done: Exported
) -> None:
    positions = defaultdict(list)
    for position, person in people.items():
        positions[person.key].append(position)
    for row in rows:
        who = _who(row)
        found = [at for person in row.details.people for at in positions.get(person.key, [])]
        if not found and not row.details.missing:
            done.left["not in this file"].append(who)
        for at in found:
            before = file.held(at)
            if why := file.why_to_leave(at, row) if row.finished else "not finished":
                done.left[why].append(who)
                continue
            file.fill(at, row)
            done.filled.append(row)
            if read_number(before) is not None and file.held(at) != before:
                done.replaced[who] = before, file.held(at)


def _write_feedback_zip(
    course: Course, rows: Sequence[StudentGrade], done: Exported, path: Path
) -> None:
    """Only those whose grade was exported get feedback."""
    exported, archive = {row.handed_in_by for row in done.filled}, io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as pages:
        for row in rows:
            if row.student in exported and row.upload.system == done.system.name:
                name = done.system.feedback_name(row.upload)
                if content := feedback_file(course, row, PurePath(name).suffix):
                    pages.writestr(name, content)
                    done.pages += 1
    if done.pages:
        storage.write(path, archive.getvalue())
        done.feedback = path
    else:
        path.unlink(missing_ok=True)
