"""`regcourse analyze`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from helpers.cli import data_options as data
from helpers.cli.data_options import option
from helpers.cli.terminal import CourseOption
from helpers.errors import UserError


def _flag(name: str, explanation: str) -> Any:
    return typer.Option(name, help=explanation)


def command(
    file: data.File,
    formula: data.Formula,
    reduced: Annotated[str | None, option("FORMULA", "A smaller model to compare with.")] = None,
    out: Annotated[
        Path | None, option("FILE", "Write to a .html, .docx, .json or .txt file.")
    ] = None,
    as_json: Annotated[bool, _flag("--json", "Print the numbers as JSON.")] = False,
    overwrite: Annotated[bool, _flag("--overwrite", "Replace a file that was edited.")] = False,
    logistic: Annotated[bool, _flag("--logistic", "For an outcome with two values.")] = False,
    event: data.Event = None,
    robust: Annotated[bool, _flag("--robust", "Use HC3 standard errors.")] = False,
    cluster: Annotated[str | None, option("COLUMN", "Allow for clusters of cases.")] = None,
    weights: Annotated[str | None, option("COLUMN", "Weight the cases.")] = None,
    sheet: data.Sheet = None,
    header_row: data.HeaderRow = None,
    decimal: data.Decimal = None,
    encoding: data.Encoding = None,
    missing: data.Missing = None,
    numeric: data.Numeric = None,
    text: data.Text = None,
    course: CourseOption = Path(),
) -> None:
    """Fit a regression to your own data, check it and draft the write-up.

    Example: regcourse analyze data/profs.sav "salary ~ time + pubs + cits" --out report.docx
    """
    from helpers.analysis.advice import as_options
    from helpers.analysis.report import ENDINGS, analyze
    from helpers.apa import Text
    from helpers.apa.saving import destination

    try:
        if out:
            out = destination(course / out, ENDINGS, overwrite=overwrite, keep=course / file)
        report = analyze(
            course / file,
            formula,
            reduced=reduced,
            logistic=logistic,
            event=event,
            robust=robust,
            cluster=cluster,
            weights=weights,
            sheet=sheet,
            header_row=header_row,
            decimal=decimal,
            encoding=encoding,
            missing=missing,
            numeric=numeric,
            text=text,
        ).on_command_line()
        if out:
            typer.echo(f"Wrote {report.save(out, overwrite=overwrite)}", err=as_json)
    except UserError as error:
        raise UserError(as_options(str(error))) from None
    if as_json:
        sys.stdout.writelines(report.json_pieces())
    # A redirected stream on Windows cannot hold β or a minus sign unless it is given bytes.
    if as_json or out:
        for note in report.notes:
            typer.echo(f"Note: {Text(note)}".encode(), err=as_json)
    else:
        typer.echo(str(report).encode())
