"""The small changes of a statement as a whole: each is a cost and the text to put in its place."""

import ast
import itertools
import re
from collections.abc import Sequence

from .context import Context, kind_of
from .expressions import NUMERIC, Options, confused_with
from .snippets import main_field, names_in
from .tracing import targets_of
from .vocabulary import IMPORTS, OPERATORS


def rewritings_of(
    statement: ast.stmt, block: Sequence[ast.stmt], parent: ast.AST, at: Context
) -> Options:
    text = at.text(statement)
    yield 0.6 if isinstance(statement, ast.Raise) else 1.8, "pass"
    match statement:
        case ast.AugAssign(target, op, value):
            name, sign = at.text(target), OPERATORS[type(op)]
            yield 1, f"{name} = {name} {sign} {at.operand(value)}"
            yield 1.2, f"{name} = {at.operand(value)}"
            yield from (
                (1, f"{name} {other}= {at.operand(value)}") for other in confused_with(sign)
            )
        case ast.Assign([target], value):
            name = at.text(target)
            for sign in "+*-|":
                yield 1.4, f"{name} = {name} {sign} {at.operand(value)}"
            yield 2, f"{name} += {at.operand(value)}"
            if isinstance(value, ast.BinOp) and at.text(value.left) == name:
                yield 1.5, f"{name} {OPERATORS[type(value.op)]}= {at.operand(value.right)}"
            if isinstance(value, ast.Name):
                yield 1.2, f"{value.id} = {name}"
            if isinstance(at.value(value), tuple):  # A pair was not unpacked.
                for other in sorted(at.surroundings.never_set - {*at.atoms, *at.module}):
                    yield 0.5, f"{name}, {other} = {at.text(value)}"
            if isinstance(target, ast.Name) and kind_of(at.value(value)) == "module":
                yield 1, f"self.{name} = {text}"
        case ast.Expr(ast.Compare(target, [ast.Eq()], [value])):
            yield 0.3, f"{at.text(target)} = {at.text(value)}"
        case ast.Expr(ast.Compare(_, [ast.Lt()], _)):
            yield 0.3, text.replace("<-", "=", 1)
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield 0.7, f"return {at.text(value)}"
        case ast.Return(ast.Call(ast.Name("print"), [value])):
            yield 0.5, f"return {at.text(value)}"
        case ast.Expr(value) if kind_of(at.value(value)) in NUMERIC:  # Its result is thrown away.
            read = [
                n for n in dict.fromkeys(names_in(value)) if kind_of(at.atoms.get(n)) in NUMERIC
            ]
            has_effect = "_(" in text
            yield from ((0.5 + has_effect, f"{name} = {text}") for name in read)
            yield 0.7, f"return {text}"
            if in_place := re.fullmatch(r"(?s)(\w+)(\.\w+)_(\(.*)", text):
                yield 1, f"{in_place[1]} = {''.join(in_place.groups())}"
        case ast.Expr(value) if kind_of(at.value(value)) == "function":
            yield 0.3, f"{text}()"
        case ast.Expr(value) if at.value(value) is not None:
            yield 0.7, f"return {text}"
        case ast.Break() | ast.Continue():
            yield 1, "continue" if isinstance(statement, ast.Break) else "break"
        case ast.If(test) | ast.While(test):
            yield from _condition(statement, test, at)
    if not hasattr(statement, "body"):
        yield from _with_a_neighbour(statement, block, parent, at)


def _condition(statement: ast.stmt, test: ast.expr, at: Context) -> Options:
    text, condition = at.text(statement), at.text(test)
    for new in ("{} is not None", "{} is None", "not {}"):
        subject = test.operand if isinstance(test, ast.UnaryOp) else test
        yield 1.2, text.replace(condition, new.format(at.operand(subject)), 1)
    if text.startswith("elif"):
        yield 1, text.removeprefix("el")


def _with_a_neighbour(
    statement: ast.stmt, block: Sequence[ast.stmt], parent: ast.AST, at: Context
) -> Options:
    """A short statement is missing beside it."""
    is_first = not any(map(main_field, block[: block.index(statement)]))
    is_first &= isinstance(parent, ast.FunctionDef)
    is_last = statement is block[-1]
    text, read = at.text(statement), list(dict.fromkeys(names_in(statement)))
    for name in read:
        if name in IMPORTS and name not in at.module:
            yield 0.2, f"{IMPORTS[name]}; {text}"
    if "self" in at.variables and "_modules" not in getattr(at.variables["self"], "__dict__", ()):
        yield 1, f"super().__init__(); {text}"
    calls = {"zero_grad": 1 if ".backward(" in text else 3, "step": 2.6, "backward": 2.6}
    calls |= {"train": 1, "eval": 1} if is_first else {}
    for name, value in at.atoms.items():
        for method, cost in calls.items():
            if name in at.variables and hasattr(type(value), method):
                yield cost, f"{name}.{method}(); {text}"
    if isinstance(statement, ast.Return):
        return
    written = [name for target in targets_of(statement) for name in names_in(target, ast.Store)]
    if is_last:
        for name in dict.fromkeys([*written, *at.variables]):
            yield 2, f"{text}; return {name}"
    # The state of a loop is not carried over, as from h_new to h.
    for old, new in itertools.permutations(dict.fromkeys([*written, *at.variables]), 2):
        is_namesake = bool({*old.lower().split("_")} & {*new.lower().split("_")})
        if is_namesake or is_last:
            yield (2 if is_last else 3) if is_namesake else 3.8, f"{text}; {old} = {new}"
