"""The variables on offer, from which a template fills its roles or says why it cannot."""

import random
from collections.abc import Sequence

import pandas as pd

from helpers.errors import UserError
from helpers.questions.sample import Sample, is_groups


class Unsuitable(UserError):
    """The data cannot support a template. The message continues "It ...", as in "needs ..."."""


class Variables:
    """An outcome and its predictors in complete data.

    `numeric` are the predictors that are numbers with more than two values, `binary` those that
    are numbers with two, and `groups` those that are text or categories. `slopes` are the first
    two kinds together, which have one coefficient each. The `seed` shuffles each list, and
    `predictors` keeps the order given.
    """

    def __init__(
        self, data: pd.DataFrame, outcome: str, predictors: Sequence[str], seed: object = 0
    ) -> None:
        self.data, self.outcome, self.predictors = data, outcome, list(predictors)
        self.sample, self.random = Sample(data), random.Random(str(seed))
        shuffled = self.random.sample(self.predictors, len(self.predictors))
        self.groups = [name for name in shuffled if is_groups(data[name])]
        self.slopes = [name for name in shuffled if name not in self.groups]
        self.binary = [name for name in self.slopes if data[name].nunique() == 2]
        self.numeric = [name for name in self.slopes if name not in self.binary]
        self.outcome_is_binary = data[outcome].nunique() == 2

    def need(self, condition: object, what: str) -> None:
        if not condition:
            raise Unsuitable(f"needs {what}")

    def numbers(self, count: int) -> list[str]:
        """So many numeric predictors."""
        wanted = f"{count} numeric predictors" if count > 1 else "a numeric predictor"
        self.need(len(self.numeric) >= count, wanted)
        return self.numeric[:count]

    def number(self) -> str:
        return self.numbers(1)[0]

    def group(self, levels: int = 2) -> str:
        """A predictor that sorts the cases into at least so many groups."""
        found = [name for name in self.groups if self.data[name].nunique() >= levels]
        self.need(found, f"a predictor with {levels} or more groups")
        return found[0]

    def others(self, *taken: str) -> list[str]:
        """The remaining predictors, in the order given."""
        return [name for name in self.predictors if name not in taken]

    def several(self, least: int = 2, *, groups: bool = False) -> list[str]:
        """The predictors in the order given, without the groups unless those are wanted."""
        found = self.predictors if groups else self.others(*self.groups)
        self.need(len(found) >= least, f"{least} or more {'numeric ' * (not groups)}predictors")
        return found

    def typical(self, name: str, quantile: float = 0.75) -> float:
        """A round value of a column, near this quantile."""
        column = self.data[name]
        value = column.quantile(quantile, interpolation="nearest")
        places = 1 - int(f"{column.std():e}".split("e")[1])
        rounded = round(float(value), places)
        return int(rounded) if rounded.is_integer() else rounded
