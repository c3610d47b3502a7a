"""Questions of judgement, which are answered by picking one of several statements."""

import random
from collections.abc import Mapping, Sequence
from string import ascii_lowercase

from helpers.questions.question import Question
from helpers.questions.variables import Variables
from helpers.questions.working import Slip


def an_order(v: Variables) -> int:
    """A value for a template's `order`, so that the right letter differs between problems."""
    return v.random.randrange(100)


def lettered(
    given: str,
    right: str,
    wrong: Mapping[str, Slip],
    *,
    order: int,
    hints: Sequence[str],
    ask: str = "the letter of the right statement, in quotes",
) -> Question:
    """`wrong` maps each false statement to what it gets wrong, and `order` shuffles them all."""
    statements = random.Random(order).sample([right, *wrong], len(wrong) + 1)
    letters = dict(zip(statements, ascii_lowercase, strict=False))
    return Question(
        lambda s: letters[right],
        given=f"{given}\n\n{bulleted(dict(zip(letters.values(), statements, strict=True)))}",
        ask=ask,
        solution=f'answer = "{letters[right]}"',
        options=list(letters.values()),
        mistakes=[slip(letters[statement]) for statement, slip in wrong.items()],
        hints=hints,
    )


def bulleted(statements: Mapping[str, str]) -> str:
    return "".join(f"- **{letter}.** {text}\n" for letter, text in statements.items()) + "\n"
