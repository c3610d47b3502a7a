"""The report's numbers as JSON, under R's names."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from helpers import formulas
from helpers.analysis.results import LogisticResults, Results, Test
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
_LOGISTIC_FIT = {"df_model": "k", "df_resid": "df_residual"} | {
    name: name
    for name in (
        *("n", "events", "deviance", "null_deviance", "loglik", "aic", "bic"),
        *("mcfadden", "nagelkerke", "auc"),
    )
}
_CHI_SQUARE = {"statistic": "statistic", "df": "df", "p": "pvalue"}
_NESTED = {
    "rss_reduced": "ss_residual_reduced",
    "rss_full": "ss_residual_full",
    "df_num": "df_num",
    "delta_r2": "delta_r2",
}


def json_pieces(study: Study) -> Iterator[str]:
    """One JSON object, piece by piece, so that a million rows need not be text all at once."""
    yield from _encode(_record(study))
    yield "\n"


def notes(study: Study) -> list[str]:
    """The study's notes, then what was left out of the model."""
    cases, model, found = study.cases, study.model, list(study.notes)
    if cases.incomplete:
        found.append(
            f"{cases.incomplete:,} of {cases.count:,} rows were left out for missing values."
        )
    if cases.weightless:
        found.append(
            f"{cases.weightless:,} of {cases.count:,} rows were left out for a weight of 0."
        )
    if model.aliased:
        aliased = ", ".join(map(study.name, model.aliased))
        found.append(f"Dropped as an exact combination of other columns: {aliased}.")
    if not study.method.logistic:
        found += study.results.design.notes_on_fit
    return list(map(study.advice, found))


def _record(study: Study) -> dict[str, Any]:
    results, model, r_names = study.results, study.model, _r_names(study.model)
    table = results.coefficients.rename(index=r_names, columns={"b": "estimate"})
    rows = model.rows.to_numpy() if study.cases.file else model.positions + 1
    method = asdict(study.method) | {"errors": study.method.errors}
    if isinstance(results, LogisticResults):
        with np.errstate(over="ignore"):
            table = table.assign(z=table["t"], odds_ratio=np.exp(table["estimate"]))
        method["event"] = results.fit.event
    record = {
        "formula": study.formula.typed,
        "method": method,
        "n_rows": study.cases.count,
        "notes": notes(study),
        "aliased": [r_names[column] for column in model.aliased],
        "coefficients": table.to_dict("index"),
        "fit": _fit(results) | {"rank": model.rank},
        "anova": {"type2": _term_tests(results)},
        "tests": _tests(results, rows),
    }
    if study.reduced and study.reduced_formula:
        compared = {"reduced": study.reduced_formula.typed, "full": study.formula.typed}
        record["nested"] = compared | _nested(results, study.reduced)
    return record | {"rows_used": rows, "observations": _observations(results)}


def _fit(results: Results) -> dict[str, Any]:
    if not isinstance(results, LogisticResults):
        return _fields(formulas.fit_summary(results.model), _FIT)
    test = results.overall
    overall = {"chi2": test and test.statistic, "chi2_p": test and test.p}
    return dict.fromkeys(_FIT) | _fields(results.summary, _LOGISTIC_FIT) | overall


def _test_fields(test: Test | None, results: Results) -> dict[str, Any]:
    statistic = "chi2" if results.method.logistic else "f"
    return {"f": None, statistic: test and test.statistic, "p": test and test.p}


def _term_tests(results: Results) -> dict[str, Any]:
    terms = results.unaliased.term_info
    if results.method.uses_sums_of_squares:
        spelt = {name: term.r_name for name, term in terms.items()} | {"Residual": "Residuals"}
        return results.anova.drop(columns="ms").rename(index=spelt).to_dict("index")
    return {
        terms[name].r_name: {"ss": None, "df": test.df} | _test_fields(test, results)
        for name, test in results.term_tests.items()
    }


def _nested(results: Results, reduced: Results) -> dict[str, Any]:
    found = _fields(formulas.compare(reduced.design, results.design), _NESTED)
    test = _defined(results.gain_over, reduced)
    if results.method.logistic:
        found = dict.fromkeys(found) | {"df_num": found["df_num"]}
    return found | {"df_den": test and test.df_den} | _test_fields(test, results)


def _observations(results: Results) -> dict[str, Any]:
    model = results.design
    if isinstance(results, LogisticResults):
        fit = results.fit
        found = {"fitted": fit.fitted, "residual": model.y - fit.fitted, "hat": fit.leverage}
        standardised = fit.pearson_residuals / np.sqrt(1 - fit.leverage)
        undefined = dict.fromkeys(("studentised", "dffits", "covratio", "dfbetas"))
        return found | {"standardised": standardised, "cook": fit.cooks_distance} | undefined
    found = {"fitted": model.fitted, "residual": model.residuals, "hat": model.leverage}
    return found | (_defined(_influence, model) or {})


def _influence(model: formulas.Model) -> dict[str, Any]:
    cases = formulas.influence(model).rename(columns={"cooks_d": "cook"})
    wanted = ["standardised", "studentised", "cook", "dffits", "covratio"]
    dfbetas = formulas.dfbetas(model).rename(columns=_r_names(model))
    return dict(cases[wanted].items()) | {"dfbetas": dict(dfbetas.items())}


def _tests(results: Results, rows: np.ndarray) -> dict[str, Any]:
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
    model, method, tests = results.design, results.method, {}
    for name, (test, keys) in wanted.items():
        # Only independence is still assumed with robust errors, and none of these with clusters.
        applies = method.uses_sums_of_squares or (
            name == "durbin_watson" and method.checks_independence
        )
        result = _defined(test, model) if applies else None
        tests[name] = result and _fields(result, keys)
    if found := tests["outlier"]:
        found["row"] = rows[model.rows.get_loc(found["row"])]
    return tests


def _defined(compute: Callable[[Any], Any], fit: Any) -> Any:
    try:
        return compute(fit)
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
