"""Decides what students get of each solution file: stubs of what is tested, and what is given."""

import ast
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.course.files import read_text
from autograder.course.plain_tests import doctests_in
from autograder.course.stubs import stub_of
from autograder.course.syntax import bound_by
from autograder.course.yaml_files import suggest
from autograder.errors import UserError
from autograder.importing.draft import Draft, DraftExercise
from autograder.importing.mentions import examples_in, mentions_in
from autograder.importing.source import some
from autograder.importing.withholding import IMPORTS, Needs, Withholding


def add_solutions(
    draft: Draft, paths: Mapping[str, Path], tests: Sequence[ast.AST], given: Sequence[str]
) -> None:
    """Each name that the tests use becomes an exercise for now, with no test yet."""
    sources = {file: read_text(path) for file, path in paths.items()}
    trees = {file: _parsed(sources[file], paths[file]).tree for file in paths}
    defined = {file: _definitions(tree) for file, tree in trees.items()}
    needs = _needs(draft, sources, tests)
    given_files = _note_given(given, trees, needs)
    asked = needs.tested & set().union(*defined.values()) - needs.given
    withheld = _mark(draft, sources, paths, needs, given_files)
    stubs = {file: stub_of(draft.solutions[file], file) for file in defined}
    for file, names in defined.items():
        stub = _definitions(ast.parse(stubs[file]))
        for name in (n for n in names if n in asked and file not in given_files):
            if ast.dump(stub[name]) == ast.dump(names[name]):
                needs.given.add(name)
            elif name in draft.exercises:
                raise UserError(
                    f"{draft.exercises[name].file} and {file} both define {name}, and an "
                    "exercise's name must be its own. Rename one, or import the two apart."
                )
            else:
                draft.exercises[name] = DraftExercise(file)
    advice = "To hand one out, import again with --replace --given NAME."
    if withheld := [*withheld, *draft.private]:
        draft.assumptions.append(
            f"No test uses these, so they are withheld: {some(withheld)}. {advice}"
        )
    released = "\n".join(stubs[file] for file in stubs if file not in draft.private)
    if spoken_of := _named_in(released, withheld):
        draft.assumptions.append(
            f"A stub's text speaks of what students will not have: {some(spoken_of)}. "
            "Hand it out, or say in the docstring what it is."
        )
    if whole := sorted(needs.given - set(given)):
        draft.assumptions.append(
            f"These are released whole, as a stub needs them or they hide nothing: {some(whole)}."
        )


def _named_in(text: str, withheld: Sequence[str]) -> list[str]:
    """Only names that read as code count: a helper called `total` is also an ordinary word."""
    code = (name for name in withheld if not (name.isalpha() and name.islower()))
    return [name for name in code if re.search(rf"\b{re.escape(name)}\b", text)]


def _parsed(source: str, path: Path) -> Withholding:
    try:
        return Withholding(source)
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None
    except ValueError as error:
        raise UserError(f"{path}: {error}.") from None


def _definitions(tree: ast.Module) -> dict[str, ast.stmt]:
    """What a script sets up for itself under `if __name__ == "__main__"` is not among them."""
    own = (
        n for n in tree.body if not isinstance(n, IMPORTS) and "__main__" not in ast.unparse(n)[:40]
    )
    return {name: node for node in own for name in sorted(bound_by([node]))}


def _needs(draft: Draft, sources: Mapping[str, str], tests: Sequence[ast.AST]) -> Needs:
    modules = [file.removesuffix(".py") for file in sources]
    by_tests = mentions_in(tests, [*modules, *(p.rpartition(".")[2] for p in draft.packages)])
    # A private helper's examples go with it.
    doctests = {name: text for name, text in doctests_in(sources).items() if _is_public(name)}
    by_doctests = mentions_in(tree for text in doctests.values() for tree in examples_in(text))
    documented = {name.split("::")[1] for name in doctests}
    tested = by_tests.taken | by_doctests.names | documented
    # Where a file lies is no part of an answer.
    statements = (node for text in sources.values() for node in ast.parse(text).body)
    paths = [n for n in statements if isinstance(n, ast.Assign) and "__file__" in ast.unparse(n)]
    return Needs(tested, by_tests.attributes | by_doctests.attributes, bound_by(paths))


def _is_public(doctest: str) -> bool:
    return not any(part[0] == "_" != part[-1] for part in doctest.split("::")[1:])


def _note_given(given: Sequence[str], trees: Mapping[str, ast.Module], needs: Needs) -> set[str]:
    """Returns the files that are given whole."""
    nodes = [node for tree in trees.values() for node in tree.body]
    classes = (node for node in nodes if isinstance(node, ast.ClassDef))
    names = bound_by(nodes) | {f"{c.name}.{name}" for c in classes for name in bound_by(c.body)}
    files = {name: Path(name).name for name in given if Path(name).name in trees}
    for name in (name for name in given if name not in files and name not in names):
        raise UserError(
            f"--given {name} is no solution file, and no name that one defines. "
            f"{suggest(name, sorted([*trees, *names]))}"
        )
    needs.given |= set(given) - files.keys()
    return set(files.values())


def _mark(
    draft: Draft,
    sources: Mapping[str, str],
    paths: Mapping[str, Path],
    needs: Needs,
    given_files: set[str],
) -> list[str]:
    """Marks the solutions again and again, until the stubs have all that they read."""
    while True:
        files = {file: _parsed(text, paths[file]) for file, text in sources.items()}
        defined = {file: _definitions(each.tree) for file, each in files.items()}
        wanted = needs.tested | needs.given
        needs.unavailable = {f"{f[:-3]}.{n}" for f in files for n in defined[f].keys() - wanted}
        draft.private = [
            file
            for file, each in files.items()
            if wanted.isdisjoint(defined[file]) and file not in given_files and not each.has_markers
        ]
        needs.unavailable |= {file[:-3] for file in draft.private}
        needs.unavailable -= {f"{f[:-3]}.{n}" for f in given_files for n in defined[f]}
        for file, each in files.items():
            is_whole = file in given_files or file in draft.private
            text = each.text(needs, lambda node: bool(bound_by([node]) & needs.given))
            draft.solutions[file] = sources[file] if is_whole else text
        stubs = [_stub(draft, file, paths[file]) for file in files if file not in draft.private]
        read = mentions_in(stubs, [file[:-3] for file in files])
        nodes = {n: node for f in files if f not in given_files for n, node in defined[f].items()}
        missing = (read.taken | _free_names(stubs)) & nodes.keys() - wanted
        if not missing:
            own = (
                each for file, each in files.items() if file not in (*given_files, *draft.private)
            )
            return [name for each in own for name in each.withheld]
        # A base class is for students to write too. A default or a decorator must simply work.
        classes = {name for name in missing if isinstance(nodes[name], ast.ClassDef)}
        needs.tested |= classes
        needs.given |= missing - classes


def _stub(draft: Draft, file: str, path: Path) -> ast.Module:
    try:
        return ast.parse(stub_of(draft.solutions[file], str(path)))
    except SyntaxError as error:
        raise UserError(
            f"{path}: its stub would not be Python ({error.msg}). Put solution markers around "
            "whole statements, and each statement on a line of its own."
        ) from None


def _free_names(stubs: Sequence[ast.Module]) -> set[str]:
    """The names that their statements read and do not set for themselves."""
    found: set[str] = set()
    for statement in (node for stub in stubs for node in stub.body):
        inside = list(ast.walk(statement))
        names = [node for node in inside if isinstance(node, ast.Name)]
        own = {node.arg for node in inside if isinstance(node, ast.arg)}
        own |= {node.id for node in names if not isinstance(node.ctx, ast.Load)}
        found |= {node.id for node in names} - own
    return found
