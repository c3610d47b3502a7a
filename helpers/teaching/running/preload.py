"""What the template process does once, so that no kernel has to do it again."""

import io
import warnings
from functools import cache
from importlib import import_module

# Not matplotlib_inline: imported before there is a shell, it silently drops every figure.
MODULES = """
    numpy pandas scipy.stats scipy.spatial statsmodels.api statsmodels.formula.api
    matplotlib.pyplot seaborn ipykernel.kernelapp ipykernel.debugger ipykernel.ipkernel
    IPython.core.completerlib IPython.core.pylabtools IPython.extensions.storemagic
    helpers.notebook.student helpers.formulas helpers.plots helpers.apa helpers.datasets
    helpers.teaching.running.guest
"""


def libraries() -> None:
    for module in MODULES.split():
        import_module(module)


def everything() -> None:
    libraries()
    with warnings.catch_warnings(action="ignore"):
        _rehearse()


@cache
def dataset(name: str) -> None:
    from helpers import datasets

    datasets.load(name)


def _rehearse() -> None:
    """Fit, tabulate and draw once, for the imports and caches that only use sets off."""
    import pandas as pd
    import seaborn as sns
    import statsmodels.formula.api as smf
    from matplotlib.figure import Figure
    from statsmodels.stats.anova import anova_lm

    data = pd.DataFrame({"x": range(24), "y": [n * n % 7 for n in range(24)], "g": [*"ab"] * 12})
    fit = smf.ols("y ~ x + g", data).fit()
    fit.summary().as_html()
    table = anova_lm(fit)
    table.to_html()
    table.to_string()
    figure = Figure(layout="tight")
    sns.scatterplot(data, x="x", y="y", hue="g", ax=figure.subplots())
    figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")
