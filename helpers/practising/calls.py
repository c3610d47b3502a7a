"""What a student calls: `practice` and `mastery`."""

from numbers import Integral
from random import Random

from IPython.display import display

from helpers.errors import UserError
from helpers.messages import counted
from helpers.notebook import cards
from helpers.practising import planning, posing, record, topics
from helpers.practising.problem import Problem

SEEDS = 1_000_000
LOOKS = {
    "mastered": cards.Look("✓", "Mastered", cards.LOOKS["correct"].colour),
    "learning": cards.Look("●", "On the way", cards.LOOKS["recorded"].colour),
    "due": cards.Look("!", "Time to repeat", cards.LOOKS["notice"].colour),
    "missed": cards.Look("✗", "Missed last time", cards.LOOKS["wrong"].colour),
    "new": cards.Look("○", "Not tried yet", cards.LOOKS["unattempted"].colour),
}


def practice(topic: str | int | None = None, seed: int | None = None) -> Problem:
    """Show and return a new problem, as in `problem = practice("05")`. Nothing is graded.

    Parameters
    ----------
    topic
        A unit, or the name of an idea from `mastery()`. Without one, you get something that you
        missed, have not tried, or have not seen for two weeks.
    seed
        The same topic and seed always give the same problem.
    """
    if not isinstance(seed, Integral | None):
        raise UserError(f"`seed` is `{seed!r}`, but must be a whole number, as in `seed=7`.")
    topic = None if topic is None else str(topic)
    templates = topics.templates() if topic is None else topics.of_topic(topic)
    if seed is None:
        so_far, random = record.attempts(), Random(0 if record.is_unattended() else None)
        open_now = planning.within_reach(templates, so_far) if topic is None else templates
        idea = planning.next_idea(open_now, so_far, random)
        wanted = [template for template in open_now if template.idea == idea]
        if topic is None:
            topic, templates = idea, topics.of_topic(idea)
        # The seed alone must give the problem again, so find one that leads to this idea.
        seed = random.randrange(SEEDS)
        while posing.in_turn(templates, seed)[0] not in wanted:
            seed = random.randrange(SEEDS)
    problem = posing.pose(templates, topic, int(seed))
    problem.show()
    return problem


def mastery(unit: str | int | None = None) -> None:
    """Show the ideas of a unit, or of the whole course, and how your practice of each has gone."""
    so_far = record.attempts()
    units: dict[str, str] = {}
    for template in topics.templates() if unit is None else topics.of_topic(unit):
        units.setdefault(template.idea, template.unit)
    rows = []
    for idea, number in units.items():
        tried = so_far.get(idea, [])
        score = f"{sum(attempt.right for attempt in tried)} of {len(tried)} right" if tried else ""
        rows.append((f"Unit {int(number)}: `{idea}`", score, LOOKS[planning.state_of(tried)]))
    mastered = sum(look is LOOKS["mastered"] for _, _, look in rows)
    note = (
        f"An idea is mastered when you get {planning.IN_A_ROW} problems in a row right at the "
        "first "
        f'try. To work on one, give its name: `problem = practice("{next(iter(units))}")`.'
    )
    summary = f"You have mastered {mastered} of {counted(len(rows), 'idea')}."
    display(cards.checklist(rows, summary, [note]), raw=True)
