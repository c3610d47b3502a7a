"""An assignment: part A on documented data, part B on the student's sample, part C in prose."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import PurePath

from helpers.checking.exercise import Exercise
from helpers.checking.form import PlainData
from helpers.checking.own_model import OwnModel
from helpers.errors import UserError


class DataSpec(PlainData):
    """Where a part's data come from. With `rows`, each student is dealt a sample of that size."""

    source: str
    called: str
    columns: tuple[str, ...] = ()
    rows: int | None = None
    by: str | None = None

    @property
    def is_file(self) -> bool:
        return bool(PurePath(self.source).suffix)


OWN_DATA = DataSpec(source="", called="")  # of a project, whose data only the student has


@dataclass(frozen=True)
class Reproduce:
    """Part A: the same data for everyone, with full verdicts while students work.

    `data` names a data set of the course, or a file in the unit's folder. `called` is the
    notebook's variable for it, if that is not the same name.
    """

    data: str
    exercises: Sequence[Exercise]
    _: KW_ONLY
    called: str = ""

    @property
    def spec(self) -> DataSpec:
        return DataSpec(source=self.data, called=self.called or PurePath(self.data).stem)


@dataclass(frozen=True)
class YourData:
    """Part B: each student's own `rows` cases, drawn from those complete in `columns`.

    Of a file, only those columns and rows are released. With `by`, a column, whole groups
    such as schools are dealt, as in `datasets.deal`.
    """

    data: str
    exercises: Sequence[Exercise]
    _: KW_ONLY
    rows: int
    columns: Sequence[str] = ()
    called: str = "data"
    by: str | None = None

    @property
    def spec(self) -> DataSpec:
        return DataSpec(
            source=self.data,
            called=self.called,
            columns=tuple(self.columns),
            rows=self.rows,
            by=self.by,
        )


@dataclass(frozen=True)
class RubricItem:
    """Something that a good answer does. Ticks are stored by `name`, so the rest may be edited."""

    name: str
    text: str
    points: float = 1


@dataclass(frozen=True)
class Essay:
    """A question answered in prose. The marker sees the exercises in `shows` beside it."""

    name: str
    rubric: Sequence[RubricItem]
    shows: Sequence[str] = ()

    @property
    def points(self) -> float:
        return sum(item.points for item in self.rubric if item.points > 0)


@dataclass(frozen=True)
class Explain:
    """Part C: prose, marked by the instructor."""

    essays: Sequence[Essay]


class Assignment:
    """What `exercises.py` declares as `ASSIGNMENT`.

    Parameters
    ----------
    *parts : Reproduce, YourData, OwnModel or Explain
    files : sequence of str
        Further files to release.
    release_keys : bool
        Whether part A's keys are released, so that its checks say "Correct" at once. Without
        them, every answer is only recorded, and is judged after it is handed in.
    release_hints : bool
        Whether `hint` has anything to show.
    own_files : bool
        Whether students hand in data files of their own beside the notebook. They do with
        an `OwnModel`.
    """

    def __init__(
        self,
        *parts: Reproduce | YourData | OwnModel | Explain,
        files: Sequence[str] = (),
        release_keys: bool = True,
        release_hints: bool = True,
        own_files: bool = False,
    ) -> None:
        self.release_keys, self.release_hints = release_keys, release_hints
        self.own_model = next((part for part in parts if isinstance(part, OwnModel)), None)
        self.own_files = own_files or self.own_model is not None
        self.exercises: dict[str, Exercise] = {}
        self.essays: dict[str, Essay] = {}
        self.data: dict[str, DataSpec] = {}
        self.labels: dict[str, str] = {}
        asked: Counter[str] = Counter()
        for part in parts:
            letter = {Reproduce: "A", YourData: "B", OwnModel: "B", Explain: "C"}[type(part)]
            for question in part.essays if isinstance(part, Explain) else part.exercises:
                self._require_known(question)
                asked[letter] += 1
                self.labels[question.name] = f"{letter}{asked[letter]}"
                if isinstance(question, Essay):
                    self.essays[question.name] = question
                elif not isinstance(part, Explain):
                    self.exercises[question.name] = question
                    self.data[question.name] = OWN_DATA if isinstance(part, OwnModel) else part.spec
        if sum(isinstance(part, YourData) for part in parts) > 1:
            raise UserError(
                "An assignment has one `YourData` part, since `my_data` deals one sample."
            )
        in_files = [spec for spec in self.data.values() if spec.is_file]
        self.files = sorted({*files, *(spec.source for spec in in_files)})
        # Part B's file stays with the instructor, unless part A or `files` names it too.
        self.released_files = sorted({*files, *(s.source for s in in_files if s.rows is None)})

    def _require_known(self, question: Exercise | Essay) -> None:
        if question.name in self.labels:
            raise UserError(f"Two questions are called `{question.name}`.")
        for name in question.shows if isinstance(question, Essay) else question.builds_on:
            if name not in self.exercises:
                raise UserError(f"`{question.name}` uses `{name}`, which is no earlier exercise.")
