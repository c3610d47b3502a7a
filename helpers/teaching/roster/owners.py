"""Whose each submission is, on the roster. Where that would be a guess, a person decides."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from helpers.datasets import normalise_id
from helpers.teaching.course import shown_id
from helpers.teaching.lms.names import name_key, squashed
from helpers.teaching.lms.roster import NO_SYSTEM, system_named
from helpers.teaching.lms.system import Receipt
from helpers.teaching.notes import Note, note
from helpers.teaching.roster.people import Directory, Person, namesake_key

SAID, BY_ID, BY_NAME = range(3)  # how a submission was matched, the surest first


class Owners:
    """`people` gives, for each submission whose owner is known, the students who get its grade."""

    def __init__(
        self,
        directory: Directory,
        receipts: Mapping[str, Receipt],
        same_person: Mapping[str, Person],
        groups: Mapping[str, Sequence[Person]],
        working_together: Mapping[str, Sequence[Person]],
    ) -> None:
        """`groups` count where the LMS names one; those `working_together` need no name."""
        self._directory, self._receipts = directory, receipts
        self.people: dict[str, list[Person]] = {}
        self.group: dict[str, str] = {}
        self.notes: dict[str, list[Note]] = defaultdict(list)
        self.in_doubt: set[str] = set()  # students who may own a submission whose owner is unknown
        # With this assignment's worksheet at hand, a number that it lacks is a stranger's.
        self._numbered = any(directory.with_id(r.id, "participant") for r in receipts.values())
        named = {squashed(name): name for name in (*groups, *working_together)}
        claims, for_groups = defaultdict(list), {}
        for key, receipt in receipts.items():
            said = same_person.get(normalise_id(shown_id(key)))
            group = named.get(squashed(receipt.name or shown_id(key)))
            if group and not said:
                for_groups[key] = group
                continue
            rank, found = (SAID, [said]) if said else self._candidates(key, receipt)
            if len(found) == 1 and not self._is_namesake(key, rank):
                claims[found[0].key].append((rank, key, found[0]))
            else:
                self._without_owner(key, found)
        for rivals in claims.values():
            self._settle(rivals)
        self._give_to_groups(for_groups, {**groups, **working_together}, working_together)

    def _candidates(self, key: str, receipt: Receipt) -> tuple[int, list[Person]]:
        system, directory = system_named(receipt.system), self._directory
        if system is NO_SYSTEM:
            found = directory.called(shown_id(key))
            return BY_ID if [person.key for person in found] == [key] else BY_NAME, found
        found = directory.with_id(receipt.id, system.joins_by) if system.joins_by else []
        if found or system.lasting_id or (system.joins_by and self._numbered):
            return BY_ID, found
        return BY_NAME, directory.with_name(receipt.name)

    def _is_namesake(self, key: str, rank: int) -> bool:
        receipt = self._receipts[key]
        return rank == BY_NAME and key == namesake_key(receipt.name, receipt.id)

    def _settle(self, rivals: list[tuple[int, str, Person]]) -> None:
        surest = min(rank for rank, _, _ in rivals)
        alone = sum(rank == surest for rank, _, _ in rivals) == 1
        for rank, key, person in rivals:
            if rank == surest and alone:
                self.people[key] = [person]
                if not person.enrolled:
                    self._flag(key, "left_roster")
            else:
                self.in_doubt.add(person.key)
                self._flag(key, "two_submissions", student=person.handle)

    def _without_owner(self, key: str, candidates: list[Person]) -> None:
        self.in_doubt |= {person.key for person in candidates}
        if candidates:
            who = " or ".join(f"`{person.handle}`" for person in candidates[:5])
            self._flag(key, "namesakes", who=who, id=shown_id(key))
        elif self._directory.people:
            self._flag(key, "not_on_roster", id=shown_id(key))
        elif (
            self._is_namesake(key, BY_NAME) and name_key(self._receipts[key].name) != "participant"
        ):
            self._flag(key, "namesakes_apart")

    def _flag(self, key: str, code: str, **details: str) -> None:
        self.notes[key].append(note(code, **details))

    def _give_to_groups(
        self,
        for_groups: dict[str, str],
        groups: Mapping[str, Sequence[Person]],
        working_together: Mapping[str, Sequence[Person]],
    ) -> None:
        """Each member who handed in nothing of their own gets the group's grade."""
        own = {people[0].key: key for key, people in self.people.items()}
        handed_in = defaultdict(list)
        for key, group in for_groups.items():
            handed_in[group].append(key)
        for group, members in groups.items():
            keys = handed_in[group]
            if not keys and group in working_together:
                keys = [own[member.key] for member in members if member.key in own]
            for key in keys:
                self.group[key] = group
                sender = self._directory.with_id(self._receipts[key].id, "id")
                if len(keys) > 1 and key not in self.people and len(sender) == 1:
                    self.people[key], own[sender[0].key] = sender, key  # Canvas lists each member
            rest = [member for member in members if member.key not in own]
            if len(keys) == 1:
                self.people[keys[0]] = [*self.people.get(keys[0], []), *rest]
                own |= {member.key: keys[0] for member in rest}
            elif keys and rest:
                self.in_doubt |= {member.key for member in rest}
                for key in keys:
                    self._flag(key, "group_unclear", group=group)
        for key, people in self.people.items():
            receipt = self._receipts[key]
            if system_named(receipt.system).group_under_member and key not in self.group:
                letters, words = squashed(receipt.name), name_key(people[0].name).split()
                if words and letters and not any(word in letters for word in words):
                    self._flag(key, "maybe_group", name=receipt.name[:60])
