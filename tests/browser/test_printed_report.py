"""The report of `analyze` as a browser prints it."""

import numpy as np
import pandas as pd

from helpers import analyze, apa
from tests.analysis.reports import table


def test_a_wide_report_fits_the_paper_with_every_cell(page, tmp_path):
    rng = np.random.default_rng(0)
    values = (rng.normal(size=(120, 21)) + rng.normal(size=(120, 1))) * np.logspace(-4, 6, 21)
    data = pd.DataFrame(values).add_prefix("a_long_name_for_the_scale_number_")
    report = analyze(data, f"{data.columns[-1]} ~ .")
    for section in report.sections:  # figures shrink to the page, and are slow to draw
        section.blocks[:] = [b for b in section.blocks if isinstance(b, apa.Table | str)]
    a4_within_margins = {"width": int(170 / 25.4 * 96), "height": 900}  # Letter is wider
    page.set_viewport_size(a4_within_margins)
    page.emulate_media(media="print")
    page.goto(report.save(tmp_path / "r.html").as_uri())
    edges = page.eval_on_selector_all(
        "td, th", "all => all.map(c => c.getBoundingClientRect().right)"
    )
    printed = {cell.strip("\u2007\u2008") for cell in page.locator("td").all_text_contents()}
    assert max(edges) <= a4_within_margins["width"] + 1
    assert {cell for row in table(report, "Correlations").rows for cell in row.cells[1:]} <= printed
