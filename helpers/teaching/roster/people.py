"""Who is who, all term: `.regcourse/students.json`.

A student's key names their folders and their rows in nbgrader's gradebook. It is what the system's
downloads and its gradebook have in common: an id in Canvas and Blackboard, and the name in Moodle
and Brightspace. So it is the same whichever came first. Once given, it never changes.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from helpers.datasets import normalise_id
from helpers.teaching import storage
from helpers.teaching.course import Course, shown_id
from helpers.teaching.lms.names import loose_id, name_key
from helpers.teaching.lms.roster import NO_SYSTEM, Roster, RosterRow
from helpers.teaching.lms.system import System, Timing
from helpers.teaching.uploads import safe_part


class Person(BaseModel):
    key: str
    name: str = ""
    ids: dict[str, str] = {}
    participant: dict[str, str] = {}  # Moodle's number, by unit
    groups: dict[str, str] = {}  # by unit
    enrolled: bool = True

    @property
    def known_as(self) -> list[str]:
        """What the student might type, or the instructor write, for their id."""
        mailbox = self.ids.get("email", "").partition("@")[0]
        return [*self.ids.values(), *filter(None, [mailbox])]

    @property
    def names(self) -> list[str]:
        with_id = (f"{value} {self.name}" for value in self.ids.values())
        return [self.name, *with_id] if self.name else []

    @property
    def handle(self) -> str:
        return self.ids.get("username") or next(iter(self.ids.values()), shown_id(self.key))

    def answers_to(self, text: str) -> bool:
        by_name = bool(self.name) and name_key(text) == name_key(self.name)
        return by_name or loose_id(text) in map(loose_id, self.known_as)


def index(
    people: Iterable[Person], by: Callable[[Person], Iterable[str]]
) -> dict[str, list[Person]]:
    found = defaultdict(list)
    for person in people:
        for text in set(by(person)):
            found[text].append(person)
    return dict(found)


class Directory:
    """Look people up. Each answer lists all who fit, so that nobody is taken for another."""

    def __init__(self, people: list[Person]) -> None:
        self.people = people
        self._exact = index(people, lambda p: map(normalise_id, p.known_as))
        self._loose = index(people, lambda p: map(loose_id, p.known_as))
        self._names = index(people, lambda p: map(name_key, p.names))
        self._keys = index(people, lambda p: [normalise_id(shown_id(p.key))])
        self._numbers = index(people, lambda p: p.participant.values())

    def with_id(self, text: str, kind: str = "") -> list[Person]:
        """`kind` leaves out those who have another id of that kind."""
        if kind == "participant":
            return self._numbers.get(text, [])
        for ids, spelled in ((self._exact, normalise_id), (self._loose, loose_id)):
            found = ids.get(spelled(text), [])
            if found := [p for p in found if spelled(p.ids.get(kind, text)) == spelled(text)]:
                return found
        return []

    def with_name(self, name: str) -> list[Person]:
        return self._names.get(name_key(name), [])

    def called(self, text: str) -> list[Person]:
        by_name = self.with_name(text)
        by_key = self._keys.get(normalise_id(text), []) if len(by_name) < 2 else []
        return by_key or self.with_id(text) or by_name


class Register(BaseModel):
    format: Literal[1] = 1
    people: list[Person] = []
    anonymous: dict[str, list[Person]] = {}  # by unit, where its worksheet hid who they are
    timings: dict[str, Timing] = {}  # by participant number
    # The key given to each id of a download. Moodle's are by unit, Brightspace's by the system.
    keys: dict[str, dict[str, str]] = {}

    @staticmethod
    def _path(course: Course) -> Path:
        return course.records / "students.json"

    @classmethod
    def read(cls, course: Course) -> "Register":
        advice = "Delete it, and grade again with `--roster`."
        return storage.read_record(cls, cls._path(course), if_damaged=advice) or cls()

    def save(self, course: Course) -> None:
        if self.people or self.keys or self.anonymous:
            storage.write(self._path(course), self.model_dump_json())

    def directory(self, unit: str) -> Directory:
        return Directory(self.anonymous.get(unit, self.people))

    def take_in(self, roster: Roster, unit: str, *, whole_class: bool) -> dict[int, Person]:
        """Add a file's students, and give the person in each row. Nobody is ever forgotten."""
        for student in roster.students:
            if student.timing and "participant" in student.ids:
                self.timings[student.ids["participant"]] = student.timing
        if roster.anonymous:
            numbers = {student.row: student.ids["participant"] for student in roster.students}
            rows = {
                row: Person(key=f"Participant ({number})", participant={unit: number})
                for row, number in numbers.items()
            }
            self.anonymous[unit] = list(rows.values())
            return rows
        if roster.table.has("identifier"):
            self.anonymous.pop(unit, None)
        rows = _RosterMatcher(self, roster, unit).people()
        listed = {person.key for person in rows.values()}
        for person in self.people:
            person.enrolled = person.key in listed or (person.enrolled and not whole_class)
        return rows

    def keys_for(self, system: System, unit: str, names: dict[str, str]) -> dict[str, str]:
        """The key of each sender of a download, from their id and name in it."""
        if system.lasting_id:
            return {sender: safe_part(sender) for sender in names}
        given = self.keys.setdefault(unit if system.joins_by else system.name, {})
        directory, taken = self.directory(unit), set(given.values())
        senders = Counter(map(name_key, names.values()))
        numbered = {sender: directory.with_id(sender, "participant") for sender in names}
        # With this assignment's worksheet at hand, a number that it lacks is a stranger's.
        by_number = bool(system.joins_by) and any(numbered.values())
        for sender, name in names.items():
            if sender in given:
                continue
            alike = directory.with_name(name)
            unique = senders[name_key(name)] == 1 and len(alike) < (1 if by_number else 2)
            found = alike if unique else []
            if by_number:
                found = numbered[sender]
            key = found[0].key if found else safe_part(name)
            if key in taken or not (found or unique):
                key = namesake_key(name, sender)
            given[sender] = key
            taken.add(key)
        return given


def namesake_key(name: str, sender: str) -> str:
    return f"{safe_part(name)} ({safe_part(sender)})"


class _RosterMatcher:
    """Match a file's rows with the people who are known, by id wherever both have one."""

    def __init__(self, register: Register, roster: Roster, unit: str) -> None:
        self._register, self._roster, self._unit = register, roster, unit
        self._known = Directory(list(register.people))
        self._namesakes = Counter(name_key(student.name) for student in roster.students)
        self._taken = {person.key for person in register.people}
        given = {key for keys in register.keys.values() for key in keys.values()}
        self._senders = index(
            (Person(key=key) for key in given), lambda p: [name_key(shown_id(p.key))]
        )

    def people(self) -> dict[int, Person]:
        rows, same_ids, used = {}, dict[str, Person](), set[str]()
        for student in self._roster.students:
            person = same_ids.get(str(student.ids)) or self._find(student, used)
            person = rows[student.row] = same_ids[str(student.ids)] = person or self._add(student)
            used.add(person.key)
            person.name = student.name or person.name
            for kind, value in student.ids.items():
                if kind == "participant" and self._roster.system is not NO_SYSTEM:
                    person.participant[self._unit] = value
                elif kind in person.ids and len(student.ids) == 1 and person.answers_to(value):
                    continue  # a plain list must not replace the LMS's id with a login
                elif value != loose_id(person.ids.get(kind, "")):  # keep zeros that were dropped
                    person.ids[kind] = value
            if student.group:
                person.groups[self._unit] = student.group
        return rows

    def _find(self, student: RosterRow, used: set[str]) -> Person | None:
        for kind, value in student.ids.items():
            found = self._known.with_id(value, kind)
            found = [
                p for p in found if p.key not in used and (kind in p.ids or kind == "participant")
            ]
            if len(found) == 1:
                return found[0]
        if person := self._under_another_heading(student, used):
            return person
        found = self._known.with_name(student.name)
        if len(found) != 1 or self._namesakes[name_key(student.name)] > 1 or found[0].key in used:
            return None
        return None if found[0].ids.keys() & student.ids.keys() else found[0]

    def _under_another_heading(self, student: RosterRow, used: set[str]) -> Person | None:
        """A plain list may call `id` what the LMS calls a login. A number needs the name too."""
        for kind, value in student.ids.items():
            found = [p for p in self._known.with_id(value) if p.key not in used]
            if len(found) != 1 or kind == "participant":
                continue
            from_a_plain_list = 1 in (len(found[0].ids), len(student.ids))
            same_name = name_key(found[0].name) == name_key(student.name)
            if from_a_plain_list and (same_name or not value.isdigit()):
                return found[0]
        return None

    def _add(self, student: RosterRow) -> Person:
        system, ids = self._roster.system, student.ids
        handle = ids.get("username") or next(iter(ids.values()))
        if system.lasting_id or system is NO_SYSTEM or not student.name:
            choices = [safe_part(ids.get(system.joins_by) or next(iter(ids.values())))]
        else:
            # A download that came first may have spelled the name otherwise.
            choices = [self._register.keys.get(self._unit, {}).get(ids.get("participant", ""), "")]
            choices += [p.key for p in self._senders.get(name_key(f"{handle} {student.name}"), [])]
            if self._namesakes[name_key(student.name)] == 1:
                choices += [p.key for p in self._senders.get(name_key(student.name), [])]
                choices.append(safe_part(student.name))
        choices += [namesake_key(student.name, end) for end in (handle, str(len(self._taken)))]
        person = Person(key=next(key for key in choices if key and key not in self._taken))
        self._taken.add(person.key)
        self._register.people.append(person)
        return person
