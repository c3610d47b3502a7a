"""The `regcourse` command. Each module of `commands` holds one subcommand and no logic."""

import gc
import io
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from helpers.bundled import VERSION
from helpers.cli import commands
from helpers.cli.failures import in_words
from helpers.errors import UserError

# At Python's 700, a command spends a tenth of its time looking for garbage among the libraries.
GC_THRESHOLD = 50_000

app = typer.Typer(
    help="Learn and teach multiple regression with notebooks that grade themselves.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _module in pkgutil.iter_modules(commands.__path__):
    app.command(_module.name)(import_module(f"{commands.__name__}.{_module.name}").command)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"regcourse {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    pass


def main() -> None:
    # Redirected on Windows, these streams have an old code page that lacks most letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(GC_THRESHOLD)
    try:
        app()
    except UserError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(in_words(error))
