"""A cell's code as statements, each with what it reads and writes. No code is run."""

import ast
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from helpers import cell_code

WORD = re.compile(r"\w+")
# A formula takes variables inside brackets, as in "y ~ I(x - m)", and a query after "@".
VARIABLES_IN_TEXT = re.compile(r"\([^)]*|@\w+")
CHANGING_METHODS = frozenset(
    {"add", "append", "clear", "discard", "extend", "fill", "insert", "pop", "remove", "reverse"}
    | {"setdefault", "sort", "update", "seed", "shuffle"}
)
ONLY_SHOW = frozenset(
    {"print", "display", "check", "hint", "progress", "help", "len", "type", "round", "list"}
    | {"float", "int", "str", "abs", "min", "max", "sum", "sorted", "dir", "anova_lm", "my_data"}
)
# Fields that say nothing about the result, or that only some versions of Python have.
SKIPPED_FIELDS = frozenset({"ctx", "type_comment", "type_params", "kind"})
SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(eq=False)
class Statement:
    """One statement at the top level of a cell."""

    text: str = ""  # the same for any layout, comments, quotes and version of Python
    last_line: int = 0
    reads: set[str] = field(default_factory=set)
    reads_when_called: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)  # in its texts and attributes: maybe columns
    sets: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)  # as in `chosen.append(x)`
    columns: set[tuple[str, str]] = field(default_factory=set)  # as in `data["x"] = ...`
    conditional: bool = False
    is_call: bool = False  # it holds a call whose result is not kept, which may draw on a plot
    checks: set[str] = field(default_factory=set)
    literal: Any = None  # the value in `x = 1.5` or `x = "text"`
    copies: str | None = None  # the `ax` of `picture = ax`
    unfinished: bool = False  # it still holds `...`


@lru_cache(maxsize=4096)
def statements_in(code: str) -> tuple[Statement, ...]:
    tree = cell_code.parse(code)
    try:
        if tree is not None:
            return tuple(found for node in tree.body for found in _statements(node))
    except RecursionError:
        pass
    return (Statement("\n".join(cell_code.lines(code)), sets=set(cell_code.names_set(code))),)


def _statements(node: ast.stmt) -> list[Statement]:
    last_line = node.end_lineno or node.lineno
    if isinstance(node, ast.Import | ast.ImportFrom):
        module = getattr(node, "module", "")
        return [
            Statement(f"import {module} {a.name}", last_line, sets={_imported_as(a)})
            for a in node.names
        ]
    reader = _Reader()
    reader.read(node)
    found = reader.statement
    found.text, found.last_line = " ".join(reader.tokens), last_line
    found.words -= reader.own_columns
    found.conditional = isinstance(node, ast.If | ast.For | ast.While | ast.Try | ast.Match)
    if isinstance(node, ast.Assign):
        value = node.value
        found.literal = value.value if isinstance(value, ast.Constant) else None
        found.copies = value.id if isinstance(value, ast.Name) else None
        if added := _assigned_columns(node):
            found.sets, found.columns = set(), added
    return [found]


def _imported_as(alias: ast.alias) -> str:
    return alias.asname or alias.name.split(".")[0]


def _assigned_columns(node: ast.Assign) -> set[tuple[str, str]]:
    """`data = data.assign(x=...)` means the same as `data["x"] = ...`."""
    match node:
        case ast.Assign(
            [ast.Name(target)], ast.Call(ast.Attribute(ast.Name(frame), "assign"), [], keywords)
        ) if target == frame and all(keyword.arg for keyword in keywords):
            return {(frame, str(keyword.arg)) for keyword in keywords}
    return set()


def _variable_in(node: ast.AST) -> str:
    """The `data` of `data.loc[0, "x"]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


class _Reader:
    """Walks a statement in the order that Python runs it, so that its own names are not reads."""

    def __init__(self) -> None:
        self.statement = Statement()
        self.tokens: list[str] = []
        self.own_columns: set[str] = set()  # made on the way, as by `data.assign(x=...)`
        self._own: set[str] = set()
        self._reads = self.statement.reads
        self._in_scope = False

    def read(self, node: Any) -> None:
        kind = type(node)
        if kind is ast.Name:
            self._name(node.id, stored=type(node.ctx) is not ast.Load)
        elif kind is ast.Constant:
            self._constant(node.value)
        elif kind is list:
            for item in node:
                self.read(item)
        elif not isinstance(node, ast.AST):
            self.tokens.append(str(node))
        elif kind in SCOPES:
            self._scope(node)
        elif isinstance(node, ast.Subscript | ast.Attribute) and type(node.ctx) is not ast.Load:
            self._store_into(node)
        else:
            self._note(node, kind)
            self._fields(node)

    def _fields(self, node: Any) -> None:
        tokens = self.tokens
        tokens.append(type(node).__name__)
        for name in _fields_in_running_order(node.__class__):
            if value := getattr(node, name):
                tokens.append(name)
                self.read(value)
        tokens.append(")")

    def _name(self, name: str, *, stored: bool) -> None:
        self.tokens.append(name)
        if stored:
            self._own.add(name)
            if not self._in_scope:
                self.statement.sets.add(name)
        elif name not in self._own:
            self._reads.add(name)

    def _constant(self, value: Any) -> None:
        if value == "":  # versions of Python put empty texts in different places of an f-string
            return
        self.tokens.append(ascii(value))
        self.statement.unfinished |= value is ...
        if isinstance(value, str):
            self.statement.words.update(WORD.findall(value), [value])
            if "~" in value or "@" in value:
                named = WORD.findall(" ".join(VARIABLES_IN_TEXT.findall(value)))
                self._reads.update(set(named) - self._own)

    def _scope(self, node: ast.AST) -> None:
        if isinstance(node, ast.FunctionDef):
            self._name(node.name, stored=True)
        outer = self._own, self._reads, self._in_scope
        self._own, self._in_scope = set(self._own), True
        if isinstance(node, ast.FunctionDef):
            self._reads = self.statement.reads_when_called
        self._fields(node)
        self._own, self._reads, self._in_scope = outer

    def _store_into(self, node: ast.Subscript | ast.Attribute) -> None:
        match node:
            case ast.Subscript(ast.Name(frame), ast.Constant(str(column))) if not self._in_scope:
                self.statement.columns.add((frame, column))
                self.tokens += [frame, ascii(column)]
            case _:
                self._change(node)
                self._fields(node)

    def _change(self, node: ast.AST) -> None:
        if not self._in_scope:
            self.statement.changes.add(_variable_in(node))

    def _note(self, node: Any, kind: type) -> None:
        if kind is ast.Attribute:
            self.statement.words.add(node.attr)
        elif kind is ast.arg:
            self._own.add(node.arg)
        elif kind is ast.alias or kind is ast.ClassDef:
            self._name(_imported_as(node) if kind is ast.alias else node.name, stored=True)
        elif kind is ast.AugAssign:
            self._reads.update({_variable_in(node.target)} - self._own)
            self.read(getattr(node.target, "slice", []))
        elif kind is ast.Call:
            self._note_call(node)
        elif kind is ast.Expr and isinstance(node.value, ast.Call):
            self._note_unused_result(node.value)

    def _note_unused_result(self, call: ast.Call) -> None:
        if _variable_in(call.func) not in ONLY_SHOW and not self._in_scope:
            self.statement.is_call = True
            if isinstance(call.func, ast.Name):  # the student's own function may change them
                self.statement.changes.update(map(_variable_in, call.args))

    def _note_call(self, call: ast.Call) -> None:
        match call:
            case ast.Call(
                ast.Name("check") | ast.Attribute(_, "check"), [ast.Constant(str(name)), *_]
            ):
                self.statement.checks.add(name)
            case ast.Call(ast.Attribute(_, "assign"), _, keywords):
                used = " ".join(ast.dump(keyword.value) for keyword in keywords)
                self.own_columns |= {k.arg for k in keywords if k.arg and repr(k.arg) not in used}
            case ast.Call(ast.Attribute(owner, method), _, keywords):
                in_place = any(keyword.arg == "inplace" for keyword in keywords)
                # `np.append` gives a new value, and changes nothing.
                if in_place or (method in CHANGING_METHODS and _variable_in(owner) != "np"):
                    self._change(owner)


@lru_cache
def _fields_in_running_order(kind: Any) -> tuple[str, ...]:
    fields = [name for name in kind._fields if name not in SKIPPED_FIELDS]
    first: tuple[str, ...] = ("args", "generators", "iter") if kind is not ast.Call else ()
    if kind in (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.NamedExpr):
        first = ("value",)
    return tuple(sorted(fields, key=lambda name: name not in first))
