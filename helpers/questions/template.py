"""A template: a function from roles to a question, with what it teaches and which data suit it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from helpers.checking import AnyOf
from helpers.checking.answers import About
from helpers.errors import UserError, did_you_mean
from helpers.messages import listed
from helpers.questions.posed import SETTINGS, Posed, posed
from helpers.questions.question import Question
from helpers.questions.variables import Unsuitable, Variables

Roles = dict[str, Any]
SIGNIFICANT_DIGITS = 4
MOST_DECIMALS = 8


@dataclass(frozen=True)
class Template:
    """Call it with a name, its roles, and any of `posed.SETTINGS`, to get an exercise."""

    write: Callable[..., Question]
    idea: str
    unit: str
    section: str
    suits: Callable[[Variables], Roles]
    binary_outcome: bool

    @property
    def name(self) -> str:
        return self.write.__name__

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.write) or "").split("\n")[0]

    def __call__(self, name: str = "answer", /, **given: Any) -> Posed:
        signature = inspect.signature(self.write)
        roles = {role: given.pop(role) for role in signature.parameters if role in given}
        takes = f"`questions.{self.name}` takes {listed(signature.parameters) or 'no roles'}."
        for unknown in given.keys() - set(SETTINGS):
            guess = did_you_mean(unknown, [*signature.parameters, *SETTINGS])
            raise UserError(f"`{name}` has `{unknown}=`, but {takes}{guess}")
        for role, parameter in signature.parameters.items():
            if role not in roles and parameter.default is parameter.empty:
                raise UserError(f"`{name}` lacks `{role}=`. {takes}")
            if isinstance(roles.get(role), str) and parameter.annotation == Names:
                roles[role] = [roles[role]]
        about: dict[str, Any] = {"idea": self.idea, "unit": self.unit, "section": self.section}
        return posed(name, self.write(**roles), template=self.name, roles=roles, **about | given)

    def roles(self, variables: Variables) -> Roles:
        """Roles that suit these variables, with `decimals` if those depend on the units.

        Raises
        ------
        Unsuitable
        """
        if variables.outcome_is_binary != self.binary_outcome:
            values = "two values" if self.binary_outcome else "more than two values"
            raise Unsuitable(f"needs an outcome with {values}")
        roles = self.suits(variables)
        question = self.write(**roles)
        if question.in_units:
            return roles | {"decimals": _decimals_for(question.formula(variables.sample))}
        return roles

    def pose(self, variables: Variables, name: str = "answer", **settings: Any) -> Posed:
        """The exercise on these variables. Raises `Unsuitable` as `roles` does."""
        return self(name, **self.roles(variables) | settings)


Names = list[str]  # the annotation of a role that takes several columns; one name will do too


class Topic(TypedDict):
    """What several templates share: `@template(**TOPIC, suits=...)`."""

    idea: str
    unit: str
    section: str


def template(
    *,
    idea: str,
    unit: str,
    section: str,
    suits: Callable[[Variables], Roles] = lambda variables: {},
    binary_outcome: bool = False,
) -> Callable[[Callable[..., Question]], Template]:
    """Declare a template. `section` is the heading in the unit's lesson that teaches the `idea`."""
    return lambda write: Template(write, idea, unit, section, suits, binary_outcome)


def _decimals_for(value: Any) -> int:
    value = value.values[0] if isinstance(value, AnyOf) else value
    value = value.value if isinstance(value, About) else value
    sizes = np.abs(np.array(list(value.values()) if isinstance(value, dict) else value, float))
    typical = np.median(sizes[sizes > 0]) if (sizes > 0).any() else 1
    return int(np.clip(SIGNIFICANT_DIGITS - 1 - np.floor(np.log10(typical)), 1, MOST_DECIMALS))
