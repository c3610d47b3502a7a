"""Criteria that weigh a model's fit against its size, and the rules that every search keeps."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import UserError
from helpers.formulas.guards import names, require_positive, residual_df
from helpers.formulas.model import Model
from helpers.formulas.reading import Fit, find_term, read_several, with_residuals
from helpers.formulas.results import Table, table
from helpers.formulas.summaries import deleted_residuals, information


def mallows_cp(ss_residual: float, *, ms_full: float, n: int, k: int) -> float:
    """Cp of a subset with k predictors. `ms_full` is MS_residual of the model with them all."""
    require_positive(ss_residual=ss_residual, ms_full=ms_full)
    residual_df(n, k)
    return float(ss_residual / ms_full + 2 * (k + 1) - n)


def criteria(full: Model, ss_residual: Any, rank: Any) -> dict[str, Any]:
    """Every criterion for models of `full`'s cases, from their SS_residual and coefficients."""
    ss_residual, rank, n = np.asarray(ss_residual), np.asarray(rank, dtype=int), full.n
    ms_residual = ss_residual / (n - rank)
    r2 = np.maximum(1 - ss_residual / full.ss_total, 0)
    scales = information(full, ss_residual, rank)
    del scales["loglik"]
    q = n * full.ms_residual / ss_residual
    hocking = ms_residual / np.where(n - rank > 1, n - rank - 1, np.nan)
    return {
        "k": rank - full.has_intercept,
        "ss_residual": ss_residual,
        "r2": r2,
        "adj_r2": 1 - (1 - r2) * (n - full.has_intercept) / (n - rank),
        "ms_residual": ms_residual,
        "sigma": np.sqrt(ms_residual),
        "cp": ss_residual / full.ms_residual + 2 * rank - n,
        **scales,
        "sbic": n * np.log(ss_residual / n) + 2 * (rank + 2) * q - 2 * q**2,  # Sawa
        "msep": hocking * (n + 1) * (n - 2) / n,  # mean squared error of prediction
        "fpe": ms_residual * (n + rank) / n,  # final prediction error
        "sp": hocking,
        "apc": (1 - r2) * (n + rank) / (n - rank),  # Amemiya
    }


def press_columns(full: Model, press: Any) -> dict[str, Any]:
    return {"press": press, "predicted_r2": 1 - np.asarray(press) / full.ss_total}


def compare_models(fits: Any, *, full: Fit = None) -> Table:
    """Selection criteria of models of the same cases, nested or not.

    Parameters
    ----------
    fits : list or dict
        A dict's keys name the rows.
    full : optional
        The model whose MS_residual Cp and SBIC take as the truth. By default the largest given.
    """
    models = [with_residuals(model) for model in read_several(fits)]
    largest = max(models, key=lambda model: (model.rank, -model.ss_residual))
    reference = largest if full is None else read_several([largest, full])[1]
    if any(model.has_intercept != reference.has_intercept for model in models):
        raise UserError("Only some of the models have an intercept, so their R² do not compare.")
    columns = criteria(reference, [m.ss_residual for m in models], [m.rank for m in models])
    columns |= press_columns(reference, [np.sum(deleted_residuals(m) ** 2) for m in models])
    labels = list(fits) if isinstance(fits, Mapping) else [model.label for model in models]
    return table(columns, pd.Index(labels, tupleize_cols=False), reference.notes)


def searchable(fit: Fit) -> Model:
    """Read the full model of a search."""
    model = with_residuals(fit)
    if not model.spans:
        raise UserError("Pass the full model, with every candidate predictor in it.")
    if not model.intercept and (model.has_intercept or (model.spec and model.factors)):
        raise UserError(
            "Without an intercept, how groups are coded depends on the other terms, so they "
            "cannot be searched. Fit the full model with an intercept."
        )
    return model


def lower_order_terms(model: Model) -> dict[str, set[str]]:
    """The terms that each term needs: `x` and `z` for `x:z`, and `x` for `I(x ** 2)`."""
    powers = {
        name: sum((Counter(each.powers) for each in term.expressions), Counter[str]())
        for name, term in model.term_info.items()
    }
    return {
        term: {other for other, its in powers.items() if its.keys() <= own.keys() and its < own}
        for term, own in powers.items()
    }


def forced_terms(model: Model, keep: str | Iterable[str]) -> set[str]:
    """The terms to keep in every model, with the lower-order terms that they need."""
    kept = {find_term(model, name) for name in names(keep)}
    return kept.union(*map(lower_order_terms(model).__getitem__, kept)) if kept else kept
