"""Work a formula out, rightly or with one thing changed.

A formula is plain arithmetic on ingredients. Each ingredient passes through `pick`, which offers
what students take in its place, or `step`, which marks a number that they may write down. A first
run lists these places, and later runs change some of them.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, TypeVar

from helpers.checking import Mistake

T = TypeVar("T")
Place = tuple[str, int]  # a kind of step, and which of that kind


@dataclass(frozen=True)
class Slip:
    """Something that students do. It has one name and one credit, whatever the question.

    `credit` is 0.5 where the method is right and one detail is wrong, and otherwise 0. A `rare`
    slip gives way to another that leads to the same value.
    """

    name: str
    message: str
    credit: float = 0
    rare: bool = False

    def about(self, *words: object) -> "Slip":
        """The slip with the `{}` of its message filled in."""
        return _filled_in(self, words)

    def __call__(self, value: Any, message: str = "") -> Mistake:
        """The slip as the mistake of a whole question: `value` is called like the formula."""
        return Mistake(self.name, value, message or self.message, self.credit)


@lru_cache(maxsize=4096)
def _filled_in(slip: Slip, words: tuple[object, ...]) -> Slip:
    return replace(slip, message=slip.message.format(*words))


@dataclass
class Working:
    """One run of a formula: what to change in it, and what was met on the way."""

    slip: Slip | None = None
    variant: int = 0
    only_at: int | None = None  # which time the slip is made; None for every time
    changes: Mapping[Place, Callable[[Any], Any]] = field(default_factory=dict)
    printed: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)  # by kind of step
    offered: dict[Slip, list[int]] = field(default_factory=dict)  # variants on offer, each time
    steps: dict[Place, Any] = field(default_factory=dict)
    _counts: Counter[str] = field(default_factory=Counter)

    def run(self, formula: Callable[..., T], *arguments: Any) -> T:
        token = _CURRENT.set(self)
        try:
            return formula(*arguments)
        finally:
            _CURRENT.reset(token)

    def pick(self, right: Any, instead: Mapping[Slip, Any]) -> Any:
        if self.slip:
            instead = {self.slip: instead[self.slip]} if self.slip in instead else {}
        for slip, others in instead.items():
            variants = others if isinstance(others, list) else [others]
            times = self.offered.setdefault(slip, [])
            made = slip == self.slip and self.only_at in (None, len(times))
            if made and self.variant < len(variants):
                other = variants[self.variant]
                right = other() if callable(other) else other
            times.append(len(variants))
        return right

    def step(self, value: Any, kind: str) -> Any:
        place = (kind, self._counts[kind])
        self._counts[kind] += 1
        self.steps[place] = value
        if kind in self.printed:
            return self.printed[kind](value)
        return self.changes[place](value) if place in self.changes else value


_CURRENT: ContextVar[Working | None] = ContextVar("working", default=None)


def pick(right: T, instead: Mapping[Slip, Any] | Callable[[], Mapping[Slip, Any]]) -> T:
    """The right ingredient, and for each slip what is taken in its place.

    What is taken is a value, a function of no arguments if it is costly or may fail, or a list of
    several such. `instead` may be a function too, so that a right answer never pays for it.
    """
    working = _CURRENT.get()
    if working is None or (working.slip is None and (working.changes or working.printed)):
        return right
    return working.pick(right, instead() if callable(instead) else instead)


def step(value: T, kind: str = "step") -> T:
    """A number, or several, that a student may round, or may have given as an earlier answer.

    `kind` says how the number is printed: see `rounding.IN_SUMMARY`.
    """
    working = _CURRENT.get()
    return working.step(value, kind) if working else value
