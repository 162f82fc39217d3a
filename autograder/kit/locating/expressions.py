"""The small changes of one expression: each is a cost and the text to put in its place."""

import ast
import contextlib
import difflib
import inspect
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ..recording.tensors import is_module, is_tensor, loaded_torch
from ..recording.variables import attributes
from .context import UNSEEN, Context, kind_of
from .vocabulary import ADAPTS, CONFUSED, KEYWORDS, NUMBERS, OPERATORS, PAIRINGS, WRAPPERS

Options = Iterator[tuple[float, str]]
NUMERIC = ("int", "float", "array", "tensor")
SIZE = re.compile(r"len\(.*\)|.*\.(size\(.+\)|shape\[.+\])")
# A larger one could take minutes with whole numbers.
LARGEST_EXPONENT = 1000


def options_for(node: ast.expr, at: Context) -> Options:
    match node:
        case ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant(int() | float())):
            yield from _constant(ast.literal_eval(node), at)
            return
        case ast.Name() | ast.Attribute():
            yield from _name(node, at)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            yield from _operation(left, OPERATORS[type(op)], right, at)
        case ast.BoolOp(op, [left, right]):
            yield from _operation(left, OPERATORS[type(op)], right, at)
            if isinstance(left, ast.Compare) and isinstance(right, ast.Constant):  # x == 1 or 2
                yield (
                    0.5,
                    _with(node, right, _with(left, left.comparators[0], at.text(right), at), at),
                )
        case ast.UnaryOp(_, operand):
            yield 1, at.text(operand)
        case ast.IfExp(test, body, orelse):
            yield 1.2, f"{at.operand(orelse)} if {at.operand(test)} else {at.operand(body)}"
            yield from ((1.8, at.text(branch)) for branch in (body, orelse))
        case ast.Call():
            yield from _call(node, at)
        case ast.Subscript(value, index):
            yield 1.8, at.text(value)
            yield from ((cost, f"{at.operand(value)}[{new}]") for cost, new in _index(index, at))
        case ast.Tuple(items) | ast.List(items):
            brackets = "[{}]" if isinstance(node, ast.List) else "{},"
            for cost, new in _reordered([at.text(item) for item in items]):
                yield cost, brackets.format(", ".join(new))
            if isinstance(node.ctx, ast.Load):
                for cost, new in _with_one_more([at.text(item) for item in items], at):
                    yield cost + 0.5, brackets.format(", ".join(new))
    if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        is_computed = isinstance(node, ast.Name) and node.id in at.surroundings.assigned
        for cost, text in _wrapped(node, at):
            cost += (-0.1 if ADAPTS.fullmatch(text) else 0.3) * is_computed
            yield cost + 0.6 * bool(SIZE.fullmatch(at.text(node))), text


def confused_with(word: str) -> list[str]:
    return [
        *{other: None for group in CONFUSED if word in group for other in group if other != word}
    ]


def _constant(value: Any, at: Context) -> Options:
    if isinstance(value, bool):
        yield 0.8, str(not value)
    elif isinstance(value, (int, float)):
        near = {value + 1: 1, value - 1: 1, -value: 1.2, value * 2: 2, value * 10: 2.2}
        near |= {value / 10: 2.2, value / 2: 2.2} if abs(value) > 4 or value % 1 else {}
        # A large number in the place of a size would fill the memory.
        stated = [n for n in at.surroundings.numbers if n < 10 or value % 1 or abs(value) > 99]
        is_unstated = value not in (*stated, *NUMBERS)
        costs = (
            near | dict.fromkeys(stated, 1 if is_unstated else 1.8) | dict.fromkeys(NUMBERS, 1.3)
        )
        costs |= {number: min(cost, costs[number]) for number, cost in near.items()}
        yield from ((cost, repr(number)) for number, cost in costs.items() if number != value)
        yield (
            1.8,
            repr(float(value) if isinstance(value, int) else int(value) if abs(value) < 1e9 else 0),
        )
        if value > 1:
            yield 1.8, f"{value} ** 0.5"
        if isinstance(value, float) or abs(value) > 99 or value == 0:
            yield 1.6, "-float('inf')"
    elif isinstance(value, str):
        yield from ((1.8, repr(word)) for word in at.words if word != value)
        yield from ((1.2, repr(other)) for other in (f"-{value}", value[1:]) if "inf" in value)
        for i in range(len(value) - 1) if "->" in value else ():  # The letters of an einsum.
            yield 1.5, repr(value[:i] + value[i + 1] + value[i] + value[i + 2 :])
    fitting = ("int", "float") if kind_of(value) in NUMERIC else (kind_of(value),)
    for atom, other in at.atoms.items():
        is_like = kind_of(other) in fitting
        if is_like or at.discount(atom) or kind_of(other) in NUMERIC and value in (0, 1, None):
            yield (2 if is_like else 2.8) - at.discount(atom), atom


def _name(node: ast.Name | ast.Attribute, at: Context) -> Options:
    value, text = at.value(node), at.text(node)
    if isinstance(node, ast.Attribute):
        word, prefix, owner = node.attr, f"{at.operand(node.value)}.", at.value(node.value)
        known = dir(owner) if value is UNSEEN and owner is not UNSEEN else []
        yield 1.5, at.text(node.value)
        if word.endswith("_"):
            yield 1, text[:-1]
        if not inspect.ismodule(owner) and kind_of(owner) not in NUMERIC and prefix[:-1] != "self":
            yield from ((1.5, prefix + other) for other in attributes(owner) if other != word)
    else:
        word, prefix, known = node.id, "", [*at.atoms, *at.module] if value is UNSEEN else []
    for other in confused_with(word):
        is_elsewhere = prefix == "torch." and not hasattr(loaded_torch(), other)
        yield 1.2, f"torch.nn.functional.{other}" if is_elsewhere else prefix + other
    if isinstance(node.ctx, ast.Load):
        yield from ((0.5, prefix + near) for near in difflib.get_close_matches(word, known))
    if isinstance(node.ctx, ast.Store) and not prefix:
        yield 2, f"self.{word}"
        value = at.variables.get(word, UNSEEN)
    elif value is UNSEEN and not prefix:
        yield from ((0.3, f"{owner}.{word}") for owner in ("self", "torch", "math", "np", "nn"))
    if prefix and text not in at.atoms and value is not UNSEEN and kind_of(value) not in NUMERIC:
        return
    for atom, other in at.atoms.items():
        if atom != text and (cost := _likeness(value, other)):
            yield cost + isinstance(node.ctx, ast.Store) * 0.8 - at.discount(atom), atom
    if kind_of(value) in ("int", "float", "bool"):
        yield from ((2.2, repr(number)) for number in (0, 1, -1))


def _likeness(value: Any, other: Any) -> float | None:
    """The cost of writing one for the other, if anyone would."""
    kinds = kind_of(value), kind_of(other)
    if kinds[0] == kinds[1] or {*kinds} == {"int", "float"}:
        return 1.3 if getattr(value, "shape", ()) == getattr(other, "shape", ()) else 1.8
    is_open = value is UNSEEN or value is None or other is None or "sequence" in kinds
    return 2.3 if is_open else 2.8 if {*kinds} <= {*NUMERIC} else None


def _operation(left: ast.expr, sign: str, right: ast.expr, at: Context) -> Options:
    a, b = at.operand(left), at.operand(right)
    exponent = at.value(right)
    is_too_large = isinstance(exponent, int) and abs(exponent) > LARGEST_EXPONENT
    for other in confused_with(sign):
        if other != "**" or not is_too_large:
            yield 1, f"{a} {other} {b}"
    if sign in ("-", "/", "//", "%", "@") or sign == "**" and not is_too_large:
        yield 1.2, f"{b} {sign} {a}"
    if sign == "+" and kind_of(exponent) == "sequence":
        yield 1.2, f"{b} + {a}"
    yield from ((1.4, at.text(side)) for side in (left, right))
    # Brackets in the wrong place.
    if isinstance(left, ast.BinOp):
        first, second, inner = (
            at.operand(left.left),
            at.operand(left.right),
            OPERATORS[type(left.op)],
        )
        yield 1.5, f"{first} {inner} ({second} {sign} {b})"
        yield 2, f"({first} {sign} {b}) {inner} {second}"
    if isinstance(right, ast.BinOp):
        first, second = at.operand(right.left), at.operand(right.right)
        yield 1.5, f"({a} {sign} {first}) {OPERATORS[type(right.op)]} {second}"
    for side, template in ((left, f"({{}} {sign} {b})"), (right, f"({a} {sign} {{}})")):
        if isinstance(side, ast.Call):
            yield from ((1.8, _with(side, each, template, at)) for each in _subjects(side, at)[:2])


def _call(node: ast.Call, at: Context) -> Options:
    function = at.operand(node.func)
    plain, named = ([at.text(each) for each in group] for group in (node.args, node.keywords))

    def call(arguments: Sequence[str], keywords: Sequence[str] = named) -> str:
        return f"{function}({', '.join([*arguments, *keywords])})"

    for subject in _subjects(node, at):
        yield 1.3, at.text(subject)
        if isinstance(subject, ast.BinOp):  # A call that takes in too much.
            a, sign, b = (
                at.operand(subject.left),
                OPERATORS[type(subject.op)],
                at.operand(subject.right),
            )
            yield 1.8, f"{_with(node, subject, a, at)} {sign} {b}"
            yield 1.8, f"{a} {sign} {_with(node, subject, b, at)}"
        if isinstance(subject, ast.Call):  # Two calls in the wrong order.
            for inner in _subjects(subject, at)[:1]:
                yield 2, _with(subject, inner, _with(node, subject, at.operand(inner), at), at)
    yield from ((cost, call(new)) for cost, new in _reordered(plain))
    yield from ((1.3, call(plain, named[:i] + named[i + 1 :])) for i in range(len(named)))
    for i, keyword in enumerate(node.keywords):
        for other in confused_with(keyword.arg or ""):
            yield (
                1.2,
                call(plain, [*named[:i], f"{other}={at.text(keyword.value)}", *named[i + 1 :]]),
            )
    if len(plain) > 1:
        yield 1.8, call([f"({', '.join(plain)})"])
    if len(plain) == 1:
        yield 1.8, call([f"*{at.operand(node.args[0])}"])
        yield 2.5, f"{function}[{plain[0]}]"
    if not plain and not named:
        yield 2, function
    yield from ((cost, call(new)) for cost, new in _with_one_more(plain, at))
    given = {keyword.arg for keyword in node.keywords}
    for cost, missing in _missing_keywords(node, at):
        if missing.partition("=")[0] not in given:
            yield cost, call(plain, [*named, missing])


def _subjects(node: ast.Call, at: Context) -> list[ast.expr]:
    """What a call works on: the owner of a method, and the first arguments."""
    owners = [node.func.value] if isinstance(node.func, ast.Attribute) else []
    owners = [each for each in owners if kind_of(at.value(each)) in (*NUMERIC, "sequence")]
    return owners or [each for each in node.args[:3] if not isinstance(each, ast.Starred)]


def _with(node: ast.expr, part: ast.expr, template: str, at: Context) -> str:
    """The text of `node`, with `template` for its `part`. In that, {} stands for the part."""
    (start, end), (first, last) = at.snippet.span(node), at.snippet.span(part)
    text = at.snippet.text
    return text[start:first] + template.replace("{}", at.operand(part), 1) + text[last:end]


def _missing_keywords(node: ast.Call, at: Context) -> Options:
    title = getattr(node.func, "attr", "") or f"{at.text(node.func)}()"
    tensors = [atom for atom, value in at.atoms.items() if is_tensor(value)]
    for functions, keywords in KEYWORDS.items():
        for keyword in keywords if title in functions.split() else ():
            fillings = tensors[:3] if "{" in keyword else [""]
            yield from ((1, keyword.format(tensor)) for tensor in fillings)
    function = at.value(node.func)
    function = function.forward if is_module(function) else function
    with contextlib.suppress(TypeError, ValueError):
        for name, parameter in [*inspect.signature(function).parameters.items()][len(node.args) :]:
            if isinstance(parameter.default, bool):
                yield 1.3, f"{name}={not parameter.default}"
            for atom, value in at.atoms.items():
                is_namesake = atom.rpartition(".")[2] in (name, title.lower() * (not node.args))
                is_like = parameter.default is None and kind_of(value) == "tensor"
                is_like |= isinstance(value, float) and isinstance(parameter.default, float)
                if is_namesake or is_like or at.discount(atom):
                    yield (1 if is_namesake else 2.5) - at.discount(atom), f"{name}={atom}"


def _reordered(items: list[str]) -> Iterator[tuple[float, list[str]]]:
    """Two of them exchanged, one moved, or one left out."""
    places = range(min(len(items), 8))
    for i, j in itertools.permutations(places, 2):
        if i < j and items[i] != items[j]:
            swapped = list(items)
            swapped[i], swapped[j] = items[j], items[i]
            yield 1.1, swapped
        if abs(i - j) > 1:
            moved = list(items)
            moved.insert(j, moved.pop(i))
            yield 1.8, moved
    yield from ((1.7, items[:i] + items[i + 1 :]) for i in places)


def _with_one_more(items: list[str], at: Context) -> Iterator[tuple[float, list[str]]]:
    for i in range(len(items) + 1):
        yield 2.3, [*items[:i], "1", *items[i:]]
        for atom in filter(at.discount, at.atoms):
            yield 1.6, [*items[:i], atom, *items[i:]]


def _index(index: ast.expr, at: Context) -> Options:
    nodes = index.elts if isinstance(index, ast.Tuple) else [index]
    items = [at.text(node) for node in nodes]
    yield from ((cost, ", ".join(new)) for cost, new in _reordered(items) if new)
    for i in range(len(items) + 1):
        yield from ((1.7, ", ".join([*items[:i], new, *items[i:]])) for new in (":", "...", "None"))
    for i, node in enumerate(nodes):
        news = [":", f"{items[i]}:", f":{items[i]}", f"[{items[i]}]"]
        if isinstance(node, ast.Slice):
            low, high, step = (
                at.operand(n) if n else "" for n in (node.lower, node.upper, node.step)
            )
            step = step and f":{step}"
            news = [f"{high}:{low}{step}", f"{low}:{step}", f":{high}{step}", f"{low}:{high}"]
            news += [f"{low or 1}:{high}{step}", f"{low}:{high or -1}{step}", low or high or "0"]
            news += [f"-{high}:" if high else f":-{low or 1}", f"{low}:{high}:2", "..."]
        for new in dict.fromkeys(news):
            if new != items[i]:
                yield 1.6, ", ".join([*items[:i], new, *items[i + 1 :]])


def _wrapped(node: ast.expr, at: Context) -> Options:
    value, text = at.value(node), at.operand(node)
    kind = kind_of(value)
    yield from ((cost, each.format(text)) for each, cost in WRAPPERS.get(kind, {}).items())
    if isinstance(node, (ast.Call, ast.Subscript, ast.BinOp)) and kind in NUMERIC:
        # The right value is already in a variable.
        for atom, other in at.atoms.items():
            if kind_of(other) == kind:
                yield 2.8 - at.discount(atom), atom
    for atom, other in at.atoms.items():
        for template, cost in PAIRINGS.get((kind, kind_of(other)), {}).items():
            yield cost - at.discount(atom), template.format(text, atom)
