"""Random designs: what the report says is held against an independent statsmodels fit."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from helpers import analyze

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")

NAMES = ["age", "Exam score", "C", "np", "class", "größe", "Solar.R", "T", "pay [net]", "I", "2nd"]
LEVELS = ["None", "Active", "Placebo", "low", "T.x", "a:b"]
METHODS = [
    {},
    {"robust": True},
    {"cluster": "site"},
    {"weights": "w"},
    {"weights": "w", "cluster": "site"},
    {"logistic": True},
    {"logistic": True, "cluster": "site"},
]


class Design:
    """Two numbers and two factors that share levels, under odd names, with gaps and outliers."""

    def __init__(self, seed):
        rng, self.method = np.random.default_rng(seed), METHODS[seed % len(METHODS)]
        n = int(rng.integers(*(220, 300) if "logistic" in self.method else (70, 140)))
        self.y, x, z, g, h = map(str, rng.choice(NAMES, 5, replace=False))
        shared = list(map(str, rng.choice(LEVELS, 3, replace=False)))
        levels = {g: shared, h: shared[1:]}
        data = pd.DataFrame({name: rng.choice(each, n) for name, each in levels.items()})
        data[x], data[z] = rng.normal(size=(2, n))
        score = (data[x] + 2 * (data[g] == shared[0]) + data[z] * (data[h] == shared[1])) / 4
        data[self.y] = score + rng.standard_t(4, n)
        if "logistic" in self.method:
            data[self.y] = (data[self.y] > 0).astype(float)
        data["site"], data["w"] = rng.integers(0, 30, n), rng.integers(0, 9, n)
        self.data = data.mask(rng.random(data.shape) < 0.015)

        self.terms = [(x,), (z,), (g,), (h,), *[[], [(z, h)], [(g, h)], [(x, g)]][rng.integers(4)]]
        self.references = {name: min(each, key=str.casefold) for name, each in levels.items()}
        code = {name: f"`{name}`" for name in (x, z, g, h)}
        if rng.random() < 0.5:
            self.references[g] = shared[rng.integers(3)]
            code[g] = f"C(`{g}`, Treatment({self.references[g]!r}))"
        right = " + ".join(":".join(map(code.get, term)) for term in self.terms)
        self.formula = f"`{self.y}` ~ {right}"
        needed = [self.y, *code, *(value for value in self.method.values() if value is not True)]
        self.used = self.data.dropna(subset=needed)
        if "weights" in self.method:
            self.used = self.used[self.used.w > 0]

    def columns(self, term, rows):
        """A term's columns, coded by hand, under the names that the report gives them."""
        found = {"": 1.0}
        for name in term:
            own = {name: rows[name]}
            if name in self.references:
                others = sorted(set(rows[name]) - {self.references[name]})
                own = {f"{name}: {level}": rows[name] == level for level in others}
            found = {
                f"{first} × {second}".removeprefix(" × "): found[first] * own[second]
                for first in found
                for second in own
            }
        return found

    def fit(self, rows, terms=None):
        columns = [self.columns(term, rows) for term in (self.terms if terms is None else terms)]
        x = pd.DataFrame(
            {"Intercept": 1.0, **{k: v for c in columns for k, v in c.items()}}, rows.index
        )
        errors = {"cov_type": "HC3"} if "robust" in self.method else {}
        if "cluster" in self.method:
            errors = {"cov_type": "cluster", "cov_kwds": {"groups": rows.site.astype(int)}}
        if "logistic" in self.method:
            return sm.Logit(rows[self.y], x).fit(disp=0, **errors)
        weights = rows.w if "weights" in self.method else 1
        return sm.WLS(rows[self.y], x, weights).fit(use_t=True, **errors)

    def block_p(self, rows, fit, tested, above):
        """The test of some terms, given all others but those `above` them."""
        df = sum(len(self.columns(term, rows)) for term in tested)
        if self.method == {"logistic": True}:
            with_it = [term for term in self.terms if term not in above]
            without = [term for term in with_it if term not in tested]
            gain = self.fit(rows, with_it).llf - self.fit(rows, without).llf
            return stats.chi2.sf(2 * gain, df)

        def wald(terms):
            names = [name for term in terms for name in self.columns(term, rows)]
            b = fit.params[names]
            return b @ np.linalg.solve(fit.cov_params().loc[names, names], b) if names else 0

        chi2 = wald(tested + above) - wald(above)
        if "logistic" in self.method:
            return stats.chi2.sf(chi2, df)
        return stats.f.sf(chi2 / df, df, getattr(fit, "df_resid_inference", fit.df_resid))

    def pvalues(self, rows):
        """The p of every term and coefficient, under the subject of a sentence about it."""
        fit = self.fit(rows)
        found = {"the model as a whole": self.block_p(rows, fit, self.terms, [])}
        for term in self.terms:
            above = [other for other in self.terms if set(term) < set(other)]
            columns = self.columns(term, rows)
            if len(columns) == 1 and not above and self.method != {"logistic": True}:
                found |= {name: fit.pvalues[name] for name in columns}
            else:
                found[" × ".join(term)] = self.block_p(rows, fit, [term], above)
                found |= {f"the coefficient of {name}": fit.pvalues[name] for name in columns}
        return found


def table(report, title):
    return next((each for each in report.tables.values() if each.title.startswith(title)), None)


def assert_changes(sentence, before, after):
    changed = [name for name in before if (before[name] < 0.05) != (after[name] < 0.05)]
    stated = len(re.findall("(?:became|was no longer) significant", sentence))
    further = re.search(r"(\d+) further tests changed", sentence)
    assert stated + (int(further[1]) if further else 0) == len(changed)
    assert ("no test of a term or a slope changed" in sentence) == (not changed)
    for name in [] if further else changed:
        verb = "became" if after[name] < 0.05 else "was no longer"
        p = "< .001" if after[name] < 0.001 else f"= {after[name]:.3f}".replace("0.", ".")
        assert f"{name} {verb} significant (p {p})" in sentence


def sentence_from(start, paragraph):
    return re.split(r"(?<=[)a-z])\. ", paragraph[paragraph.index(start) :])[0]


@pytest.mark.parametrize("seed", range(21))
def test_references_counts_and_changes_are_those_of_statsmodels(seed):
    design = Design(seed)
    used, report = design.used, analyze(design.data, design.formula, **design.method)
    text, fit = " ".join(str(report).split()), design.fit(used)
    assert "cannot be given" not in text

    found = pd.DataFrame(report.to_dict()["coefficients"]).T.sort_values("estimate")
    order = fit.params.sort_values().index
    expected = np.c_[fit.params[order], fit.pvalues[order], fit.conf_int().loc[order]]
    assert found[["estimate", "p", "ci_low", "ci_high"]].to_numpy() == pytest.approx(expected)

    coefficients = table(report, ("Regression Coefficients", "Logistic Regression"))
    counts = [row.cells[:2] for row in table(report, "Cases in Each Category").rows]
    for factor, reference in design.references.items():
        assert f"The reference category of {factor} is {reference}." in coefficients.note
        sizes = used[factor].value_counts()
        start = counts.index([factor]) + 1
        assert dict(counts[start : start + len(sizes)]) == sizes.astype(str).to_dict()
    assert f"(N = {len(used)}, after" in report.paragraph
    assert f"Of {len(design.data)} rows, {len(used)} were used" in text

    before = design.pvalues(used)
    outcome = design.y + " = 1" * ("logistic" in design.method)
    for factor in design.references:
        if sum(factor in term for term in design.terms) == 1:
            is_clear = design.block_p(used, fit, [(factor,)], []) < 0.05
            verdict = "differed" if is_clear else "did not clearly differ"
            assert f"{outcome} {verdict} by {factor}, " in report.paragraph
    if cases := table(report, "The Most Influential"):
        rest = used.drop([int(row.cells[0]) for row in cases.rows])
        assert_changes(sentence_from("Without the", report.paragraph), before, design.pvalues(rest))
    if "With robust" in report.paragraph:
        design.method = design.method | {"robust": True}
        assert_changes(sentence_from("With robust", report.paragraph), before, design.pvalues(used))
