"""A table as plain text, HTML and LaTeX."""

import textwrap

from helpers.apa import paper
from helpers.apa.grid import Grid
from helpers.apa.styled import DIGIT_SPACE, STOP_SPACE, Text
from helpers.messages import NO_MATH

_GAP = "  "
_WIDEST_STUB = 30
_PLAIN_SPACES = str.maketrans({DIGIT_SPACE: " ", STOP_SPACE: " "})
_RULE = "1px solid currentColor"
# Styles are inline because JupyterLab removes style sheets from a notebook that it does not trust.
_CELL = "padding:.22em .6em;font-weight:normal;background:none;max-width:none;vertical-align:top;"
# For a whole page. Paper has no scroll bar, so each table is set in the size that fits.
PRINT_STYLE = """
@page { margin: 2cm; }
@media print {
  .apa-table { overflow: visible !important; break-inside: var(--breaks); }
  .apa-table table { font-size: var(--size) !important; line-height: 1.2; width: var(--width); }
  .apa-table td, .apa-table th:not([scope=row]) { padding-inline: 3pt !important; }
  .apa-table th { overflow-wrap: anywhere; }
  .apa-table tr { break-inside: avoid; }
  .apa-table > p:first-child { break-after: avoid; break-inside: avoid; }
  .apa-table table + p { break-before: avoid; }
}
"""


def plain(table: Grid) -> str:
    header = [Text(name) for name in table.columns]
    body: list[list[str]] = []
    for row, (stub, *cells) in zip(table.rows, table.aligned(), strict=True):
        indent = _GAP * row.indent
        first, *rest = textwrap.wrap(
            stub, _WIDEST_STUB, initial_indent=indent, subsequent_indent=f"{indent} "
        ) or [""]
        body += [[first, *cells], *([line] + [""] * len(cells) for line in rest)]
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    rule = "-" * (sum(widths) + len(_GAP) * (len(widths) - 1))

    def line(cells: list[str] | list[Text]) -> str:
        # Unlike `str.center`, a format puts the odd space on the same side in every row.
        centred = [f"{cell:^{width}}" for cell, width in zip(cells[1:], widths[1:], strict=True)]
        return _GAP.join([cells[0].ljust(widths[0]), *centred]).translate(_PLAIN_SPACES).rstrip()

    spanned, start = [], 0
    for name, count in table.spans():
        width = sum(widths[start : start + count]) + len(_GAP) * (count - 1)
        spanned.append(f"{name:^{width}}")
        start += count
    lines = [
        f"Table {Text(str(table.number))}" if table.number else "",
        Text(table.title),
        rule,
        _GAP.join(spanned).rstrip(),
        line(header),
        rule,
        *map(line, body),
        rule,
        textwrap.fill(table.full_note(), max(len(rule), 60)),
    ]
    return "\n".join(filter(None, lines))


def html(table: Grid) -> str:
    def row(cells: list[str]) -> str:
        return f'<tr style="background:none">{"".join(cells)}</tr>'

    def cell(tag: str, words: str, style: str, attributes: str = "") -> str:
        return f'<{tag} {attributes}style="{_CELL}{style}">{Text(words).html()}</{tag}>'

    centred = "text-align:center;white-space:nowrap;"
    ruled = f"border-bottom:{_RULE};"
    spanners = [
        cell("th", name, centred + (ruled if name else ""), f'colspan="{count}" ')
        for name, count in table.spans()
    ]
    headings = [
        cell("th", name, ruled + (centred if place else "text-align:left;"), 'scope="col" ')
        for place, name in enumerate(table.columns)
    ]
    body = [
        row(
            [cell("th", stub, f"text-align:left;padding-left:{0.6 + indent}em;", 'scope="row" ')]
            + [cell("td", words, centred) for words in cells]
        )
        for (_, indent), (stub, *cells) in zip(table.rows, table.aligned(), strict=True)
    ]
    number = f"<b>Table {Text(str(table.number)).html()}</b><br>" if table.number else ""
    note = table.full_note().html()
    breaks = "avoid" if len(body) <= paper.LONGEST_UNBROKEN_TABLE else "auto"
    width = min(100, 16 * len(table.columns))
    on_paper = f"--size:{paper.fit_to_page(table)[0]}pt;--breaks:{breaks};--width:{width}%"
    return (
        f'<div class="apa-table {NO_MATH}" style="overflow-x:auto;margin:1em 0;{on_paper}">'
        f'<p style="margin:0 0 .4em">{number}<i>{Text(table.title).html()}</i></p>'
        f'<table style="border-collapse:collapse;border-top:{_RULE};{ruled}margin:0;'
        'table-layout:auto;font-size:inherit;font-variant-numeric:tabular-nums">'
        f"<thead>{row(spanners) if spanners else ''}{row(headings)}</thead>"
        f"<tbody>{''.join(body)}</tbody></table>"
        + (f'<p style="margin:.4em 0 0;font-size:.9em">{note}</p>' if note else "")
        + "</div>"
    )


def page(table: Grid) -> str:
    """A whole HTML file that holds one table."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f"<title>{Text(str(table.title)).html()}</title><style>{PRINT_STYLE}</style></head>\n"
        "<body style=\"font-family:'Times New Roman',serif;max-width:50em;margin:2em auto\">"
        f"{''.join(map(html, paper.parts(table)))}</body></html>"
    )


def latex(table: Grid) -> str:
    def line(cells: list[str]) -> str:
        return " & ".join(cells) + r" \\"

    spanners, rules, start = [], [], 1
    for name, count in table.spans():
        spanners.append(rf"\multicolumn{{{count}}}{{c}}{{{name.latex()}}}")
        if name:
            rules.append(rf"\cmidrule(lr){{{start}-{start + count - 1}}}")
        start += count
    body = [
        line([r"\quad " * indent + stub.latex(), *(cell.latex() for cell in cells)])
        for (_, indent), (stub, *cells) in zip(table.rows, table.aligned(), strict=True)
    ]
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}[htbp]",
        rf"\caption{{{Text(table.title).latex()}}}",
        rf"\begin{{tabular}}{{l{'c' * (len(table.columns) - 1)}}}",
        r"\toprule",
        line(spanners) if spanners else "",
        " ".join(rules),
        line([Text(name).latex() for name in table.columns]),
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        rf"\par\smallskip{{\small {table.full_note().latex()}}}" if table.note else "",
        r"\end{table}",
    ]
    return "\n".join(filter(None, lines))
