"""What the code of a notebook's cell sets and uses."""

import ast
import re
import warnings
from functools import lru_cache
from tokenize import TokenError

CHECK_CALL = re.compile(r"""^\s*check\(\s*["'](\w+)["']""", re.MULTILINE)
# These magics run the code after them as usual, so that code is read as if they were not there.
RUNS_ITS_CODE = re.compile(r"^([ \t]*)(?:%time +|%%(?:time|capture)\b.*)", re.MULTILINE)
PLAIN_ASSIGNMENT = re.compile(r"^(?:def +)?(\w+) *(?:=(?!=)|\(.*:)", re.MULTILINE)
MAX_CODE_TO_PARSE = 100_000


def lines(source: str) -> list[str]:
    """The lines that say something, without the spaces that editors add or remove."""
    return [line.rstrip() for line in source.splitlines() if line.strip()]


def parse(code: str) -> ast.Module | None:
    """The code as IPython takes it, which allows magics and an indented cell."""
    code = RUNS_ITS_CODE.sub(r"\1", code[:MAX_CODE_TO_PARSE])
    try:
        with warnings.catch_warnings(action="ignore"):
            try:
                return ast.parse(code)
            except SyntaxError:
                return ast.parse(_without_magics(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError, RuntimeError, TokenError):
        return None


def _without_magics(code: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    # IPython drops the blank lines at the top. They are put back to keep the line numbers.
    blank_lines = code[: len(code) - len(code.lstrip())].count("\n")
    return "\n" * blank_lines + TransformerManager().transform_cell(code)


@lru_cache(maxsize=512)
def names_set(code: str) -> frozenset[str]:
    """The notebook's variables that the code gives a value, or was meant to if it cannot run."""
    tree = parse(code)
    if tree is None:
        return frozenset(PLAIN_ASSIGNMENT.findall(code[:MAX_CODE_TO_PARSE]))
    found, nodes = set(), list[ast.AST](tree.body)
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found.add(node.name)
            continue
        if isinstance(node, ast.alias):
            found.add(node.asname or node.name.split(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.add(node.id)
        nodes += ast.iter_child_nodes(node)
    return frozenset(found)


def names_used(code: str) -> set[str]:
    tree = parse(code) or ast.Module([], [])
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
