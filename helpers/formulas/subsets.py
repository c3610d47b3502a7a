"""Every subset of the predictors, and the best of each size.

No subset is fitted to the cases. Each term in turn is either taken, which strikes the first row
and column off the model's triangle, or left, which strikes off the column and rotates the rest
back into a triangle. Thousands of triangles take each step at once. The search for the best
gives up a triangle as soon as all its remaining terms together cannot beat a subset already seen.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import UserError
from helpers.formulas import qr
from helpers.formulas.criteria import (
    criteria,
    forced_terms,
    lower_order_terms,
    press_columns,
    searchable,
)
from helpers.formulas.model import Model
from helpers.formulas.reading import Fit
from helpers.formulas.results import Table, table

MOST_TERMS_TO_LIST = 16
MOST_TERMS_TO_SEARCH = 25
_TRIANGLES_AT_ONCE = 8192
_ROWS_AT_ONCE = 1024
_ROUNDING = 1 + 1e-9

# Subsets as bit masks of the free terms, with the SS_residual and rank of each.
_Batch = tuple[np.ndarray, np.ndarray, np.ndarray]


def all_subsets(fit: Fit, *, keep: Iterable[str] = ()) -> Table:
    """The selection criteria of every subset of a model's terms, by size and then by fit.

    A factor's columns stay together, and a product or power appears only with its lower-order
    terms. At most 16 terms may be free.

    Parameters
    ----------
    fit
        The full model.
    keep : list of str
        Terms that every subset holds.
    """
    search = _Search(fit, keep, MOST_TERMS_TO_LIST, "`best_subsets` or `stepwise`")
    masks, ss, rank = map(np.concatenate, zip(*search.batches(), strict=True))
    size = np.bitwise_count(masks).astype(int) + len(search.forced)
    order = np.lexsort((ss, size))[int(not search.forced) :]
    columns = {"size": size[order], "terms": [search.terms(mask) for mask in masks[order].tolist()]}
    return table(columns | criteria(search.model, ss[order], rank[order]), notes=search.model.notes)


def best_subsets(fit: Fit, *, keep: Iterable[str] = ()) -> Table:
    """The subset with the smallest SS_residual for each number of terms, with its criteria.

    As `all_subsets`, with PRESS and predicted R². At most 25 terms may be free.
    """
    search = _Search(fit, keep, MOST_TERMS_TO_SEARCH, "`stepwise`")
    best: dict[int, tuple[float, int, int]] = {}
    lowest = search.to_beat = search.first_guesses()
    for masks, ss, rank in search.batches():
        size = np.bitwise_count(masks)
        np.minimum.at(lowest, size, ss)
        for i in np.flatnonzero(ss == lowest[size]):
            best[int(size[i]) + len(search.forced)] = ss[i], rank[i], masks[i]
    sizes = sorted(best.keys() - {0})
    model, terms = search.model, [search.terms(best[size][2]) for size in sizes]
    columns = criteria(model, [best[size][0] for size in sizes], [best[size][1] for size in sizes])
    columns = {"terms": terms} | columns | press_columns(model, _press(model, terms))
    return table(columns, pd.Index(sizes, name="size"), model.notes)


class _Search:
    def __init__(self, fit: Fit, keep: Iterable[str], limit: int, instead: str) -> None:
        self.model = model = searchable(fit)
        self.forced = forced_terms(model, keep)
        needs = lower_order_terms(model)
        # Deciding the strongest terms first lets most branches be given up early.
        strength = dict(zip(model.columns, model.b**2 / model.xtx_inverse.diagonal(), strict=True))
        self.free = sorted(
            (term for term in needs if term not in self.forced),
            key=lambda t: (len(needs[t]), -sum(strength[column] for column in model.terms[t])),
        )
        if len(self.free) > limit:
            raise UserError(
                f"{len(self.free)} free terms make {2 ** len(self.free):,} subsets; the limit is "
                f"{limit} terms. Drop some, name those you are sure of in `keep`, or use {instead}."
            )
        self.bits = {term: 1 << i for i, term in enumerate(self.free)}
        self.needs = [sum(self.bits.get(other, 0) for other in needs[term]) for term in self.free]
        self.to_beat = np.full(len(self.free) + 1, np.inf)  # SS_residual, by number of free terms

    def first_guesses(self) -> np.ndarray:
        """For each size, an SS_residual that some subset is sure to reach."""
        sizes = range(len(self.free) + 1)
        fits = [self.model.fit_terms([*self.forced, *self.free[:size]]) for size in sizes]
        return np.array([ss for ss, _ in fits]) * _ROUNDING + 1e-12 * self.model.ss_total

    def terms(self, mask: int) -> tuple[str, ...]:
        return tuple(t for t in self.model.spans if t in self.forced or mask & self.bits[t])

    def batches(self) -> Iterator[_Batch]:
        model = self.model
        always = [j for term, span in model.spans.items() if term in self.forced for j in span]
        always = qr.solve(model.triangle, [*model.intercept, *always])[0]
        columns = model.triangle[:, [*always, *(j for t in self.free for j in model.spans[t])]]
        lengths = np.linalg.norm(columns, axis=0)
        r = qr.triangle(columns / np.where(lengths > 0, lengths, 1), model.triangle[:, -1])
        start = len(always)
        root = r[start:, start:, None], np.zeros(1, int), np.full(1, start)
        yield _as_they_stand(*root)
        yield from self._branch(*root, 0)

    def _branch(self, r: Any, masks: Any, rank: Any, depth: int) -> Iterator[_Batch]:
        """Decide the free terms from `depth` on, for the triangles along the last axis of `r`."""
        if depth == len(self.free):
            return
        hopeful = r[-1, -1] ** 2 <= self.to_beat[np.bitwise_count(masks) + 1] * _ROUNDING
        if not hopeful.any():
            return
        if not hopeful.all():
            r, masks, rank = r.compress(hopeful, axis=-1), masks[hopeful], rank[hopeful]
        allowed = (
            masks & self.needs[depth] == self.needs[depth] if self.needs[depth] else slice(None)
        )
        left, taken, taken_rank = r, r[..., allowed], rank[allowed]
        for _ in self.model.spans[self.free[depth]]:
            left = _leave_first(left)
            if self.model.aliased:
                is_new = np.abs(taken[0, 0]) > 100 * qr.ALIAS_TOLERANCE
                taken = np.where(is_new, taken[1:, 1:], _leave_first(taken))
                taken_rank = taken_rank + is_new
            else:
                taken, taken_rank = taken[1:, 1:], taken_rank + 1
        both = [(left, masks, rank), (taken, masks[allowed] | 1 << depth, taken_rank)]
        yield _as_they_stand(*both[1])
        if len(masks) < _TRIANGLES_AT_ONCE:
            both = [tuple(np.concatenate(pair, axis=-1) for pair in zip(*both, strict=True))]
        for branch in both:
            yield from self._branch(branch[0], branch[1], branch[2], depth + 1)


def _as_they_stand(r: np.ndarray, masks: np.ndarray, rank: np.ndarray) -> _Batch:
    """The subsets that take no further term."""
    return masks, np.einsum("ij,ij->j", r[:, -1], r[:, -1]), rank


def _leave_first(r: np.ndarray) -> np.ndarray:
    """The triangles without their first column, mended by Givens rotations."""
    r = r[:, 1:].copy()
    for i in range(r.shape[1]):
        upper, lower = r[i, i:], r[i + 1, i:]
        # The tiny part makes a pair of zeros rotate by nothing, and is lost beside any other.
        first = upper[0] + 1e-150
        length = np.sqrt(first**2 + lower[0] ** 2)
        cos, sin = first / length, lower[0] / length
        upper[:], lower[:] = cos * upper + sin * lower, cos * lower - sin * upper
    return r[:-1]


def _press(model: Model, subsets: list[tuple[str, ...]]) -> np.ndarray:
    """PRESS of several subsets in one pass over the cases.

    With the commonest terms first, subsets begin alike and so share most columns of their Q.
    """
    uses = Counter(term for terms in subsets for term in terms)
    to_q: dict[tuple[int, ...], np.ndarray] = {}  # a column of Q is known by the columns up to it
    slopes_on_q = []
    for terms in subsets:
        ordered = sorted(terms, key=uses.__getitem__, reverse=True)
        columns = [*model.intercept, *(j for term in ordered for j in model.spans[term])]
        kept, small = qr.solve(model.triangle, columns)
        inverse = np.zeros((len(kept), model.ones))
        inverse[:, kept] = qr.inverse(small[:-1, :-1]).T
        keys = [tuple(kept[: j + 1]) for j in range(len(kept))]
        to_q |= zip(keys, inverse, strict=True)
        slopes_on_q.append(dict(zip(keys, small[:-1, -1], strict=True)))
    # Times [Q', y] these give each subset's residuals, and times [Q'², 1] its 1 - h.
    to_residuals = np.array([[*(-own.get(key, 0) for key in to_q), 1.0] for own in slopes_on_q])
    to_one_minus_h = np.array([[*(-(key in own) for key in to_q), 1.0] for own in slopes_on_q])
    every_q, press = np.array([*to_q.values(), np.zeros(model.ones)]), np.zeros(len(subsets))
    x, y = model.weighted(model.design), model.weighted(model.y)
    for start in range(0, model.n, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        q = every_q @ x[rows].T
        q[-1] = y[rows]
        deleted = to_residuals @ q
        q[-1] = 1
        one_minus_h = to_one_minus_h @ np.square(q, out=q)
        one_minus_h[one_minus_h.min(axis=1) < 1e-11] = np.nan
        deleted /= one_minus_h
        press += np.vecdot(deleted, deleted)
    return press
