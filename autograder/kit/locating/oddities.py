"""Notices what is suspect in the source of a failing exercise, without running it."""

import ast
import itertools
from collections.abc import Iterator, Sequence

from ..location import Oddity, OddityKind, SourceLine
from ..recording.compiling import FUNCTIONS
from ..recording.statements import source_text, statements_of
from .snippets import DEFINITIONS, Snippet, blocks_in, names_in, top_level

# Methods that return a new value and leave their owner as it is.
PURE_METHODS = """masked_fill view reshape transpose permute unsqueeze squeeze contiguous to float
    detach clone clamp flatten softmax tanh exp sum mean astype""".split()


def oddities_in(snippet: Snippet, source: bytes) -> Iterator[Oddity]:
    if stray := _stray_return(snippet, source):
        yield Oddity(OddityKind.NOT_INDENTED, stray)
        return  # Whatever else seems odd follows from it.
    if (
        sum(name == snippet.name and isinstance(n, DEFINITIONS) for name, n in top_level(source))
        > 1
    ):
        yield Oddity(OddityKind.DEFINED_TWICE, snippet.source_line(1), snippet.name)
    for block in blocks_in(snippet.node):
        for kind, node, name in _in_block(block):
            yield Oddity(kind, snippet.source_line(node.lineno), name)
    for function in ast.walk(snippet.node):
        if isinstance(function, FUNCTIONS):
            for kind, line, name in _in_function(function):
                yield Oddity(kind, snippet.source_line(line), name)


def _stray_return(snippet: Snippet, source: bytes) -> SourceLine | None:
    """A `return` after this definition and before the next, which has lost its indentation."""
    text = source_text(source)
    statements = (node for node in statements_of(text) if isinstance(node, ast.stmt))
    later = (node for node in statements if node.lineno >= snippet.first_line + len(snippet.lines))
    for statement in itertools.takewhile(lambda node: not isinstance(node, DEFINITIONS), later):
        if isinstance(statement, ast.Return) and isinstance(snippet.node, DEFINITIONS):
            return SourceLine(
                snippet.file, statement.lineno, text.split("\n")[statement.lineno - 1]
            )
    return None


def _in_block(block: Sequence[ast.stmt]) -> Iterator[tuple[OddityKind, ast.stmt, str]]:
    defined = set()
    for statement in block:
        match statement:
            case ast.FunctionDef(name) if not statement.decorator_list:
                if name in defined:
                    yield OddityKind.DEFINED_TWICE, statement, name
                defined.add(name)
            case ast.Expr(ast.Compare(_, [ast.Lt()], [right])) if ast.unparse(right)[0] == "-":
                yield OddityKind.ARROW, statement, ""
            case ast.Expr(ast.Attribute()):
                yield OddityKind.NOT_CALLED, statement, ""
            case ast.Expr(value) if _has_no_effect(value):
                yield OddityKind.NO_EFFECT, statement, ""


def _has_no_effect(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        return getattr(value.func, "attr", "") in PURE_METHODS and _may_be_a_tensor(value)
    return isinstance(value, (ast.Name, ast.BinOp, ast.Compare, ast.Subscript))


def _may_be_a_tensor(call: ast.Call) -> bool:
    """`to` and `float` do change a module, and `out=` changes a tensor."""
    changes_a_module = getattr(call.func, "attr", "") in ("to", "float")
    return not changes_a_module and all(keyword.arg != "out" for keyword in call.keywords)


def _in_function(
    function: ast.FunctionDef | ast.AsyncFunctionDef,
) -> Iterator[tuple[OddityKind, int, str]]:
    if isinstance(function.body[-1], ast.Raise):
        return  # It is not started.
    read = set(names_in(function))
    read |= {ast.unparse(n.target) for n in ast.walk(function) if isinstance(n, ast.AugAssign)}
    for argument in (*function.args.args, *function.args.kwonlyargs):
        if argument.arg not in (*read, "self", "cls") and not argument.arg.startswith("_"):
            yield OddityKind.UNUSED_ARGUMENT, argument.lineno, argument.arg
    for statement in function.body if function.name == "__init__" else ():
        match statement:
            case ast.Assign([ast.Name(name)], ast.Call()) if name not in read:
                yield OddityKind.LOCAL_LAYER, statement.lineno, name
