"""Part B of the later units: what a notebook prints is safe to use, and near misses are named."""

from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from helpers.checking import capture, judge
from helpers.teaching.course import Course
from helpers.teaching.unit import Unit
from tests.support import ROOT

SIDES = pd.Series({"low": -1, "mean": 0, "high": 1})

pytestmark = pytest.mark.parametrize("student", ["printed-1", "printed-2"])


@cache
def asked(unit, name, student):
    unit = Unit(Course(ROOT), unit)
    key = unit.key(name, student)
    return unit.data(name, student), lambda value: judge(capture(value, key.form), key)


def test_an_interaction_may_use_the_printed_means_and_sd(student):
    places, on_model = asked("14-interactions", "centred", student)
    shown = places.describe().round(2)
    own = smf.ols("price ~ stratio * rooms", places - shown.loc["mean"] * [0, 1, 1]).fit()
    assert on_model(own).outcome == "correct"

    exact = smf.ols("price ~ center(stratio) * center(rooms)", places).fit()
    for fit in (own, exact):
        slopes = fit.params.iloc[1] + fit.params.iloc[3] * SIDES * shown.loc["std", "rooms"]
        assert asked("14-interactions", "slopes", student)[1](slopes).outcome == "correct"


@pytest.mark.parametrize("decimals", [6, 4])  # as `params` and `summary()` print them
@pytest.mark.parametrize("centred", [False, True])
def test_a_peak_may_use_the_printed_coefficients(student, decimals, centred):
    workers, verdict_on = asked("13-curvilinear", "peak", student)
    centre = workers.exper.mean() * centred
    fit = smf.ols("lwage ~ educ + x + I(x**2)", workers.assign(x=workers.exper - centre)).fit()
    b1, b2 = fit.params.iloc[2:].round(decimals)
    assert verdict_on(centre - b1 / (2 * b2)).outcome == "correct"


def test_a_curve_may_be_drawn_as_fitted_points_over_jittered_ones(student):
    workers, verdict_on = asked("13-curvilinear", "picture", student)
    plt.switch_backend("agg")
    _, ax = plt.subplots()
    ax.scatter(workers.exper + np.random.default_rng(0).uniform(-0.2, 0.2, 250), workers.lwage)
    ax.scatter(workers.exper, smf.ols("lwage ~ exper + I(exper**2)", workers).fit().fittedvalues)
    ax.set(xlabel="Experience", ylabel="Log wage")
    assert verdict_on(ax).outcome == "correct"
    plt.close("all")


def test_prices_may_be_drawn_in_thousands(student):
    places, verdict_on = asked("14-interactions", "picture", student)
    fit, z = smf.ols("I(price / 1000) ~ stratio * rooms", places).fit(), places.rooms
    plt.switch_backend("agg")
    _, ax = plt.subplots()
    ax.scatter(places.stratio, places.price / 1000)
    for side in (-1, 1):
        ax.plot(places.stratio, fit.predict(places.assign(rooms=z.mean() + side * z.std())))
    ax.set(xlabel="Students per teacher", ylabel="Price ($1,000)")
    assert verdict_on(ax).outcome == "correct"
    plt.close("all")


def rated(workers):
    return workers.assign(
        r=pd.cut(workers.looks, [0, 2, 3, 5], labels=["below", "average", "above"])
    )


def test_a_robust_f_is_named_and_keeps_half(student):
    workers, verdict_on = asked("16-ancova", "f_rating", student)
    fit = smf.ols("lwage ~ r + exper + educ", rated(workers)).fit(cov_type="HC3")
    verdict = verdict_on(fit.f_test("r[T.average] = 0, r[T.above] = 0").fvalue)
    assert (verdict.mistake, verdict.credit) == ("robust_errors", 0.5)


def test_means_adjusted_by_slopes_that_ignore_the_groups_are_named(student):
    workers, verdict_on = asked("16-ancova", "adjusted_lwage", student)
    left = smf.ols("lwage ~ exper + educ", workers).fit().resid
    means = left.groupby(rated(workers).r).mean() + workers.lwage.mean()
    fit = smf.ols("lwage ~ r + exper + educ", rated(workers)).fit()
    true = fit.predict(pd.DataFrame({"r": means.index, **workers[["exper", "educ"]].mean()}))
    # On about one sample in five, the two methods agree to the 3 decimals that are asked for.
    agree = np.allclose(means, true, rtol=0, atol=0.001)
    verdict = verdict_on(means)
    assert verdict.mistake == "slopes_ignore_groups" or (agree and verdict.outcome == "correct")
