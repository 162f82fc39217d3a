"""Tells the solutions in a folder from its tests and their helpers, by following the imports."""

import ast
import fnmatch
import re
from pathlib import PurePosixPath

from autograder.course.plain_tests import doctests_in
from autograder.errors import UserError
from autograder.importing.hiding import HIDDEN_PATH
from autograder.importing.mentions import examples_in, mentions_in
from autograder.importing.source import SourceFolder, some
from autograder.kit.plain.sitting import TEST_FILES

# What sets a solution's path apart from that of the starter file which the tests import.
SOLVED = re.compile(r"(?i)[_-]?(?:solutions?|(?<![a-z])soln?(?![a-z])|reference)[_-]?")
FOR_TESTS = re.compile(r"(?i)conftest|helper|testing|fixture|(?:^|/)[\w-]*tests?(?:[_-]\w+)?/")


def is_test_file(path: str) -> bool:
    return any(fnmatch.fnmatch(PurePosixPath(path).name, pattern) for pattern in TEST_FILES)


def stem_of(path: str) -> str:
    return PurePosixPath(path).stem


class SourceLayout:
    def __init__(self, source: SourceFolder) -> None:
        self._source, self.code = source, [path for path in source.paths if path.endswith(".py")]
        # The files that pytest loads by itself.
        self.tests = [p for p in self.code if is_test_file(p) or stem_of(p) == "conftest"]
        # By the name that it has in the course: its path.
        self.solutions: dict[str, str] = {}
        self._found = list(self.tests)
        self._add_files_with_doctests()
        for path in self._found:
            for module in sorted(mentions_in([source.tree(path)]).modules):
                self._add(module, is_for_a_test=path not in self.solutions.values())
            self._found += [p for p in self._imported_by_doctests(path) if p not in self._found]
        if not self.solutions:
            raise UserError(
                f"{source.folder} has no solution file that a test imports, and none with "
                f"doctests. Tests are in files named {' or '.join(TEST_FILES)}."
            )

    @property
    def tests_and_helpers(self) -> list[str]:
        return [path for path in self._found if path not in self.solutions.values()]

    @property
    def helpers_of_doctests(self) -> list[str]:
        return [p for path in self.solutions.values() for p in self._imported_by_doctests(path)]

    @property
    def packages(self) -> list[str]:
        """The folders of the solutions that are imported as packages, from any level down."""
        files = (stem_of(file) for file, path in self.solutions.items() if "__init__" not in path)
        imported = mentions_in(map(self._source.tree, self._found)).modules - set(files)
        folders = [PurePosixPath(path).parts[:-1] for path in self.solutions.values()]
        return sorted(
            {
                ".".join(parts[start:end])
                for parts in folders
                for start in range(len(parts))
                for end in range(start + 1, len(parts) + 1)
                if parts[start] in imported
            }
        )

    def _add_files_with_doctests(self) -> None:
        others = (p for p in self.code if p not in self.tests and not FOR_TESTS.search(p))
        likely = (p for p in others if b">>> " in (self._source.folder / p).read_bytes())
        paths = [path for path in likely if self._doctests(path) and stem_of(path) != "__init__"]
        helpers = {p for path in paths for p in self._imported_by_doctests(path) if p != path}
        for stem in (stem_of(path) for path in paths if path not in helpers):
            self._add(SOLVED.sub("", stem) or stem, is_for_a_test=False)

    def _doctests(self, path: str) -> list[str]:
        return list(doctests_in({path: ast.unparse(self._source.tree(path))}).values())

    def _imported_by_doctests(self, path: str) -> list[str]:
        examples = (tree for text in self._doctests(path) for tree in examples_in(text))
        modules = mentions_in(examples).modules - {*map(stem_of, self.solutions)}
        return [other for other in self.code if stem_of(other) in modules]

    def _add(self, module: str, is_for_a_test: bool) -> None:
        named = [p for p in self.code if module in (stem_of(p), SOLVED.sub("", stem_of(p)))]
        helpers = [p for p in named if is_test_file(p) or is_for_a_test and self._is_helper(p)]
        paths = [path for path in named if path not in helpers]
        paths = [path for path in paths if SOLVED.search(path)] or paths
        if len(paths) > 1:
            raise UserError(f"{some(paths)} could each be the solution {module}.py. Keep one.")
        inits = (p for p in self.code if f"/{p}".endswith(f"/{module}/__init__.py"))
        for init in [p for p in inits if not FOR_TESTS.search(p) and p not in self._source.used]:
            self._source.used.add(init)
            tree = self._source.tree(init)
            if not paths and any(hasattr(node, "name") for node in tree.body):
                paths = [init]
            for inner in sorted(mentions_in([tree]).modules - {module}):
                self._add(inner, is_for_a_test=False)
        self.solutions |= {f"{module}.py": path for path in paths}
        self._found += [path for path in [*paths, *helpers] if path not in self._found]

    def _is_helper(self, path: str) -> bool:
        """A file with a test file of its own is a solution, whatever its name."""
        own_tests = {f"test_{stem_of(path)}", f"{stem_of(path)}_test"}
        if own_tests.intersection(map(stem_of, self.tests)):
            return False
        uses_pytest = "pytest" in mentions_in([self._source.tree(path)]).modules
        is_named_so = FOR_TESTS.search(path) or HIDDEN_PATH.search(path)
        return bool(is_named_so) or uses_pytest and not self._doctests(path)
