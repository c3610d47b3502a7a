"""Set a problem: a template, on a sample from a story that suits it."""

import re
from collections.abc import Sequence
from random import Random

from helpers.errors import UserError
from helpers.practising import topics
from helpers.practising.problem import Problem
from helpers.practising.story import Cast, Story, stories
from helpers.questions import Template, Variables

TRIES = 40  # for each template. A sample often lacks the curve or interaction that one needs.


def in_turn(templates: Sequence[Template], seed: int) -> list[Template]:
    """The order in which a seed tries them. Each idea is as likely to come first as any other."""
    random = Random(seed)
    idea = random.choice(sorted({template.idea for template in templates}))
    return sorted(random.sample(templates, len(templates)), key=lambda t: t.idea != idea)


def pose(templates: Sequence[Template], topic: str | None, seed: int) -> Problem:
    for template in in_turn(templates, seed):
        roles, random = topics.roles_of(template), Random(f"{template.name} {seed}")
        told = [story for story in stories().values() if story.yes_or_no == template.binary_outcome]
        own = [story for story in told if template.name in story.templates]
        told = own or [story for story in told if not story.templates and story.casts_for(roles)]
        for _ in range(TRIES if told else 0):
            story = random.choice(told)
            cast = random.choice(story.casts_for(roles))
            if problem := _try(template, story, cast, random, topic, seed):
                return problem
    raise UserError(f"No problem could be set with `seed={seed}`. Try another seed.")


def _try(
    template: Template, story: Story, cast: Cast, random: Random, topic: str | None, seed: int
) -> Problem | None:
    predictors = story.predictors_for(topics.roles_of(template), cast, random)
    data = story.sample([story.outcome, *predictors], cast, random)
    try:
        exercise = template.pose(Variables(data, story.outcome, predictors, random.random()))
        as_cast = all(exercise.roles.get(role, name) == name for role, name in cast.items())
        if not as_cast or topics.is_graded(template, exercise.roles):
            return None
        words = set(re.findall(r"\w+", f"{exercise.roles}"))
        data = data[[column for column in data if column in words]]
        if not exercise.question.costly:
            exercise.key(data, with_mistakes=False)
    except UserError:  # the sample does not suit the template
        return None
    return Problem(exercise, data, story, topic, seed)
