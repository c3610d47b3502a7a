"""Which templates a topic stands for, and which of their questions practice must not solve."""

import inspect
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from helpers.errors import UserError, did_you_mean
from helpers.questions import Template, catalogue

# Questions of the assignments that need no data, so that a new sample would not change them.
GRADED: dict[str, list[dict[str, Any]]] = {
    "leverage_cutoff": [{"n": 100, "k": 2}],
    "subset_count": [{"columns": 12, "required": 2, "block": 4}],
    "entry_method": [{"method": "hierarchical"}],
    "false_entry_risk": [{"tests": 12, "alpha": 0.15}],
    "what_to_adjust_for": [{"cause": "exercise"}],
    "lords_paradox": [{"before": [40, 60], "after": [52, 65]}],
    "style_faults": [{"fragments": ["zero p", "r", "leading zero", "b", "no df", "t"]}],
    "planned_cases": [{"r2_full": 0.3, "r2_reduced": 0.25, "k": 6, "tested": 2}],
    "why_missing": [{"cause": "MAR"}],
}


def roles_of(template: Template) -> list[str]:
    return list(inspect.signature(template.write).parameters)


def is_graded(template: Template, roles: Mapping[str, Any]) -> bool:
    return any(
        all(roles.get(role) == value for role, value in graded.items())
        for graded in GRADED.get(template.name, [])
    )


@cache
def templates() -> list[Template]:
    """One without roles, such as a formula to write as a function, would be the graded question."""
    return [template for template in catalogue().values() if set(roles_of(template)) - {"order"}]


def of_topic(topic: object) -> list[Template]:
    """The templates of a unit, such as 5, "05" or "05-f-tests", or of an idea."""
    asked = " ".join(str(topic).split())
    if unit := re.fullmatch(r"(?:unit |lesson )?(\d+)(?:-[\w-]+)?", asked, re.IGNORECASE):
        found = [template for template in templates() if int(template.unit) == int(unit[1])]
        if not found:
            first, last = templates()[0].unit, templates()[-1].unit
            raise UserError(f'There is no unit {asked}. The units go from "{first}" to "{last}".')
        return found
    taught = [t for t in catalogue().values() if _plain(t.idea) == _plain(asked)]
    if not taught:
        guess = did_you_mean(asked, {template.idea for template in templates()})
        raise UserError(
            f"There is no idea called `{asked[:60]}`.{guess} `mastery()` lists the ideas. Or give "
            'the number of a unit, as in `practice("05")`.'
        )
    return [t for t in taught if t in templates()] or of_topic(taught[0].unit)


def _plain(idea: str) -> str:
    return re.sub(r"\W", "", idea.casefold().replace("²", "2"))
