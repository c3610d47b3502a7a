"""Numbers, sentences and tables in APA style (7th edition)."""

from helpers.apa.grid import Row
from helpers.apa.numbers import bounded, decimals_for, number, p_value, stars
from helpers.apa.sentences import (
    chi_square,
    correlation,
    f_test,
    interval,
    model_fit,
    p,
    r2_change,
    slope,
    t_test,
)
from helpers.apa.styled import Text, listed, text
from helpers.apa.table import Table
from helpers.apa.tables import anova_table, correlation_table, hierarchical_table, regression_table

__all__ = [
    "Row",
    "Table",
    "Text",
    "anova_table",
    "bounded",
    "chi_square",
    "correlation",
    "correlation_table",
    "decimals_for",
    "f_test",
    "hierarchical_table",
    "interval",
    "listed",
    "model_fit",
    "number",
    "p",
    "p_value",
    "r2_change",
    "regression_table",
    "slope",
    "stars",
    "t_test",
    "text",
]
