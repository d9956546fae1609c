"""The small expressions inside the grammar's rules, which are written like Python's, and compiled as Python.

A name with a capital is a variable. A name in lower case is that word or, before brackets, a symbol. The rest is
attributes, method calls, indexing, tuples, `==`, `!=`, `in`, `not`, `and` and `or`.
"""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple

_ALLOWED = (
    *(ast.Attribute, ast.Tuple, ast.Subscript, ast.Slice, ast.Load, ast.Store),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.In, ast.NotIn, ast.UnaryOp, ast.Not, ast.BoolOp, ast.And, ast.Or),
    *(ast.Module, ast.FunctionDef, ast.arguments, ast.arg, ast.If, ast.For, ast.Expr, ast.Yield),  # around them
)


class Symbol(NamedTuple):
    name: str
    arguments: tuple[Any, ...]


def compile_function(source: str, place: str) -> Callable[..., Any]:
    """Return the one function that `source` defines. `place` names it in a traceback."""
    module = ast.fix_missing_locations(_ToPython().visit(ast.parse(source)))
    defined: dict[str, Any] = {}
    exec(compile(module, place, "exec"), {"__builtins__": {}, "Symbol": Symbol}, defined)
    return defined.popitem()[1]


class _ToPython(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return node if node.id[0].isupper() else ast.Constant(node.id)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        function, arguments = self.visit(node.func), [self.visit(argument) for argument in node.args]
        if isinstance(function, ast.Constant):
            return ast.Call(ast.Name("Symbol", ast.Load()), [function, ast.Tuple(arguments, ast.Load())], [])
        return ast.Call(function, arguments, [])

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return node

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if not isinstance(node, _ALLOWED):
            raise SyntaxError(f"A rule cannot hold {ast.unparse(node) or type(node).__name__}.")
        return super().generic_visit(node)
