"""The report's numbers as JSON, under R's names."""

import json
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from helpers import formulas
from helpers.analysis.study import Study
from helpers.errors import UserError

_FIT = {
    "n": "n",
    "df_model": "k",
    "df_resid": "df_residual",
    "rss": "ss_residual",
    "sigma": "sigma",
    "r2": "r2",
    "adj_r2": "adj_r2",
    "f": "f",
    "f_p": "pvalue",
    "loglik": "loglik",
    "aic": "aic",
    "bic": "bic",
    "extract_aic": "aic_step",
    "extract_bic": "bic_step",
    "press": "press",
}
_CHI_SQUARE = {"statistic": "statistic", "df": "df", "p": "pvalue"}
_NESTED = {
    "rss_reduced": "ss_residual_reduced",
    "rss_full": "ss_residual_full",
    "df_num": "df_num",
    "df_den": "df_den",
    "f": "statistic",
    "p": "pvalue",
    "delta_r2": "delta_r2",
}


def json_pieces(study: Study) -> Iterator[str]:
    """One JSON object, piece by piece, so that a million rows need not be text all at once."""
    yield from _encode(_record(study))
    yield "\n"


def _record(study: Study) -> dict[str, Any]:
    model, r_names = study.model, _r_names(study.model)
    table = formulas.coefficients(model).drop(columns="beta")
    record = {
        "formula": study.formula.typed,
        "n_rows": study.n_rows,
        "notes": [*study.notes, *model.notes],
        "aliased": [r_names[column] for column in model.aliased],
        "coefficients": table.rename(index=r_names, columns={"b": "estimate"}).to_dict("index"),
        "fit": _fields(formulas.fit_summary(model), _FIT) | {"rank": model.rank},
        "anova": {"type2": _defined(_term_tests, study.unaliased)},
        "tests": _tests(model),
    }
    if study.reduced and study.reduced_formula:
        compared = {"reduced": study.reduced_formula.typed, "full": study.formula.typed}
        record["nested"] = compared | _fields(formulas.compare(study.reduced, model), _NESTED)
    observations = {"fitted": model.fitted, "residual": model.residuals, "hat": model.leverage}
    return record | {
        "rows_used": model.positions + 1,
        "observations": observations | (_defined(_influence, model) or {}),
    }


def _term_tests(model: formulas.Model) -> dict[str, Any]:
    table = formulas.anova_type2(model).drop(columns="ms")
    spelt = {term: model.term_info[term].r_name for term in model.terms}
    return table.rename(index=spelt | {"Residual": "Residuals"}).to_dict("index")


def _influence(model: formulas.Model) -> dict[str, Any]:
    cases = formulas.influence(model).rename(columns={"cooks_d": "cook"})
    wanted = ["standardised", "studentised", "cook", "dffits", "covratio"]
    dfbetas = formulas.dfbetas(model).rename(columns=_r_names(model))
    return dict(cases[wanted].items()) | {"dfbetas": dict(dfbetas.items())}


def _tests(model: formulas.Model) -> dict[str, Any]:
    outlier = {"row": "row", "studentised": "statistic", "p": "pvalue"}
    outlier |= {name: name for name in ("n_tests", "bonferroni_p")}
    durbin_watson = {"d": "statistic", "p_greater": "p_positive", "p_two_sided": "pvalue"}
    wanted: dict[str, tuple[Callable[..., Any], dict[str, str]]] = {
        "outlier": (formulas.outlier_test, outlier),
        "shapiro_wilk": (formulas.shapiro_wilk, {"w": "statistic", "p": "pvalue"}),
        "breusch_pagan_studentised": (formulas.breusch_pagan, _CHI_SQUARE),
        "breusch_pagan_original": (
            lambda fit: formulas.breusch_pagan(fit, studentised=False),
            _CHI_SQUARE,
        ),
        "ncv": (formulas.ncv_test, _CHI_SQUARE),
        "durbin_watson": (formulas.durbin_watson, durbin_watson),
    }
    tests = {}
    for name, (test, keys) in wanted.items():
        result = _defined(test, model)
        tests[name] = result and _fields(result, keys)
    if found := tests["outlier"]:
        found["row"] = model.positions[model.rows.get_loc(found["row"])] + 1
    return tests


def _defined(compute: Callable[[formulas.Model], Any], model: formulas.Model) -> Any:
    try:
        return compute(model)
    except UserError:
        return None


def _fields(result: object, keys: dict[str, str]) -> dict[str, Any]:
    return {key: getattr(result, field) for key, field in keys.items()}


def _r_names(model: formulas.Model) -> dict[str, str]:
    """R's name for each design column: `x:C(g)[T.b]` is `x:gb`."""
    spelt: dict[str, str] = {}
    for column, coefficient in model.column_info.items():
        # A column `ga` beside a level `a` of `g` would share its key.
        spelt[column] = column if coefficient.r_name in spelt.values() else coefficient.r_name
    return spelt


def _encode(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield "{"
        for place, (key, inner) in enumerate(value.items()):
            yield f"{', ' * bool(place)}{json.dumps(key)}: "
            yield from _encode(inner)
        yield "}"
    elif isinstance(value, np.ndarray | pd.Series):
        yield json.dumps(np.ma.masked_invalid(np.asarray(value)).tolist())
    else:
        value = value.item() if isinstance(value, np.generic) else value
        yield json.dumps(None if isinstance(value, float) and not math.isfinite(value) else value)
