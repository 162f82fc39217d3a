"""The libraries that an assignment names: whether they are installed, and whether it names all."""

import ast
import importlib.metadata
import sys
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from autograder.course.model import Assignment
from autograder.errors import Problems
from autograder.kit.spec import USUAL_LIBRARIES

# Every release installs these, or has them.
ALWAYS_THERE = sys.stdlib_module_names | {"numpy", "pytest", "_pytest", "typing_extensions", "nose"}


def installed_libraries(assignment: Assignment, problems: Problems) -> dict[str, list[str]]:
    """As AssignmentSpec.libraries has them."""
    if assignment.libraries is None:
        return {**USUAL_LIBRARIES}
    found, where = {}, f"{assignment.course_path}: the libraries of {assignment.name}"
    for written in assignment.libraries:
        try:
            wanted = Requirement(written)
        except InvalidRequirement:
            problems.add(f"{where}: write '{written}' as pip takes it, like pandas or pandas>=2.")
            continue
        wanted.name = package_of(wanted.name)
        if not (version := version_of(wanted.name)):
            problems.add(f"{where}: {written} is not installed here. Run: pip install '{wanted}'")
        elif not wanted.specifier.contains(version, prereleases=True):
            problems.add(f"{where}: {wanted.name} is {version} here. Run: pip install '{wanted}'")
        if wanted.name != "numpy":
            found[str(wanted)] = _modules_of(wanted.name)
    return found


def package_of(name: str) -> str:
    """What pip calls it. `name` may be that of a module, such as sklearn."""
    is_package = version_of(name) or name not in _packages_by_module()
    return canonicalize_name(name if is_package else _packages_by_module()[name][0])


@cache
def version_of(package: str) -> str:
    """Empty if it is not installed."""
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return ""


def versions_of(libraries: Collection[str]) -> dict[str, str]:
    return {name: version_of(name) for name in (Requirement(each).name for each in libraries)}


def _modules_of(package: str) -> list[str]:
    if package in USUAL_LIBRARIES:  # Reading every installed package's list takes a second.
        return USUAL_LIBRARIES[package]
    own = package.replace("-", "_")
    modules = [
        module
        for module, packages in _packages_by_module().items()
        if package in {str(canonicalize_name(each)) for each in packages} and module.isidentifier()
        if not module.startswith("_")
    ]
    return sorted(modules, key=lambda module: (module != own, module)) or [own]


@cache
def _packages_by_module() -> Mapping[str, list[str]]:
    return importlib.metadata.packages_distributions()


def unnamed_imports(files: Mapping[Path, bytes], known: Collection[str]) -> Iterator[str]:
    """A problem for each library that these files import, and that `known` lacks."""
    for path, source in files.items():
        for module in sorted(needed_modules(source) - ALWAYS_THERE - {*known}):
            yield (
                f"{path} imports {module}, which students would lack. Add {package_of(module)} to "
                "`libraries` in course.yaml."
            )


def needed_modules(source: bytes | str) -> set[str]:
    """The top-level names of what it imports, but for what it can do without."""
    try:
        waiting: list[ast.AST] = [ast.parse(source), *cell_code(source)]
    except (SyntaxError, ValueError):  # Running it says what is wrong.
        return set()
    found = set()
    for node in waiting:
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            found.add(str(node.module))
        elif not _may_not_run(node):
            waiting += ast.iter_child_nodes(node)
    return {name.partition(".")[0] for name in found}


def cell_code(test_file: bytes | str) -> Iterator[ast.AST]:
    """The code that a file of plain tests passes to the `cell` fixture."""
    for node in ast.walk(ast.parse(test_file)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "cell":
            texts = (each for each in ast.walk(node) if isinstance(each, ast.Constant))
            yield from (ast.parse(each.value) for each in texts if isinstance(each.value, str))


def _may_not_run(node: ast.AST) -> bool:
    if isinstance(node, ast.If):
        return any(word in ast.unparse(node.test) for word in ("__main__", "TYPE_CHECKING"))
    handlers = node.handlers if isinstance(node, ast.Try) else []
    return any(not isinstance(handler.body[-1], ast.Raise) for handler in handlers)
