"""An expression in words for a reader, and in R's spelling for a program."""

import ast
from collections import Counter
from collections.abc import Mapping

import pandas as pd

from helpers.formulas.syntax import Expression, column_of, function_of

# A longer label is a whole question of a survey, which cannot stand in a heading or a sentence.
LONGEST_LABEL = 60
_SUPERSCRIPT = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_FUNCTIONS = {
    "C": "{}",
    "I": "{}",
    "center": "{} (centred)",
    "standardize": "{} (standardised)",
    "log": "ln({})",
    "log1p": "ln(1 + {})",
    "sqrt": "√({})",
    "abs": "|{}|",
    **dict.fromkeys(("bs", "cr", "cc"), "{} (spline)"),
}
_SIGNS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "/", ast.Pow: "^"},
    **{ast.BitAnd: "and", ast.BitOr: "or", ast.Mod: "mod"},
    **{ast.Eq: "=", ast.NotEq: "≠", ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥"},
}


def labels_of(data: pd.DataFrame) -> dict[str, str]:
    """Each column's variable label, or its name where the label is absent, long or shared."""
    given = data.attrs.get("labels", {})
    labels = {column: str(given.get(column) or column) for column in data}
    uses = Counter(labels.values())
    return {
        column: label if uses[label] == 1 and _is_a_name(label) else str(column)
        for column, label in labels.items()
    }


def _is_a_name(label: str) -> bool:
    return len(label) <= LONGEST_LABEL and not label.endswith(("?", "？"))


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPT)


def in_words(expression: Expression, labels: Mapping[str, str]) -> str:
    """`np.log(pay)` becomes ln(Annual pay)."""
    return _words(expression.tree, labels)


def _words(node: ast.expr, labels: Mapping[str, str]) -> str:
    def operand(inner: ast.expr) -> str:
        words = _words(inner, labels)
        return f"({words})" if isinstance(inner, ast.BinOp | ast.Compare) else words

    if (name := column_of(node)) is not None:
        return labels.get(name, name)
    function = function_of(node)
    match node:
        case ast.Constant(value):
            return str(value)
        case ast.UnaryOp(ast.USub(), inner):
            return f"−{operand(inner)}"
        case ast.List(items) | ast.Tuple(items):
            return ", ".join(_words(item, labels) for item in items)
        case ast.BinOp(base, ast.Pow(), ast.Constant(int(power))):
            return operand(base) + superscript(power)
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return f"{operand(left)} {_SIGNS.get(type(sign), '?')} {operand(right)}"
        case ast.Call(_, [first, *_]) if function in _FUNCTIONS:
            return _FUNCTIONS[function].format(_words(first, labels))
        case ast.Call(called, arguments) if function:
            is_method = isinstance(called, ast.Attribute) and Expression("", called).variables
            inputs = [called.value, *arguments] if is_method else arguments  # type: ignore[attr-defined]
            return f"{function}({', '.join(_words(each, labels) for each in inputs)})"
    return ast.unparse(node)


class _AsInR(ast.NodeTransformer):
    """Columns by their bare names, and each function under one name."""

    def __init__(self) -> None:
        self.columns: list[str] = []

    def visit(self, node: ast.AST) -> ast.AST:
        if (name := column_of(node)) is not None:
            self.columns.append(name)
            return ast.Name("\0")
        function = function_of(node)
        if not (isinstance(node, ast.Call) and function):
            return self.generic_visit(node)
        if function == "C" and node.args:
            return self.visit(node.args[0])
        is_method = isinstance(node.func, ast.Attribute) and Expression("", node.func).variables
        called = self.visit(node.func) if is_method else ast.Name(function)
        return ast.Call(called, [*map(self.visit, node.args)], [*map(self.visit, node.keywords)])  # type: ignore[arg-type,list-item]


def in_r(expression: Expression) -> str:
    """`I(Q('my x') ** 2)` becomes `I(my x^2)`, `np.log(x)` becomes `log(x)`, and `C(g)` is `g`."""
    speller = _AsInR()
    tree = speller.visit(ast.parse(expression.code, mode="eval").body)
    first, *rest = ast.unparse(tree).replace(" ** ", "^").split("\0")
    return first + "".join(map("".join, zip(speller.columns, rest, strict=False)))
