"""What a piece of code mentions: modules, their names, attributes and texts."""

import ast
import contextlib
import doctest
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field


@dataclass
class Mentions:
    # Each part of each dotted name that is imported.
    modules: set[str] = field(default_factory=set)
    # The names that it takes from the modules asked about.
    taken: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)


def mentions_in(trees: Iterable[ast.AST], modules: Collection[str] = ()) -> Mentions:
    found = Mentions()
    for tree in trees:
        nodes, aliases, takes_all = list(ast.walk(tree)), set(modules), False
        for node in nodes:
            for dotted, alias in _imported(node):
                found.modules.update(parts := dotted.split("."))
                if set(parts) & set(modules):
                    aliases.add(alias)
                    # `import yacht` takes no function of that name, but `from yacht import` may.
                    is_a_module = parts[-1] in modules and parts[-2:-1] != parts[-1:]
                    found.taken.update(parts[-1:] * (not is_a_module))
                    takes_all |= parts[-1] == "*"
        for node in nodes:
            match node:
                case ast.Name(name):
                    found.names.add(name)
                    found.taken.update([name] * takes_all)
                case ast.Attribute(ast.Name(owner) | ast.Attribute(_, owner), name):
                    found.attributes.add(name)
                    found.taken.update([name] * (owner in aliases))
                case ast.Attribute(_, name):
                    found.attributes.add(name)
                case ast.Constant(str(text)):
                    found.texts.add(text)
                    # As in patch("stats.mean").
                    owner, _, name = text.rpartition(".")
                    found.taken.update([name] * (owner.rpartition(".")[2] in modules))
                case ast.Call(_, [ast.Name(owner), ast.Constant(str(name)), *_]):
                    found.taken.update([name] * (owner in aliases))  # As in getattr(stats, "mean").
    return found


def _imported(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each dotted name, and what it is called here."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        for alias in node.names:
            dotted = ".".join(filter(None, [getattr(node, "module", None), alias.name]))
            yield dotted, alias.asname or alias.name
    elif isinstance(node, ast.Call) and "import" in ast.unparse(node.func).lower():
        texts = (each.value for each in node.args[:1] if isinstance(each, ast.Constant))
        yield from ((str(text), str(text)) for text in texts)


def examples_in(docstring: str) -> Iterator[ast.AST]:
    with contextlib.suppress(ValueError):
        for example in doctest.DocTestParser().get_examples(docstring):
            with contextlib.suppress(SyntaxError):
                yield ast.parse(example.source)
