"""Choose an exam's questions from the catalogue, and try each before it is set."""

import random
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise, permutations
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from helpers import cell_code, datasets, questions
from helpers.checking import Key, capture, judge
from helpers.errors import UserError
from helpers.questions import Posed, Template, Unsuitable, Variables
from helpers.teaching.authoring.exam_data import ExamData
from helpers.teaching.authoring.paper import Item, write_paper
from helpers.teaching.course import Course
from helpers.teaching.release.trial import QUICK_SAMPLES, try_samples
from helpers.teaching.unit import Unit

T = TypeVar("T")
FIRST_LOOK = 2  # samples on which every candidate is worked out
LAST_LOOK = 40  # and each question that is set
SHUFFLES = 12  # tries to get the formula's own products into a question
MOST_FOLLOWED = 2
# A student can copy an answer that is the same for all, or guess one that is a choice.
SHARE_OF_CHOICES = 1 / 4
SHARE_OF_LINKS = 1 / 3  # of questions that build on another


class Setter:
    """Sets one paper in `folder`, where `pool` is what its samples are dealt from."""

    def __init__(self, folder: Path, data: ExamData, pool: pd.DataFrame, seed: int) -> None:
        self._folder, self._data, self._pool, self._seed = folder, data, pool, seed
        self._random = random.Random(seed)
        self.left_out: dict[Template, str] = {}

    @cached_property
    def _samples(self) -> list[pd.DataFrame]:
        unit, rows = self._folder.name, self._data.rows
        return [
            datasets.deal(self._pool, unit=unit, student_id=f"trial-{number}", rows=rows)
            for number in range(LAST_LOOK)
        ]

    def choose(
        self, units: Sequence[str], count: int, on_progress: Callable[[int, int], None]
    ) -> list[Item]:
        """The units take turns, and each gives the question that adds most to the paper."""
        suitable = [found for unit in units if (found := list(self._candidates(unit)))]
        turns, chosen, links = self._in_stretches(suitable, count), list[Item](), 0
        opener = (
            _most_used_model([item for unit in suitable for item in unit]) if count > 2 else None
        )
        turns.sort(key=lambda waiting: not any(item is opener for item in waiting))
        while len(chosen) < count and turns:
            on_progress(len(chosen), count)
            waiting = turns.pop(0)
            while waiting:
                worths = [
                    (item is opener, *_worth(item, chosen, count), self._is_asked_for(item))
                    for item in waiting
                ]
                best = [i for i, worth in zip(waiting, worths, strict=True) if worth == max(worths)]
                wants_link = links < SHARE_OF_LINKS * count
                linked = next((i for i in best if wants_link and self._links(i, chosen)), None)
                item = linked or best[0]
                waiting[:] = [other for other in waiting if other is not item]
                if tried := self._tried(item):
                    chosen.append(tried)
                    links += linked is not None
                    waiting[:] = [other for other in waiting if other.name != item.name]
                    turns.append(waiting)
                    break
        paper: list[Item] = []
        for item in sorted(chosen, key=_place):
            paper.append(self._with_follow_through(item, paper))
        return paper

    def _in_stretches(self, units: list[list[Item]], count: int) -> list[list[Item]]:
        """With more units than questions, neighbouring units share a turn."""
        turns = min(count, len(units))
        edges = [len(units) * at // max(turns, 1) for at in range(turns + 1)]
        stretches = [[item for unit in units[a:b] for item in unit] for a, b in pairwise(edges)]
        return [self._shuffled(items) for items in self._shuffled(stretches)]

    def _shuffled(self, items: list[T]) -> list[T]:
        return self._random.sample(items, len(items))

    def _candidates(self, unit: str) -> Iterator[Item]:
        for template in (each for each in questions.catalogue().values() if each.unit == unit):
            try:
                roles = self._roles(template)
                exercise = template(_name_for(template, roles), **roles)
                keys = [exercise.key(s, with_mistakes=False) for s in self._samples[:FIRST_LOOK]]
            except Unsuitable as reason:
                self.left_out[template] = str(reason)
            except UserError:
                self.left_out[template] = "cannot be worked out on every sample"
            else:
                yield (item := Item(exercise, roles, keys[0].form, _varies(keys)))
                yield from self._without_groups(item, template)

    def _without_groups(self, item: Item, template: Template) -> Iterator[Item]:
        """Most questions leave groups out of their model, so they can build only on such a one."""
        variables = Variables(self._samples[0], self._data.outcome, self._data.predictors)
        if item.form.kind == "model" and variables.groups and variables.slopes:
            with suppress(UserError):
                roles = self._roles_for(template, variables.others(*variables.groups), 0)
                yield replace(item, exercise=template(item.name, **roles), roles=roles)

    def _roles(self, template: Template) -> dict[str, Any]:
        """Of the roles that suit, those that use the formula's own products, if any do."""
        first, products = self._shuffled_roles(template, 0), self._data.products
        if products and re.search(r"~[^\"']*[*:]", template(**first).question.steps):
            for turn in range(SHUFFLES):
                with suppress(Unsuitable):
                    roles = self._shuffled_roles(template, turn)
                    if _has_product(template(**roles), products):
                        return roles
        return first

    def _shuffled_roles(self, template: Template, turn: int) -> dict[str, Any]:
        """Two groups stand as 0 and 1, unless the template needs groups or treats them so."""
        data = self._data
        if not data.in_words:
            return self._roles_for(template, data.predictors, turn)
        with suppress(Unsuitable):
            roles = self._roles_for(template, data.predictors, turn)
            steps = template(**roles).question.steps
            if not any(re.search(rf'(C\(|groupby\("){dummy}\b', steps) for dummy in data.in_words):
                return roles
        return self._roles_for(template, [data.in_words.get(x, x) for x in data.predictors], turn)

    def _roles_for(self, template: Template, predictors: list[str], turn: int) -> dict[str, Any]:
        seed, products = (self._seed, turn), self._data.products
        if turn:  # a template looks first at the predictors that are given first
            predictors = sorted(predictors, key=lambda x: x not in products[turn % len(products)])
        return template.roles(Variables(self._samples[0], self._data.outcome, predictors, seed))

    def _tried(self, item: Item) -> Item | None:
        """The question, if every student can answer it and the gate will let it through."""
        try:
            keys = [item.exercise.key(sample, with_mistakes=False) for sample in self._samples]
        except UserError:
            keys = []
        if len({key.form for key in keys}) != 1:
            reason = "cannot be worked out on every sample"
        elif not all(map(self._is_solved, [item.exercise] * 2, self._samples, keys)):
            reason = "has a solution that does not work on these columns"
        elif not self._passes_the_gate(item):
            reason = "cannot tell right from wrong answers on too many samples"
        else:
            return replace(item, varies=_varies(keys))
        self.left_out[questions.catalogue()[item.exercise.template]] = reason
        return None

    def _is_solved(self, exercise: Posed, sample: pd.DataFrame, key: Key) -> bool:
        import matplotlib.pyplot as plt

        variables: dict[str, Any] = {"data": sample.copy()}
        try:
            with warnings.catch_warnings(action="ignore"), plt.ioff():
                exec(exercise.solution_code, variables)
        except Exception:  # a library may refuse these data in any way
            return False
        verdict = judge(capture(variables["answer"], key.form), key)
        plt.close("all")
        return verdict.outcome == "correct" and sample.equals(variables["data"].get(list(sample)))

    def _passes_the_gate(self, item: Item) -> bool:
        write_paper(self._folder, [item], self._data)
        unit = Unit(Course(self._folder.parent.parent), self._folder.name)
        return not try_samples(unit, QUICK_SAMPLES).faults

    def _with_follow_through(self, item: Item, earlier: Sequence[Item]) -> Item:
        used = [each for each in earlier if self._builds_on(item, each)][-MOST_FOLLOWED:]
        return replace(item, follows=tuple(used))

    def _is_asked_for(self, item: Item) -> bool:
        return item.varies and _has_product(item.exercise, self._data.products)

    def _links(self, item: Item, chosen: Sequence[Item]) -> bool:
        pairs = (sorted([item, other], key=_place) for other in chosen)
        return any(self._builds_on(b, a) for a, b in pairs if {*_models(a)} & {*_models(b)})

    def _builds_on(self, item: Item, earlier: Item) -> bool:
        """Whether a wrong answer to the earlier question leads to another answer to this one."""
        if not (item.varies and earlier.varies) or earlier.form.kind == "plot":
            return False
        sample, template = self._samples[0], questions.catalogue()[item.exercise.template]
        linked = template(item.name, **item.roles, follows=[earlier.exercise])
        key = linked.key(sample, with_mistakes=False)

        def verdicts(value: Any) -> list[bool]:
            with suppress(UserError):
                followed = linked.followed(sample, key.form, {earlier.name: value})
                return [judge(answer, key).outcome == "correct" for answer in followed]
            return []

        goes_wrong = any(False in verdicts(wrong) for wrong in _wrong_values(earlier, sample))
        return goes_wrong and verdicts(earlier.exercise.right_value(sample))[:1] == [True]


def _place(item: Item) -> tuple[str, bool, int]:
    """In the order of teaching, with a unit's model before the questions on it."""
    taught = list(questions.catalogue()).index(item.exercise.template)
    return item.exercise.unit, len(_models(item)) > 1 or item.form.kind != "model", taught


def _models(item: Item) -> list[frozenset[str]]:
    """The terms of each formula in its solution."""
    formulas = re.findall(r'"[^"\n]+ ~ ([^"\n]+)"', item.exercise.question.steps)
    return [frozenset(formula.split(" + ")) for formula in formulas]


def _most_used_model(items: Sequence[Item]) -> Item | None:
    """The question that only fits a model, and whose model most later questions use."""

    def users(item: Item) -> int:
        (model,) = _models(item)
        return sum(model in _models(other) and _place(other) > _place(item) for other in items)

    fits = [item for item in items if item.form.kind == "model" and len(_models(item)) == 1]
    return max(filter(users, fits), key=users, default=None)


def _varies(keys: Sequence[Key]) -> bool:
    return len({key.right[0] for key in keys}) > 1


def _worth(item: Item, chosen: Sequence[Item], count: int) -> tuple[bool, ...]:
    kinds = Counter(each.form.kind for each in chosen)
    easy = sum(_is_easy_to_copy(each) for each in chosen)
    return (
        bool(item.roles),  # with no roles it is the same question as in the public course
        item.exercise.idea not in {each.exercise.idea for each in chosen},
        not _is_easy_to_copy(item) or easy + 1 <= SHARE_OF_CHOICES * count,
        item.form.kind in ("number", "table") or not kinds[item.form.kind],
    )


def _is_easy_to_copy(item: Item) -> bool:
    return not item.varies or item.form.kind == "choice"


def _name_for(template: Template, roles: dict[str, Any]) -> str:
    """The template's name, unless the solution uses that for something else."""
    steps = template(**roles).question.steps
    taken = cell_code.names_used(steps) | cell_code.names_set(steps)
    return f"my_{template.name}" if template.name in taken else template.name


def _has_product(exercise: Posed, products: Sequence[tuple[str, ...]]) -> bool:
    def pattern(one: str, other: str) -> str:
        rest = r"\*\* ?2" if one == other else rf"[*:] ?(?:\w+\()?{other}(?:_c)?\b"
        return rf"\b{one}(?:_c)?\)? ?{rest}"

    pairs = (pair for product in products for pair in permutations(product, 2))
    return any(re.search(pattern(*pair), exercise.question.steps) for pair in pairs)


def _wrong_values(item: Item, sample: pd.DataFrame) -> Iterator[Any]:
    exercise, form = item.exercise, item.form
    if form.kind in ("number", "table"):
        yield from (exercise.right_value(sample) * factor for factor in (0.7, 0.01))
        return
    for mistake in exercise.mistakes:
        with suppress(UserError):
            values = exercise.evaluate(mistake.value, sample)[:1]
            yield from (capture(value, form).python(form) for value in values if value is not None)
