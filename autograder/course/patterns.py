"""Finds the code that an edit quotes in a definition, whatever its layout and its locals' names."""

import ast
import builtins
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.course.syntax import NAME_FIELDS, Code, Locals, Splice, name_of, walk

# For a name that the edits use in some function or comprehension: what that local is called now.
Renaming = dict[tuple[ast.AST, str], str]
NEEDS_NO_BRACKETS = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.ListComp)


@dataclass(frozen=True)
class Place:
    """An expression, or a run of statements, that fits a pattern under `renaming`."""

    nodes: Sequence[ast.AST]
    parent: ast.AST | None
    visible: Locals
    renaming: Renaming


class Pattern:
    """A replacement of one expression by another, or of whole statements. Raises SyntaxError."""

    def __init__(self, old: str, new: str) -> None:
        self.old: Sequence[ast.AST] = ast.parse(textwrap.dedent(old).strip()).body
        self.new = Code(textwrap.dedent(new).strip() or "pass")
        if not self.old:
            raise SyntaxError("there is no code in it")
        expression, self.new_expression = map(_only_expression, (self.old, self.new.tree.body))
        if expression and self.new_expression:
            self.old = [expression]


class Definition:
    """A top-level statement of a solution, ready to be searched."""

    def __init__(self, code: Code, name: str) -> None:
        self._code = code
        self._by_type = defaultdict(list)
        self._visible: dict[ast.AST, Locals] = {}
        for node, parent, visible in walk(code.definitions[name]):
            self._by_type[type(node)].append((node, parent))
            self._visible[node] = visible
        # These still mean themselves. Only a name that is gone can stand for a renamed local.
        parameters = (
            name_of(n) for n, _ in self._by_type[ast.arg] if name_of(n) not in self._visible[n]
        )
        self._taken = {*parameters, *code.definitions, *vars(builtins)}

    def places(self, pattern: Pattern) -> list[Place]:
        """Where the pattern fits as it is written, or failing that, with locals renamed."""
        found = list(self._candidates(pattern))
        as_written = [p for p in found if all(old == now for (_, old), now in p.renaming.items())]
        return as_written or [place for place in found if not self._suits_another(pattern, place)]

    def _suits_another(self, pattern: Pattern, place: Place) -> bool:
        """Whether the pattern may be a stale one of another method, which has all of its names."""
        wanted = set().union(*map(_words, pattern.old))
        methods = (
            node
            for node, parent in self._by_type[ast.FunctionDef]
            if isinstance(parent, ast.ClassDef)
        )
        return any(wanted <= _words(m) for m in methods if m not in place.visible.values())

    def _candidates(self, pattern: Pattern) -> Iterator[Place]:
        for node, parent in self._by_type[type(pattern.old[0])]:
            nodes = _run_from(node, parent)[: len(pattern.old)]
            renaming: Renaming = {}
            fits = self._fits(list(pattern.old), nodes, renaming)
            stay_distinct = len({(s, now) for (s, _), now in renaming.items()}) == len(renaming)
            if fits and stay_distinct:
                yield Place(nodes, parent, self._visible[node], renaming)

    def _fits(self, wanted: Any, found: Any, renaming: Renaming) -> bool:
        """Compares two trees, and notes in `renaming` which local each name stands for."""
        if type(wanted) is not type(found):
            return False
        if isinstance(wanted, list):
            pairs = zip(wanted, found, strict=False)
            return len(wanted) == len(found) and all(self._fits(*p, renaming) for p in pairs)
        if not isinstance(wanted, ast.AST):
            return bool(wanted == found)
        if name_of(wanted) and not self._names_fit(name_of(wanted), found, renaming):
            return False
        fields = set(wanted._fields) - {"ctx", "kind", NAME_FIELDS.get(type(wanted))}
        return all(self._fits(getattr(wanted, f), getattr(found, f), renaming) for f in fields)

    def _names_fit(self, name: str, found: ast.AST, renaming: Renaming) -> bool:
        now, visible = name_of(found), self._visible[found]
        if now not in visible:
            return name == now
        if name != now and (name in visible or name in self._taken):
            return False
        return renaming.setdefault((visible[now], name), now) == now

    def splice(self, pattern: Pattern, place: Place, renaming: Renaming) -> Splice:
        """The pattern's new code at `place`, with the locals' names of today."""
        scopes = set(place.visible.values())
        known = {name: now for (scope, name), now in renaming.items() if scope in scopes}
        known |= {name: now for (_, name), now in place.renaming.items()}
        changed = {name: now for name, now in known.items() if name != now}
        nodes = ast.walk(pattern.new.tree) if changed else ()
        text = pattern.new.renamed({n: changed[name_of(n)] for n in nodes if name_of(n) in changed})
        start, end = self._code.span(place.nodes[0])[0], self._code.span(place.nodes[-1])[1]
        if isinstance(place.nodes[0], ast.stmt):
            text = text.replace("\n", "\n" + " " * place.nodes[0].col_offset)
        elif _needs_brackets(pattern.new_expression, place):
            text = f"({text})"
        return Splice(start, end, text)


def narrow(places: Mapping[Pattern, list[Place]]) -> tuple[dict[Pattern, list[Place]], Renaming]:
    """Keeps the places that agree on one renaming, learnt from patterns that fit in only one."""
    left, renaming = dict(places), Renaming()
    while True:
        sure = (options[0].renaming for options in left.values() if len(options) == 1)
        learnt = {key: now for each in sure for key, now in each.items() if key not in renaming}
        if not learnt:
            return left, renaming
        renaming |= learnt
        left = {pattern: _agreeing(options, renaming) for pattern, options in left.items()}


def _agreeing(places: Iterable[Place], renaming: Renaming) -> list[Place]:
    return [p for p in places if all(renaming.get(k, now) == now for k, now in p.renaming.items())]


def _words(tree: ast.AST) -> set[str]:
    """The variables and attributes that `tree` mentions."""
    return {name_of(node) or getattr(node, "attr", "") for node in ast.walk(tree)}


def _only_expression(statements: Sequence[ast.AST]) -> ast.expr | None:
    first = statements[0] if len(statements) == 1 else None
    return first.value if isinstance(first, ast.Expr) else None


def _run_from(node: ast.AST, parent: ast.AST | None) -> list[ast.AST]:
    """`node`, and if it is a statement, those that follow it in its block."""
    if parent and isinstance(node, ast.stmt):
        for _field, block in ast.iter_fields(parent):
            if isinstance(block, list) and node in block:
                return block[block.index(node) :]
    return [node]


def _needs_brackets(new: ast.expr | None, place: Place) -> bool:
    """Whether the code around `place` could bind more tightly than the new expression does."""
    old = place.nodes[0]
    if isinstance(old, ast.GeneratorExp):  # It may share its brackets with a call.
        return True
    is_argument = isinstance(place.parent, ast.keyword) or (
        isinstance(place.parent, ast.Call) and old in place.parent.args
    )
    stands_alone = isinstance(place.parent, ast.stmt) or is_argument
    return not isinstance(new, NEEDS_NO_BRACKETS) and (
        isinstance(new, ast.Tuple) or not stands_alone
    )
