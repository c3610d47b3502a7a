"""What shows only across the class. These notes are for the instructor, and cost no points."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from helpers import datasets
from helpers.checking.answers.number import Number
from helpers.notebook.unit_files import PLACEHOLDER_ID
from helpers.teaching.autograde.results import Result
from helpers.teaching.course import shown_id
from helpers.teaching.lms.names import squashed
from helpers.teaching.notes import Note, note
from helpers.teaching.outline import Outline
from helpers.teaching.roster.class_list import StudentDetails
from helpers.teaching.roster.people import Directory

COPIED_NUMBERS = 2
TWO_DIGITS = 10  # a shorter number fits too many samples by chance


def compare_class(
    outline: Outline,
    results: Mapping[str, Result],
    details: Mapping[str, StudentDetails],
    roster: Directory,
) -> dict[str, list[Note]]:
    notes = defaultdict(list)
    for student, found in (
        *_typed_ids(results, details, roster),
        *_copied_numbers(outline, results),
    ):
        notes[student].append(found)
    return notes


def _typed_ids(
    results: Mapping[str, Result], details: Mapping[str, StudentDetails], roster: Directory
) -> Iterator[tuple[str, Note]]:
    """A sample's id must be the student's own, or that of someone in their group."""
    users = defaultdict(list)
    for student, result in results.items():
        for sample_id in dict.fromkeys(result.sample_ids):
            if sample_id != PLACEHOLDER_ID:
                users[sample_id].append(student)
    owners = {datasets.normalise_id(shown_id(student)): student for student in results}
    for sample_id, students in users.items():
        for student in students:
            about = details[student]
            outside = (s for s in students if s != student and not _together(about, details[s]))
            others = [shown_id(other) for other in islice(outside, 5)]
            if others:
                yield student, note("id_shared", id=sample_id, others=", ".join(others))
            elif any(p.answers_to(sample_id) for p in about.people) or (
                about.group and (len(students) > 1 or squashed(sample_id) == squashed(about.group))
            ):
                continue
            elif found := roster.with_id(sample_id):
                # Where the owner is unknown, the id is a hint for whoever has to say who it is.
                code = "id_of_classmate" if about.people else "id_typed"
                yield student, note(code, id=sample_id, whose=found[0].name or found[0].handle)
            elif owners.get(sample_id, student) != student:
                yield (
                    student,
                    note("id_of_classmate", id=sample_id, whose=shown_id(owners[sample_id])),
                )
            elif about.people and roster.people and all(p.ids for p in about.people):
                yield student, note("id_unknown", id=sample_id)


def _together(one: StudentDetails, other: StudentDetails) -> bool:
    return bool(one.group) and one.group == other.group


def _copied_numbers(outline: Outline, results: Mapping[str, Result]) -> Iterator[tuple[str, Note]]:
    """Part B numbers that are wrong for their own sample, but were right for one classmate's."""
    right_for, wrong = defaultdict(set), defaultdict(list)
    for student, result in results.items():
        for name, question in result.questions.items():
            own_sample = outline.questions[name].own_sample
            if not (own_sample and question.verdict and isinstance(question.answer, Number)):
                continue
            digits = round(question.answer.value * 10 ** outline.forms[name].decimals, 0)
            if question.verdict.credit == 1 and not question.verdict.followed:
                right_for[name, digits].add(student)
            elif abs(digits) >= TWO_DIGITS:
                wrong[student].append((name, digits))
    for student, numbers in wrong.items():
        fits = set.intersection(*(right_for[number] for number in numbers))
        if fits and len(numbers) >= COPIED_NUMBERS:
            labels = ", ".join(outline.questions[name].label for name, _ in numbers)
            yield student, note("numbers_fit_classmate", labels=labels, whose=shown_id(min(fits)))
