"""An exam's questions, and the `exercises.py` and essay that are written for them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from helpers.checking import Form
from helpers.notebook.unit_files import EXERCISES
from helpers.questions import Posed
from helpers.questions.question import named, with_labels
from helpers.teaching import storage
from helpers.teaching.authoring.drafting import write_notebook
from helpers.teaching.authoring.exam_data import ExamData
from helpers.teaching.authoring.wording import literal

DATA_FILE = "data.sav"
ESSAY = "explanation"
LINE = 100
FINDING = re.compile(r"slope|ratio|probability|predict|mean|correlation|R²|interval|hypothesis")
HEAD = '''"""The questions of this exam. Students never get this file.

After a change here, `regcourse draft {name}` brings the notebook's cells into line.
"""

from helpers import questions
from helpers.checking import Assignment, Essay, Explain, RubricItem, YourData'''
PLAIN_WORDS = "Is written in plain words, and names the variables by what they measure."
LIMITS = "Names one thing that these results do not show, such as a cause, and says why."


@dataclass(frozen=True)
class Item:
    """A question of the paper. `varies` says whether students' right answers differ."""

    exercise: Posed
    roles: dict[str, object]
    form: Form
    varies: bool
    follows: tuple["Item", ...] = ()

    @property
    def name(self) -> str:
        return self.exercise.name

    @property
    def points(self) -> int:
        return 1 if self.form.kind == "choice" else 2


def write_paper(folder: Path, items: Sequence[Item], data: ExamData) -> None:
    shown = _to_explain(items)
    storage.write(folder / EXERCISES, _declarations(folder.name, items, shown, data))
    title = folder.name.replace("-", " ").replace("_", " ")
    write_notebook(folder, title=title[0].upper() + title[1:], essays={ESSAY: _essay(shown, data)})


def _to_explain(items: Sequence[Item]) -> dict[str, Item]:
    """The two results that the essay is about. It calls them by name, as numbers may change."""

    def interest(at: int) -> tuple[bool, bool, bool, int]:
        item, asked = items[at], items[at].exercise.question.ask
        is_used = item.form.kind == "model" and any(
            item.name == e.name for i in items for e in i.follows
        )
        is_a_finding = bool(FINDING.search(asked)) and "standard error" not in asked
        return item.varies, is_used, is_a_finding and item.form.kind in ("number", "table"), at

    chosen = sorted(sorted(range(len(items)), key=interest)[-2:])
    return {f"`{items[at].name}`": items[at] for at in chosen}


def _essay(shown: dict[str, Item], data: ExamData) -> tuple[str, str, str]:
    prompt = (
        f"A colleague wants to understand `{data.outcome}`, but knows little statistics. In five "
        f"to eight sentences, explain your answer{'s' * (len(shown) > 1)} in "
        f"{' and '.join(shown)}. Give your own main results in numbers, and say what they tell "
        "your colleague. Then name one thing that your analysis does not show, and say why."
    )
    points = [
        f"- {label} ({item.exercise.idea}) is {item.exercise.question.ask}."
        for label, item in shown.items()
    ]
    answer = [
        "A good answer gives the student's own results, and says what they mean for "
        f"`{data.outcome}`.\n",
        *points,
        f"\nIt then names a limit. For example, a regression alone does not show that "
        f"{named(data.predictors[:1])} causes `{data.outcome}`: something that the model leaves "
        "out may affect both.",
    ]
    return "What your results mean", with_labels(prompt, data.short_labels), "\n".join(answer)


def _declarations(name: str, items: Sequence[Item], shown: dict[str, Item], data: ExamData) -> str:
    questions = []
    for item in items:
        settings = [f"{role}={literal(value)}" for role, value in item.roles.items()]
        settings.append(f"points={item.points}")
        if item.follows:
            settings.append(f"follows={_constants(item.follows)}")
        start = f"{item.name.upper()} = questions.{item.exercise.template}"
        questions.append(_call(start, [literal(item.name), *settings]))

    rubric = {
        item.name: f"Gives their own result in {label} ({item.exercise.idea}), and says rightly "
        "what it means."
        for label, item in shown.items()
    } | {"plain_words": PLAIN_WORDS, "limits": LIMITS}
    lines = (_call("RubricItem", map(literal, line), 8) for line in rubric.items())
    essay = [
        literal(ESSAY),
        f"shows={literal([item.name for item in shown.values()])}",
        "rubric=[\n" + "".join(f"        {line},\n" for line in lines) + "    ]",
    ]
    columns = f"columns={literal(data.columns_for(item.roles for item in items))}"
    sample = [literal(DATA_FILE), _constants(items), f"rows={data.rows}", columns]
    parts = [_call("YourData", sample, 4), f"Explain([{ESSAY.upper()}])"]
    private = ["release_keys=False", "release_hints=False"]
    declared = [
        _call(f"{ESSAY.upper()} = Essay", essay),
        _call("ASSIGNMENT = Assignment", [*parts, *private]),
    ]
    return "\n\n".join([HEAD.format(name=name), *questions, *declared]) + "\n"


def _constants(items: Sequence[Item]) -> str:
    return _call("", (item.name.upper() for item in items), 8, "[]")


def _call(start: str, arguments: Iterable[str], indent: int = 0, brackets: str = "()") -> str:
    """A call on one line if it fits, and otherwise with one argument on each line."""
    listed, margin, (left, right) = list(arguments), " " * indent, tuple(brackets)
    line = f"{start}{left}{', '.join(listed)}{right}"
    if len(line) + indent < LINE and "\n" not in line:
        return line
    return "\n".join([start + left, *(f"{margin}    {each}," for each in listed), margin + right])
