"""What a student's record says of each idea, and which idea to practise next."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from random import Random
from typing import Literal

from helpers.practising.record import Attempt
from helpers.questions import Template

IN_A_ROW = 3  # problems right at the first try that count as mastery
DAYS_TO_FORGET = 14

State = Literal["new", "missed", "learning", "mastered", "due"]
WEIGHTS: dict[State, float] = {"missed": 20, "new": 5, "due": 5, "learning": 3, "mastered": 0.2}
Record = Mapping[str, Sequence[Attempt]]


def state_of(attempts: Sequence[Attempt]) -> State:
    if not attempts:
        return "new"
    if not attempts[-1].right:
        return "missed"
    if (datetime.now(UTC) - attempts[-1].at).days >= DAYS_TO_FORGET:
        return "due"
    latest = attempts[-IN_A_ROW:]
    return "mastered" if sum(attempt.right for attempt in latest) == IN_A_ROW else "learning"


def within_reach(templates: Sequence[Template], record: Record) -> list[Template]:
    """Those up to the last unit practised, or up to the first that has something left to learn."""
    reached = [attempt.unit for attempts in record.values() for attempt in attempts]
    unfinished = [t.unit for t in templates if state_of(record.get(t.idea, ())) != "mastered"]
    last = max([*reached, min(unfinished, default=templates[-1].unit)])
    return [template for template in templates if template.unit <= last]


def next_idea(templates: Sequence[Template], record: Record, random: Random) -> str:
    """A state is drawn first, so that one missed idea is not lost among many new ones."""
    states = {template.idea: state_of(record.get(template.idea, ())) for template in templates}
    present = sorted(set(states.values()))
    (drawn,) = random.choices(present, [WEIGHTS[state] for state in present])
    return random.choice([idea for idea, state in states.items() if state == drawn])
