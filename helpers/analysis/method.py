"""How the model is estimated, as the user chose."""

from dataclasses import dataclass
from typing import Any

from helpers.errors import UserError


@dataclass(frozen=True)
class Method:
    """The keywords of `analyze` that choose the model and its standard errors."""

    logistic: bool = False
    robust: bool = False
    cluster: str | None = None
    weights: str | None = None
    event: Any = None

    def __post_init__(self) -> None:
        for name in ("cluster", "weights"):
            if not isinstance(getattr(self, name), str | None):
                raise UserError(f"`{name}` takes a column's name. Store it in the data first.")
        if self.logistic and self.weights:
            raise UserError(
                f"`logistic=True` cannot be combined with `weights={self.weights!r}`. If the "
                "weights count identical cases, give each case its own row; survey weights need "
                "a program for survey data."
            )
        if self.event is not None and not self.logistic:
            raise UserError(f"`event={self.event!r}` needs `logistic=True`.")

    @property
    def columns(self) -> list[str]:
        """The columns that it needs besides those of the formula."""
        return [name for name in (self.cluster, self.weights) if name is not None]

    @property
    def is_sandwich(self) -> bool:
        """Whether the standard errors come from each case's or cluster's own residuals."""
        return self.robust or self.cluster is not None

    @property
    def uses_sums_of_squares(self) -> bool:
        """Whether the tests assume normal errors of one variance, after any weighting."""
        return not (self.logistic or self.is_sandwich)

    @property
    def checks_independence(self) -> bool:
        """Whether a test of neighbouring residuals applies."""
        return not self.logistic and self.cluster is None

    @property
    def errors(self) -> str:
        return "CR1" if self.cluster is not None else "HC3" if self.robust else "ordinary"
