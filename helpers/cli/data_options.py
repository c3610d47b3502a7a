"""The arguments and options of the commands that read a user's data file."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(metavar: str, explanation: str) -> Any:
    return typer.Option(metavar=metavar, help=explanation)


File = Annotated[Path, typer.Argument(metavar="FILE", help="An SPSS, Stata, Excel or CSV file.")]
Formula = Annotated[str, typer.Argument(metavar="FORMULA", help='In quotes: "y ~ x + group".')]
Event = Annotated[str | None, option("VALUE", "The value whose odds are modelled.")]
Sheet = Annotated[str | None, option("NAME", "The sheet of a workbook.")]
HeaderRow = Annotated[int | None, option("N", "The row of the column names, from 1.")]
Decimal = Annotated[str | None, option("MARK", "The decimal mark: . or ,")]
Encoding = Annotated[str | None, option("NAME", "The text encoding, such as cp1251.")]
Missing = Annotated[
    list[str] | None, option("VALUE", "A code for no value: -99, or age=99. Repeatable.")
]
Numeric = Annotated[list[str] | None, option("COLUMN", "Read as numbers. Repeatable.")]
Text = Annotated[list[str] | None, option("COLUMN", "Read as groups. Repeatable.")]
