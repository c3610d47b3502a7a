"""What the expressions of a formula say, and the slips that patsy lets through in silence."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from patsy import ModelDesc, PatsyError
from patsy.parse_formula import parse_formula

from helpers.errors import UserError

CODINGS = ("Treatment", "Sum", "Helmert", "Diff", "Poly")
_NUMPY = ("np", "numpy", "np_", "numpy_")
_SYNONYMS = {"factor": "C", "centre": "center", "scale": "standardize", "ln": "log"}
_STRAIGHT = {"I", "Q", "center", "standardize", "mean", "median", "std", "min", "max"}


@lru_cache(maxsize=1024)
def parse(formula: str) -> ModelDesc:
    """The formula's terms, in the order written."""
    return _read(ModelDesc.from_formula, formula)


def _read(reader: Callable[[str], Any], formula: str) -> Any:
    try:
        return reader(formula)
    except PatsyError as error:
        raise UserError(f"The formula `{formula}` cannot be read: {error.message}.") from None


def pieces(formula: str) -> list[str]:
    """The Python expressions in a formula, such as `y`, `C(g)` and `I(x ** 2)`."""
    parsed = parse(formula)
    terms = [*parsed.lhs_termlist, *parsed.rhs_termlist]
    return list(dict.fromkeys(factor.code for term in terms for factor in term.factors))


@dataclass(frozen=True)
class Expression:
    """One of the things that a term multiplies, such as `x`, `C(g)` or `I(x ** 2)`."""

    code: str
    tree: ast.expr = field(compare=False, repr=False)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The names that it uses as values."""
        return tuple(dict.fromkeys(_values(self.tree)))

    @cached_property
    def names(self) -> set[str]:
        """Every name that Python looks up for it, those of functions too."""
        return {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)}

    @cached_property
    def functions(self) -> set[str]:
        """The functions that it calls, each under one name: `np.log` and `ln` are `log`."""
        return {name for node in ast.walk(self.tree) if (name := function_of(node))}

    @cached_property
    def powers(self) -> dict[str, int]:
        """The power of each base: `I(x**2 * z)` is {"x": 2, "z": 1}."""
        return _powers(self.tree)

    @property
    def column(self) -> str | None:
        """The column, if this is a column as it stands."""
        return column_of(self.tree)

    @property
    def makes_groups(self) -> bool:
        return function_of(self.tree) == "C"

    @property
    def grouped_column(self) -> str | None:
        """`g`, if this is `C(g)`."""
        inner = _argument(self.tree, "C")
        return column_of(inner) if inner else None

    @property
    def chosen_level(self) -> Any:
        """The 2 of `C(g, Treatment(2))` or of `C(g, Sum(omit=2))`; else None."""
        node = chosen_level(self.tree)
        return node.value if node else None

    @cached_property
    def compares(self) -> bool:
        """Whether it holds a test, such as `x > 2`."""
        has_sign = any(isinstance(node, ast.Compare) for node in ast.walk(self.tree))
        return has_sign or bool(self.functions & {"isin", "between"})

    @cached_property
    def bends(self) -> bool:
        """Whether it is a curve in its variables, as a power, a logarithm or a reciprocal is."""
        if self.makes_groups or self.compares:
            return False
        signs = [node for node in ast.walk(self.tree) if isinstance(node, ast.BinOp)]
        return bool(self.functions - _STRAIGHT) or any(
            isinstance(node.op, ast.Pow) or (isinstance(node.op, ast.Div) and _varies(node.right))
            for node in signs
        )

    @property
    def is_product(self) -> bool:
        """Whether it is only powers and products of columns, centred or not."""
        bases = (expression(base).tree for base in self.powers)
        return all(
            column_of(_argument(base, "center") or _argument(base, "standardize") or base)
            for base in bases
        )


@lru_cache(maxsize=4096)
def expression(code: str) -> Expression:
    try:
        return Expression(code, ast.parse(code, mode="eval").body)
    except (SyntaxError, ValueError):
        raise UserError(
            f"`{code}` in the formula cannot be read. Join predictors with `+`, and write a "
            "name that has spaces or signs in it as `Q('my name')`."
        ) from None


def literal(code: str) -> Any:
    return ast.literal_eval(expression(code).tree)


def variables_of(expressions: Iterable[Expression]) -> list[str]:
    return list(dict.fromkeys(name for each in expressions for name in each.variables))


def function_of(node: ast.AST) -> str | None:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            name = name.removesuffix("_")
            return _SYNONYMS.get(name, name)
    return None


def column_of(node: ast.AST) -> str | None:
    if isinstance(quoted := _argument(node, "Q"), ast.Constant):
        return str(quoted.value)
    return node.id if isinstance(node, ast.Name) else None


def chosen_level(node: ast.AST) -> ast.Constant | None:
    for call in ast.walk(node):
        if isinstance(call, ast.Call) and function_of(call) in ("Treatment", "Sum"):
            given = [*call.args, *(keyword.value for keyword in call.keywords)]
            return given[0] if given and isinstance(given[0], ast.Constant) else None
    return None


def _argument(node: ast.AST, function: str) -> ast.expr | None:
    """The first argument, if the node is a call of this function."""
    if isinstance(node, ast.Call) and function_of(node) == function and node.args:
        return node.args[0]
    return None


def _values(node: ast.AST) -> Iterator[str]:
    if (name := column_of(node)) is not None:
        yield name
        return
    match node:
        case ast.Attribute(ast.Name(module)) if module in _NUMPY:
            children: list[Any] = []
        case ast.Call(_, [groups, *_]) if function_of(node) == "C":
            children = [groups]  # the other arguments choose the coding
        case ast.Call(ast.Name(), arguments, keywords):
            children = [*arguments, *keywords]
        case _:
            children = list(ast.iter_child_nodes(node))
    for child in children:
        yield from _values(child)


def _varies(node: ast.expr) -> bool:
    """Whether a divisor differs between cases, as `x` does and `x.std()` does not."""
    return any(_values(node)) and function_of(node) not in ("std", "mean", "max")


def _powers(node: ast.expr) -> dict[str, int]:
    if inner := _argument(node, "I"):
        return _powers(inner)
    match node:
        case ast.BinOp(base, ast.Pow(), ast.Constant(int(power))) if power > 0:
            return {name: count * power for name, count in _powers(base).items()}
        case ast.BinOp(left, ast.Mult(), right):
            first, second = _powers(left), _powers(right)
            return {name: first.get(name, 0) + second.get(name, 0) for name in first | second}
    return {ast.unparse(node): 1}


def _operations(formula: str) -> Iterator[tuple[str, str, str, bool]]:
    """Each `left sign right` that multiplies terms, and whether the left is a sum of several."""
    nodes = [_read(parse_formula, formula)]
    while nodes:
        node = nodes.pop()
        nodes.extend(node.args)
        if node.type in ("**", ":", "*"):
            left, right = (formula[part.origin.start : part.origin.end] for part in node.args)
            kind = node.args[0].type
            left = left if kind == "PYTHON_EXPR" or left[0] == "(" else f"({left})"
            yield left, node.type, right, kind == "+" and len(pieces(f"~ {left}")) > 1


@lru_cache(maxsize=1024)
def slips(formula: str, power_sign: str = "**") -> tuple[str, ...]:
    """A sentence for each part of the formula that does not mean what it seems to."""
    found = []
    for left, sign, right, is_sum in _operations(formula):
        if not is_sum and (sign == "**" or left == right):
            typed, power = (power_sign, right) if sign == "**" else (sign, "2")
            found.append(
                f"Outside `I()`, `{left}{typed}{right}` is not a power: it is plain `{left}`. "
                f"For a curve, write `{left} + I({left}**{power})`."
            )
    return tuple(found) or tuple(
        f"`^` in `{code}` is not a power in Python. Write powers as `I(x**2)`."
        for code in pieces(formula)
        if any(isinstance(node, ast.BitXor) for node in ast.walk(expression(code).tree))
    )


def crossings(formula: str) -> list[str]:
    """A sentence for each power of a sum, which crosses its terms and squares nothing."""
    return [
        f"In a formula, {left}**{right} adds products of the terms, not squares."
        for left, sign, right, is_sum in _operations(formula)
        if is_sum and sign == "**"
    ]
