"""Which names a piece of code takes from the scope around it, and which it defines there."""

import ast
from typing import Any, NamedTuple

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_HOLD_NO_NAMES = {ast.Constant, ast.Load, ast.Store, str, int, type(None)}


class Names(NamedTuple):
    used: set[str]
    bound: set[str]  # defined or deleted


def names_of(*nodes: ast.AST | None) -> Names:
    found = Names(set(), set())
    waiting: list[Any] = list(nodes)
    while waiting:  # a plain loop, since this runs on every cell of every submission
        node = waiting.pop()
        kind = type(node)
        if kind in _HOLD_NO_NAMES:
            continue
        if kind is list:
            waiting += node
        elif kind is ast.Name:
            if type(node.ctx) is not ast.Store:
                found.used.add(node.id)
            if type(node.ctx) is not ast.Load:
                found.bound.add(node.id)
        elif kind is ast.alias:
            found.bound.add((node.asname or node.name).partition(".")[0])
        elif kind in _FUNCTIONS or kind in _COMPREHENSIONS or kind is ast.ClassDef:
            around, inside = _enter_scope(node)
            waiting += around
            found.used.update(inside)
            if name := getattr(node, "name", None):
                found.bound.add(name)
        elif isinstance(node, ast.AST):
            if isinstance(node, ast.AugAssign):
                found.used.update(names_of(node.target).bound)
            waiting += [getattr(node, field, None) for field in node._fields]
    return found


def _enter_scope(node: Any) -> tuple[list[Any], set[str]]:
    """The parts that run in the scope around it, and the outer names that the rest uses."""
    if isinstance(node, ast.ClassDef):  # its methods do not see the names in its body
        return [node.bases, node.keywords, node.decorator_list], names_of(*node.body).used
    if isinstance(node, _COMPREHENSIONS):
        inside = names_of(*ast.iter_child_nodes(node))
        return [node.generators[0].iter], inside.used - inside.bound
    inside = names_of(*([node.body] if isinstance(node, ast.Lambda) else node.body))
    parameters = {arg.arg for arg in ast.iter_child_nodes(node.args) if isinstance(arg, ast.arg)}
    around = [node.args, getattr(node, "decorator_list", None), getattr(node, "returns", None)]
    return around, inside.used - inside.bound - parameters
