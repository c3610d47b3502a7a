"""Find texts that share unusual wording, and texts that hold the public solution.

A text is compared by its runs of a few tokens. SciPy's sparse product counts the runs that each
pair shares. Only runs that few students have enter it, so its work grows as the class does.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

Run = tuple[str, ...]
MAX_TEXT = 100_000
MOST_SHARERS = 10  # of a run that still counts as unusual; fewer in a small class
MOSTLY, NEARLY_ALL = 0.6, 0.9  # shares of a text


@dataclass(frozen=True)
class Language:
    token: re.Pattern[str]
    run: int  # tokens in a run
    telling: int  # so many tokens in shared unusual runs are no accident

    def tokens(self, text: str) -> list[re.Match[str]]:
        return list(self.token.finditer(text[:MAX_TEXT]))

    def runs(self, text: str) -> list[Run]:
        """All numbers are alike, since a copier puts in their own."""
        found = self.token.findall(text[:MAX_TEXT].replace("'", '"'))
        words = ["0" if word[0].isdigit() else word.lower() for word in found]
        return list(zip(*(words[start:] for start in range(self.run)), strict=False))


PROSE = Language(re.compile(r"\d[\d.]*|[^\W\d_]+"), run=5, telling=20)
CODE = Language(re.compile(r"\d[\d.]*|\w+|[^\w\s]"), run=8, telling=100)


def covered(runs: Sequence[Hashable], among: Set[Hashable], length: int) -> set[int]:
    """The places of the tokens that lie in one of these runs."""
    starts = (at for at, run in enumerate(runs) if run in among)
    return {place for start in starts for place in range(start, start + length)}


def alike(
    texts: Mapping[str, Sequence[Run]], given: Set[Run], language: Language
) -> list[list[str]]:
    """Groups of students with the same unusual text. What everyone was `given` does not count."""
    from scipy.sparse import csgraph

    runs, step, telling = list(texts.values()), language.run, language.telling
    own = [set(each) - given for each in runs]

    def is_mostly_shared(one: int, other: int) -> bool:
        return len(own[one] & own[other]) >= MOSTLY * min(len(own[one]), len(own[other]))

    short = [[None if run in given else run for run in each] for each in runs]
    pairs = [
        (one, other)
        for one, other, tokens in _sharing(short, step, telling)
        if is_mostly_shared(one, other) or tokens >= 5 * telling
    ]
    if language is PROSE:
        # In a large class every phrase is common, but three of them in a row are not.
        threes = (zip(each, each[step:], each[2 * step :], strict=False) for each in short)
        long = [[three if all(three) else None for three in each] for each in threes]
        pairs += [
            p[:2] for p in _sharing(long, 3 * step, 2.5 * telling) if is_mostly_shared(*p[:2])
        ]
        # The same long essay is no less a copy when many have it.
        first: dict[frozenset[Run], int] = {}
        essays = (at for at, each in enumerate(own) if len(each) >= 1.5 * telling)
        pairs += [(first.setdefault(frozenset(own[at]), at), at) for at in essays]
    groups = defaultdict(list)
    _, labels = csgraph.connected_components(_matrix(pairs, len(runs), len(runs)), directed=False)
    for student, label in zip(texts, labels, strict=True):
        groups[label].append(student)
    return [group for group in groups.values() if len(group) > 1]


def _sharing(
    texts: Sequence[Sequence[Hashable]], length: int, telling: float
) -> Iterator[tuple[int, int, int]]:
    """The pairs that share unusual runs over at least `telling` tokens, and over how many."""
    sharers = Counter(run for text in texts for run in set(text) if run)
    most = max(3, min(MOST_SHARERS, len(texts) // 10))
    columns = {run: at for at, run in enumerate(run for run, n in sharers.items() if 1 < n <= most)}
    places = [[columns.get(run) for run in text] for text in texts]
    unusual = [{column for column in each if column is not None} for each in places]
    has = _matrix(
        [(at, c) for at, each in enumerate(unusual) for c in each], len(texts), len(columns)
    )
    shared = (has @ has.T).tocoo()
    likely = (shared.row < shared.col) & (shared.data >= telling / 2)
    for one, other in zip(shared.row[likely], shared.col[likely], strict=True):
        if (tokens := len(covered(places[one], unusual[other], length))) >= telling:
            yield one, other, tokens


def _matrix(ones: Sequence[tuple[int, int]], rows: int, columns: int) -> Any:
    from scipy.sparse import csr_array

    places = [row for row, _ in ones], [column for _, column in ones]
    return csr_array(([1] * len(ones), places), (rows, columns), int)


def with_solution(
    texts: Mapping[str, Sequence[Run]], solution: Set[Run], language: Language
) -> list[str]:
    """Who has most of the solution. Code that a third of the class writes is the natural answer."""
    if language is CODE:
        sharers = Counter(run for runs in texts.values() for run in solution & set(runs))
        solution = {run for run in solution if sharers[run] <= max(1, len(texts) / 3)}
    found = []
    for student, runs in texts.items():
        both = solution & set(runs)
        least = (
            NEARLY_ALL * len(solution)
            if language is CODE
            else MOSTLY * min(len(solution), len(runs))
        )
        if len(both) >= least and len(covered(runs, both, language.run)) >= language.telling:
            found.append(student)
    return found
