"""Advice is written with Python's keywords. This spells it for the command line."""

import ast
import re

READING_OPTIONS = ("sheet", "header_row", "decimal", "encoding", "missing", "numeric", "text")
_OPTIONS = (*READING_OPTIONS, "logistic", "robust", "cluster", "weights", "event", "overwrite")


def as_options(message: str) -> str:
    """`missing=['n/a']` becomes `--missing "n/a"`, and `robust=True` becomes `--robust`."""
    return re.sub(rf"`({'|'.join(_OPTIONS)})=([^`]+)`", _option, message)


def _option(found: re.Match[str]) -> str:
    option = "--" + found[1].replace("_", "-")
    try:
        value = ast.literal_eval(found[2])
    except (ValueError, SyntaxError):
        return found[0]
    if value is True:
        return f"`{option}`"
    values = value if isinstance(value, list) else [value]
    return "`" + " ".join(f"{option} {_quoted(str(each))}" for each in values) + "`"


def _quoted(value: str) -> str:
    # Double quotes are the only ones that Windows' prompt knows, but other shells read `$` in them.
    if re.search(r'[$"!\\]', value):
        return "'" + value.replace("'", "'\\''") + "'"
    return f'"{value}"'
