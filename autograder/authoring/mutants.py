"""Small mechanical changes to a reference. Good checks notice each one."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

_SWAPS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_OPPOSITES = {
    "maximum": "minimum",
    "max": "min",
    "sum": "mean",
    "exp": "log",
    "zeros": "ones",
    "argmax": "argmin",
}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_DROPPABLE = (ast.Assign, ast.AugAssign, ast.Return, ast.Raise, ast.Break, ast.Continue)


class Mutant(NamedTuple):
    source: str
    before: str  # the line that changed
    after: str  # what it became, or "drop: <the line>"


def mutants(solution: str) -> list[Mutant]:
    tree = ast.parse(solution)
    original = ast.unparse(tree)
    found: dict[str, Mutant] = {}
    for holder, key, node in list(_slots(tree)):
        for changed in _changes(node):
            holder[key] = changed
            source = ast.unparse(tree)
            holder[key] = node
            lines = zip(original.split("\n"), source.split("\n"), strict=False)
            if pair := next(((old.strip(), new.strip()) for old, new in lines if old != new), None):
                after = f"drop: {pair[0]}" if isinstance(changed, ast.Pass) else pair[1]
                found.setdefault(source, Mutant(source, pair[0], after))
    return list(found.values())


def _slots(parent: ast.AST) -> Iterator[tuple[Any, Any, ast.AST]]:
    """Every node, with the list or dict and the key that hold it."""
    for name, value in ast.iter_fields(parent):
        held = (
            [(value, *entry) for entry in enumerate(value)]
            if isinstance(value, list)
            else [(vars(parent), name, value)]
        )
        for holder, key, node in held:
            if isinstance(node, ast.AST):
                yield holder, key, node
                yield from _slots(node)


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    yield from (other() for other in _SWAPS.get(type(node), ()))
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        # A large constant is usually a bound, which one more or less would not move.
        values = (
            (node.value + 1, node.value - 1)
            if abs(node.value) <= 10
            else (node.value * 10, node.value / 100)
        )
        yield from (ast.parse(repr(value), mode="eval").body for value in values)
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
    elif isinstance(node, ast.IfExp):
        yield from (node.body, node.orelse)
    elif isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value
    elif isinstance(node, ast.Attribute) and node.attr in _OPPOSITES:
        changed = copy.copy(node)
        changed.attr = _OPPOSITES[node.attr]
        yield changed
    elif isinstance(node, ast.Assign) and ast.unparse(node.value) == ast.unparse(node.targets[0]):
        return  # `x = answer(x)` only marks it
    elif isinstance(node, _DROPPABLE) or (
        isinstance(node, ast.Expr) and not isinstance(node.value, (ast.Constant, ast.Name))
    ):
        yield ast.Pass()
