"""The real data that problems are set on: the TOML files in `stories/`.

A story says which columns make sense in which role, so that no problem is merely computable.
"""

import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
from pydantic import Field

from helpers import datasets
from helpers.checking.form import PlainData

FOLDER = Path(__file__).with_name("stories")
SAMPLE_SIZES = range(80, 260, 10)
# Roles that only knowledge of the subject can fill.
CAST_ROLES = frozenset(
    {"curved", "moderator", "confounder", "logged"}
    | {"mediator", "cluster", "weights", "items", "incomplete"}
)
LONG_LISTS = frozenset({"candidates", "product"})  # roles that take many predictors
FACTOR_ROLES = frozenset({"factor", "levels"})

Cast = dict[str, str | list[str]]


class Groups(PlainData):
    """A column of groups, made from one condition for each group."""

    label: str
    levels: dict[str, str]


class Story(PlainData):
    """`docs/practice.md` describes each field."""

    data: str
    text: str
    cases: str
    outcome: str
    predictors: tuple[str, ...]
    binary: tuple[str, ...] = ()
    factors: tuple[str, ...] = ()
    casts: tuple[Cast, ...] = ()
    yes_or_no: bool = False
    templates: tuple[str, ...] = ()
    in_time: bool = False
    where: str = ""
    groups: dict[str, Groups] = Field(default_factory=dict)

    def casts_for(self, roles: Collection[str]) -> list[Cast]:
        """The casts that suit a template's roles. If it needs none, one empty cast."""
        needed = CAST_ROLES.intersection(roles)
        if FACTOR_ROLES.intersection(roles) and not self.factors:
            return []
        if needed:
            return [cast for cast in self.casts if needed <= cast.keys()]
        return [{}] if self.predictors else []

    def predictors_for(self, roles: Collection[str], cast: Cast, random: Random) -> list[str]:
        """The cast, the predictor that the story is about, and some others."""
        first = [
            x for names in cast.values() for x in ([names] if isinstance(names, str) else names)
        ]
        rest = [*self.predictors[1:], *([] if FACTOR_ROLES.intersection(roles) else self.binary)]
        count = 5 if LONG_LISTS.intersection(roles) else random.randint(1, 3)
        some = random.sample(rest, min(count, len(rest)))
        if FACTOR_ROLES.intersection(roles):
            some += random.sample(self.factors, len(self.factors))
        chosen = dict.fromkeys([*first, *self.predictors[:1], *some])
        return [name for name in chosen if name != self.outcome]

    def sample(self, columns: list[str], cast: Cast, random: Random) -> pd.DataFrame:
        """Some of the rows that are complete in these columns, with the columns' labels.

        The cast's `incomplete` column keeps its gaps, and its `cluster` is dealt whole.
        """
        frame = datasets.load(self.data)
        labels = frame.attrs["labels"] | {name: g.label for name, g in self.groups.items()}
        frame.attrs = {}
        frame = frame.query(self.where) if self.where else frame
        for name in self.groups.keys() & set(columns):
            levels = self.groups[name].levels
            codes = np.select(
                [frame.eval(rule) for rule in levels.values()], range(len(levels)), -1
            )
            frame = frame.assign(**{name: pd.Categorical.from_codes(codes, list(levels))})
        frame = frame[columns].dropna(subset=[c for c in columns if c != cast.get("incomplete")])
        by = str(cast["cluster"]) if "cluster" in cast else None
        frame = frame.astype({by: "category"}) if by else frame
        size = min(random.choice(SAMPLE_SIZES), len(frame) * 9 // 10)
        # No assignment is called "practice", so no student is dealt these rows for a grade.
        drawn_for = str(random.random())
        if self.in_time:
            start = random.randrange(len(frame) - size + 1)
            sample = frame.iloc[start : start + size].reset_index(drop=True)
        else:
            sample = datasets.deal(frame, unit="practice", student_id=drawn_for, rows=size, by=by)
        sample.attrs["labels"] = {x: labels[x] for x in columns if labels[x].lower() != x}
        return sample


@cache
def stories() -> dict[str, Story]:
    texts = (file.read_text(encoding="utf-8") for file in sorted(FOLDER.glob("*.toml")))
    return {name: Story(**told) for text in texts for name, told in tomllib.loads(text).items()}
