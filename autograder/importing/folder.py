"""Drafts an assignment from a folder of solution files and ordinary pytest tests."""

import ast
import fnmatch
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from autograder.authoring.leaks import holds_solution_code
from autograder.course.bundle import HANDOUT
from autograder.course.plain_tests import doctests_in, fits
from autograder.errors import UserError
from autograder.importing.draft import Draft
from autograder.importing.hiding import HIDDEN, HIDDEN_PATH, split_tests
from autograder.importing.mentions import examples_in, mentions_in
from autograder.importing.source import SourceFolder, some
from autograder.importing.stubbing import add_solutions
from autograder.kit.plain.sitting import TEST_FILES

# What sets a solution's path apart from that of the starter file which the tests import.
SOLVED = re.compile(r"(?i)[_-]?(?:solutions?|(?<![a-z])soln?(?![a-z])|reference)[_-]?")
HELPER = re.compile(r"(?i)conftest|helper|testing|fixture|(?:^|/)[\w-]*tests?(?:[_-]\w+)?/")


def is_test_file(path: str) -> bool:
    return any(fnmatch.fnmatch(PurePosixPath(path).name, pattern) for pattern in TEST_FILES)


class FolderImport:
    def __init__(
        self, source: SourceFolder, name: str, given: Sequence[str], hidden: Sequence[str]
    ) -> None:
        self._source, self.draft = source, Draft(name)
        self._hidden, self._unmet = hidden, set(hidden)
        self._code = [path for path in source.paths if path.endswith(".py")]
        tests = [p for p in self._code if is_test_file(p) or p.split("/")[-1] == "conftest.py"]
        # By the name that it has in the course: its path.
        self._solutions: dict[str, str] = {}
        self._support = self._follow_imports(tests)
        if not self._solutions:
            raise UserError(
                f"{source.folder} has no solution file that a test imports, and none with "
                f"doctests. Tests are in files named {' or '.join(TEST_FILES)}."
            )
        self._find_packages()
        solutions = {file: source.folder / path for file, path in self._solutions.items()}
        add_solutions(self.draft, solutions, [*map(source.tree, self._support)], given)
        source.used.update(self._solutions.values())
        self._add_tests(tests)
        self._add_data()
        self._add_handout()
        if self._unmet:
            raise UserError(f"--hidden {min(self._unmet)} fits no test file, class or test.")

    def _follow_imports(self, tests: list[str]) -> list[str]:
        """Finds the solutions. Returns the tests, with the helpers that they import."""
        found = list(tests)
        others = [p for p in self._code if p not in tests and not HELPER.search(p)]
        others = [p for p in others if b">>> " in (self._source.folder / p).read_bytes()]
        helpers = [
            helper
            for path in others
            for helper in self._helpers_of_doctests(path)
            if helper != path
        ]
        for path in [path for path in others if path not in helpers]:
            module = SOLVED.sub("", PurePosixPath(path).stem) or PurePosixPath(path).stem
            if doctests_in({path: ast.unparse(self._source.tree(path))}) and module != "__init__":
                self._add_module(module, found, is_for_a_test=False)
        for path in found:
            for module in sorted(mentions_in([self._source.tree(path)]).modules):
                self._add_module(module, found, path not in self._solutions.values())
            found += [p for p in self._helpers_of_doctests(path) if p not in found]
        return [path for path in found if path not in self._solutions.values()]

    def _helpers_of_doctests(self, path: str) -> list[str]:
        """The files that only the examples in this solution import."""
        texts = doctests_in({path: ast.unparse(self._source.tree(path))}).values()
        modules = mentions_in(tree for text in texts for tree in examples_in(text)).modules
        others = (p for p in self._code if p not in self._solutions.values())
        return [other for other in others if PurePosixPath(other).stem in modules]

    def _add_module(self, module: str, found: list[str], is_for_a_test: bool) -> None:
        stems = {path: PurePosixPath(path).stem for path in self._code}
        paths = [p for p, stem in stems.items() if module in (stem, SOLVED.sub("", stem))]
        inits = [p for p in self._code if f"/{p}".endswith(f"/{module}/__init__.py")]
        helpers = [p for p in paths if is_for_a_test and self._is_helper(p) or is_test_file(p)]
        paths = [path for path in paths if path not in helpers]
        paths = [path for path in paths if SOLVED.search(path)] or paths
        if len(paths) > 1:
            raise UserError(f"{some(paths)} could each be the solution {module}.py. Keep one.")
        for init in (path for path in inits if not HELPER.search(path)):
            self._source.used.add(init)
            tree = self._source.tree(init)
            if not paths and any(hasattr(node, "name") for node in tree.body):
                paths = [init]
            for inner in sorted(mentions_in([tree]).modules - {module}):
                self._add_module(inner, found, is_for_a_test=False)
        self._solutions.update({f"{module}.py": path for path in paths})
        found += [path for path in [*paths, *helpers] if path not in found]

    def _is_helper(self, path: str) -> bool:
        modules = mentions_in([self._source.tree(path)]).modules
        is_for_testing = bool(
            modules & {"pytest", "hypothesis"}
        ) and ">>> " not in self._source.text(path)
        return bool(HELPER.search(path) or HIDDEN_PATH.search(path)) or is_for_testing

    def _find_packages(self) -> None:
        """The folders of the solutions that are imported as packages, from any level down."""
        trees = map(self._source.tree, [*self._support, *self._solutions.values()])
        own_files = (f[:-3] for f, path in self._solutions.items() if "__init__" not in path)
        imported = mentions_in(trees).modules - set(own_files)
        folders = [PurePosixPath(path).parts[:-1] for path in self._solutions.values()]
        self.draft.packages = sorted(
            {
                ".".join(parts[start:end])
                for parts in folders
                for start in range(len(parts))
                for end in range(start + 1, len(parts) + 1)
                if parts[start] in imported
            }
        )
        if self.draft.packages:
            self.draft.assumptions.append(
                f"The files of {some(self.draft.packages)} are released side by side. Their "
                "imports work as they are under pytest, but not in `python FILE`."
            )

    def _is_hidden(self, name: str, usual: re.Pattern[str]) -> bool:
        last = name.rpartition("::")[2]
        fitting = {p for p in self._hidden if fits(name, p) or fits(last.rpartition("/")[2], p)}
        self._unmet -= fitting
        return bool(fitting or usual.search(last))

    def _add_tests(self, tests: list[str]) -> None:
        draft, source = self.draft, self._source
        for path in self._support:
            data, text = source.take(path), source.text(path)
            if self._is_hidden(path, HIDDEN_PATH) or self._holds_a_solution(path, text):
                draft.hidden[path] = data
                continue
            try:
                parts = split_tests(text, lambda t, p=path: self._is_hidden(f"{p}::{t}", HIDDEN))  # type: ignore[misc]
            except ValueError as error:
                raise UserError(f"{source.folder / path}: {error}.") from None
            draft.public[path] = parts[0].encode() if parts else data
            if parts:
                twin = re.sub(r"(?:_tests?)?\.py$", lambda end: f"_hidden{end[0]}", path, count=1)
                draft.hidden[twin] = parts[1].encode()
        # A helper is public only if a public test leads to it.
        for_doctests = [
            p for own in self._solutions.values() for p in self._helpers_of_doctests(own)
        ]
        reached = [path for path in draft.public if path in (*tests, *for_doctests)]
        for path in reached:
            modules = mentions_in([ast.parse(draft.public[path])]).modules
            reached += [
                p for p in draft.public if PurePosixPath(p).stem in modules and p not in reached
            ]
        draft.hidden |= {p: draft.public.pop(p) for p in list(draft.public) if p not in reached}
        for side in (draft.public, draft.hidden):
            inits = {str(PurePosixPath(path).with_name("__init__.py")) for path in side}
            inits -= {"__init__.py", *source.used}
            side |= {path: source.take(path) for path in self._code if path in inits}

    def _holds_a_solution(self, path: str, text: str) -> bool:
        if found := is_test_file(path) and holds_solution_code(text, self.draft.solutions):
            self.draft.assumptions.append(f"{path} is hidden, since it holds code of {found}.")
        return bool(found)

    def _add_data(self) -> None:
        draft, source = self.draft, self._source
        homes = {str(PurePosixPath(path).parent) for path in self._solutions.values()}

        def named_by(codes: Sequence[bytes | str]) -> list[str]:
            return list(source.named_in(mentions_in(map(ast.parse, codes)).texts, homes))

        own = named_by(list(draft.solutions.values()))
        public, hidden = (named_by(list(side.values())) for side in (draft.public, draft.hidden))
        for path in dict.fromkeys([*own, *public, *hidden]):
            if path not in own and (path not in public or HIDDEN_PATH.search(path)):
                draft.hidden[path] = source.take(path)
            elif path not in own and HELPER.search(path):
                draft.public[path] = source.take(path)
            else:
                draft.data[path] = source.take(path)
        for home in homes if any("__file__" in text for text in draft.solutions.values()) else ():
            # The solutions move to the top, so what lay beside them does too.
            beside = (path for path in own if path.startswith(f"{home}/"))
            draft.data |= {path.removeprefix(f"{home}/"): source.take(path) for path in beside}

    def _add_handout(self) -> None:
        names = (HANDOUT.lower(), "instructions.md", "assignment.md", "handout.md")
        for path in [path for path in self._source.paths if path.lower() in names][:1]:
            self._source.used.add(path)
            self.draft.released[HANDOUT] = (text := self._source.text(path)).encode()
            for picture in self._source.linked_from(text):
                self.draft.released[picture] = self._source.take(picture)
            self.draft.assumptions.append(f"{path} is the handout.")
