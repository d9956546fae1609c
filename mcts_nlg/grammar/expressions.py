"""The small expressions inside the grammar's rules, which are written like Python's.

A name with a capital is a variable. A name in lower case is that word or, before brackets, a symbol. The rest is
attributes, method calls, indexing, tuples, `==`, `!=`, `in`, `not`, `and` and `or`.
"""

import ast
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

Bindings = dict[str, Any]
Expression = Callable[[Bindings], Any]
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}


class Symbol(NamedTuple):
    name: str
    arguments: tuple[Any, ...]


def read_expression(text: str) -> Expression:
    return _compile(ast.parse(text.strip(), mode="eval").body)


def _compile(node: ast.expr | None) -> Expression:
    match node:
        case None:
            return lambda _: None
        case ast.Constant(value=value):
            return lambda _: value
        case ast.Name(id=name):
            return operator.itemgetter(name) if name[0].isupper() else lambda _: name
        case ast.Attribute(value=owner, attr=name):
            whole = _compile(owner)
            return lambda bindings: getattr(whole(bindings), name)
        case ast.Call(func=ast.Name(id=name), args=items):
            arguments = _compile(ast.Tuple(items))
            return lambda bindings: Symbol(name, arguments(bindings))
        case ast.Call(func=function, args=items):
            method, arguments = _compile(function), _compile(ast.Tuple(items))
            return lambda bindings: method(bindings)(*arguments(bindings))
        case ast.Tuple(elts=items):
            parts = [_compile(item) for item in items]
            return lambda bindings: tuple([part(bindings) for part in parts])
        case ast.Slice(lower=lower, upper=upper):
            return _applied(slice, lower, upper)
        case ast.Subscript(value=whole_, slice=place):
            return _applied(operator.getitem, whole_, place)
        case ast.Compare(left=left, ops=[comparison], comparators=[right]):
            return _applied(_COMPARISONS[type(comparison)], left, right)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            inner = _compile(operand)
            return lambda bindings: not inner(bindings)
        case ast.BoolOp(op=connective, values=[head, *rest]):
            first, others = _compile(head), _compile(ast.BoolOp(connective, rest) if rest[1:] else rest[0])
            if isinstance(connective, ast.And):
                return lambda bindings: first(bindings) and others(bindings)
            return lambda bindings: first(bindings) or others(bindings)
    raise SyntaxError(f"A rule cannot hold {ast.unparse(node)}.")


def _applied(function: Callable[[Any, Any], Any], *operands: ast.expr | None) -> Expression:
    first, second = map(_compile, operands)
    return lambda bindings: function(first(bindings), second(bindings))
