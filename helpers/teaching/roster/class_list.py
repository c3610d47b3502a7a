"""The class of one unit: what the roster and the course file say about each student."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import TypeVar

from helpers.datasets import normalise_id
from helpers.errors import UserError, did_you_mean
from helpers.teaching.course import Course, shown_id
from helpers.teaching.lms.names import name_key
from helpers.teaching.lms.roster import system_named
from helpers.teaching.lms.system import Receipt, Timing
from helpers.teaching.notes import Note, note
from helpers.teaching.outline import Outline
from helpers.teaching.roster.lateness import Deadline, in_zone, lateness
from helpers.teaching.roster.owners import Owners
from helpers.teaching.roster.people import Directory, Person, Register, namesake_key
from helpers.teaching.settings import COURSE_FILE, Override
from helpers.teaching.uploads import safe_part

Value = TypeVar("Value")


@dataclass(frozen=True)
class StudentDetails:
    """Roster, deadline and override details for one student, or for a group."""

    name: str = ""
    people: tuple[Person, ...] = ()
    group: str = ""
    notes: tuple[Note, ...] = ()
    late_percent: float = 0
    override: Override | None = None
    excused: bool = False
    missing: bool = False
    zero: bool = False  # missing, and the course file says that this earns nothing


def require_sound_terms(course: Course, outline: Outline) -> None:
    for student, override in course.terms(outline.name).overrides.items():
        if override.score > outline.points:
            raise UserError(
                f"In `{COURSE_FILE}`, the override for `{student}` is {override.score:g}, but "
                f"`{outline.name}` has {outline.points:g} points."
            )


class ClassList:
    """`unclear` lists the entries of the course file that name nobody, or several students."""

    def __init__(
        self,
        course: Course,
        unit: str,
        register: Register,
        receipts: Mapping[str, Receipt],
        due_in_nbgrader: Mapping[str | None, datetime] = {},
    ) -> None:
        """`receipts` has each student's latest upload. `due_in_nbgrader` has the unit's deadline
        under None, and each student's extension."""
        self._unit, self._terms, self._register = unit, course.terms(unit), register
        self._policy = self._terms.late or course.settings.late
        self._zero = (self._terms.missing or course.settings.grades.missing) == "zero"
        self._due_in_nbgrader, due = due_in_nbgrader, self._terms.due
        self._zone = course.settings.course.timezone or (
            due.tzinfo if due and due.utcoffset() else None
        )
        self.receipts = receipts
        self.directory = self._register.directory(unit)
        self.unclear: list[str] = []
        # Without a roster, the submissions are the roster.
        self._senders = Directory(
            [
                Person(key=key, name=r.name, ids={"id": shown_id(key)})
                for key, r in self.receipts.items()
            ]
        )
        said = course.settings.same_person if self.directory.people else {}
        self._same = {
            normalise_id(key): found
            for key, text in said.items()
            for found in self._one(text, [self.directory])
        }
        together = {
            name: [person for text in members for person in self._member(text)]
            for name, members in self._terms.groups.items()
        }
        directory = self.directory if self.directory.people or not together else self._senders
        groups = self._roster_groups(unit)
        self._owners = Owners(directory, self.receipts, self._same, groups, together)
        self._extensions = self._by_key(self._terms.extensions)
        self._days_late = self._by_key(self._terms.days_late)
        self._overrides = self._by_key(self._terms.overrides)
        self._excused = self._by_key(dict.fromkeys(self._terms.excused, True))

    def _roster_groups(self, unit: str) -> dict[str, list[Person]]:
        """This unit's groups or, failing any, those of the last roster that had some."""
        people, groups = self.directory.people, defaultdict(list)
        own = any(unit in person.groups for person in people)
        for person in people:
            name = person.groups.get(unit) if own else next(reversed(person.groups.values()), None)
            if name and person.enrolled:
                groups[name].append(person)
        return groups

    def _one(self, text: str, directories: Iterable[Directory]) -> list[Person]:
        found = next(filter(None, (directory.called(text) for directory in directories)), [])
        if len(found) == 1:
            return found
        known = [
            name
            for p in self.directory.people or self._senders.people
            for name in (p.name, *p.known_as)
        ]
        entry = f"`{text}` in `{COURSE_FILE}`"
        self.unclear.append(
            f"{entry} fits several students. Write an id in its place."
            if found
            else f"{entry} is no student of this class.{did_you_mean(text, known)}"
        )
        return []

    def _member(self, text: str) -> list[Person]:
        if self.directory.people:
            return self._one(text, [self.directory])
        return self._senders.called(text)[:1] or [Person(key=safe_part(text), ids={"id": text})]

    def _by_key(self, entries: Mapping[str, Value]) -> dict[str, Value]:
        """An entry may name a student, a submission or a group."""
        found, groups = {}, {name_key(name): key for key, name in self._owners.group.items()}
        for text, value in entries.items():
            if name_key(text) in groups:
                found[groups[name_key(text)]] = value
            else:
                found |= {p.key: value for p in self._one(text, [self.directory, self._senders])}
        return found

    def _deadline(self, keys: list[str]) -> Deadline:
        """A group has the latest of its members' extensions."""
        extensions = [
            by[k] for by in (self._extensions, self._due_in_nbgrader) for k in keys if k in by
        ]
        times = filter(None, [self._terms.due or self._due_in_nbgrader.get(None), *extensions])
        due = max(times, key=lambda time: in_zone(time, self._zone or UTC), default=None)
        days = min((self._days_late[k] for k in keys if k in self._days_late), default=None)
        return Deadline(due, bool(extensions), days, self._zone)

    def _timing(self, upload: Receipt, people: Sequence[Person], group: str) -> Timing | None:
        if not system_named(upload.system).times_in_gradebook:
            return Timing()
        # A group's folder has the number of the group, and the worksheet those of its members.
        numbers = [p.participant.get(self._unit) for p in people] if group else [upload.id]
        return next(
            (self._register.timings[n] for n in numbers if n in self._register.timings), None
        )

    def _with_overrides(self, details: StudentDetails, keys: list[str]) -> StudentDetails:
        override = next((self._overrides[key] for key in keys if key in self._overrides), None)
        excused = details.excused or any(key in self._excused for key in keys)
        return replace(details, override=override or details.override, excused=excused)

    def details(self, key: str, uploads: Sequence[Receipt]) -> StudentDetails:
        """`uploads` are the student's uploads up to the attempt that counts."""
        people, group = self._owners.people.get(key, []), self._owners.group.get(key, "")
        keys = [key, *(person.key for person in people)]
        timing = self._timing(uploads[-1], people, group)
        percent, late = lateness(uploads, timing, self._deadline(keys), self._policy)
        notes = [*self._owners.notes.get(key, []), *late]
        if timing and timing.draft:
            notes.append(note("draft", system=uploads[-1].system))
        if group:
            notes.append(note("group", group=group))
            # Where one member handed in for a group, that member's override is theirs alone.
            keys = [] if key in keys[1:] else [key]
        name = group or (people[0].name if people else "") or self.receipts[key].name
        details = StudentDetails(name, tuple(people), group, tuple(notes), percent)
        return self._with_overrides(details, keys)

    def member(self, group: StudentDetails, person: Person) -> StudentDetails:
        return self._with_overrides(
            replace(group, name=person.name, people=(person,)), [person.key]
        )

    def missing(self) -> dict[str, StudentDetails]:
        placed = {person.key for people in self._owners.people.values() for person in people}
        senders = (key for keys in self._register.keys.values() for key in keys.values())
        usual = {
            p.key: key for key in senders if (p := self._same.get(normalise_id(shown_id(key))))
        }
        found = {}
        for person in self.directory.people:
            if person.key in placed or not person.enrolled:
                continue
            # Work may still come, or may have come since the download.
            timing = self._register.timings.get(person.participant.get(self._unit, ""), Timing())
            may_come = timing.submitted or not self._deadline([person.key]).has_passed
            zero = self._zero and not may_come and person.key not in self._owners.in_doubt
            key = usual.get(person.key, person.key)
            key = namesake_key(person.name, person.handle) if key in self.receipts else key
            notes = (note("download_again"),) if timing.submitted else ()
            details = StudentDetails(person.name, (person,), notes=notes, missing=True, zero=zero)
            found[key] = self._with_overrides(details, [person.key])
        return found
