"""Drafts an assignment from a folder of solution files and ordinary pytest tests."""

import ast
import functools
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from autograder.authoring.leaks import holds_solution_code
from autograder.course.files import HANDOUT
from autograder.course.plain_tests import fits
from autograder.errors import UserError
from autograder.importing.draft import Draft
from autograder.importing.hiding import HIDDEN, HIDDEN_PATH, split_tests
from autograder.importing.layout import FOR_TESTS, SourceLayout, is_test_file, stem_of
from autograder.importing.mentions import mentions_in
from autograder.importing.source import SourceFolder, some
from autograder.importing.stubbing import add_solutions


class FolderImport:
    def __init__(
        self, source: SourceFolder, name: str, given: Sequence[str], hidden: Sequence[str]
    ) -> None:
        self._source, self._layout = source, SourceLayout(source)
        self._hidden, self._unmet = hidden, set(hidden)
        self.draft = draft = Draft(name, packages=self._layout.packages)
        if draft.packages:
            draft.assumptions.append(
                f"The files of {some(draft.packages)} are released side by side. Their imports "
                "work as they are under pytest, but not in `python FILE`."
            )
        solutions = {file: source.folder / path for file, path in self._layout.solutions.items()}
        add_solutions(draft, solutions, [*map(source.tree, self._layout.tests_and_helpers)], given)
        source.used.update(self._layout.solutions.values())
        for path in self._layout.tests_and_helpers:
            self._add_test_file(path)
        self._settle_helpers()
        self._add_data()
        self._add_handout()
        if self._unmet:
            raise UserError(f"--hidden {min(self._unmet)} fits no test file, class or test.")

    def _is_hidden(self, path: str, test: str = "") -> bool:
        name = f"{path}::{test}" if test else path
        last = name.rpartition("::")[2]
        fitting = {p for p in self._hidden if fits(name, p) or fits(last.rpartition("/")[2], p)}
        self._unmet -= fitting
        # test_init_hidden may only be the test of init_hidden.
        own = [*map(stem_of, self.draft.solutions), *self.draft.exercises]
        for word in filter(HIDDEN_PATH.search, own):
            last = last.replace(word, "", 1)
        return bool(fitting or (HIDDEN if test else HIDDEN_PATH).search(last))

    def _add_test_file(self, path: str) -> None:
        draft, data, text = self.draft, self._source.take(path), self._source.text(path)
        if self._is_hidden(path):
            draft.hidden[path] = data
        elif file := is_test_file(path) and holds_solution_code(text, draft.solutions):
            draft.hidden[path] = data
            draft.assumptions.append(f"{path} is hidden, since it holds code of {file}.")
        else:
            try:
                parts = split_tests(text, functools.partial(self._is_hidden, path))
            except ValueError as error:
                raise UserError(f"{self._source.folder / path}: {error}.") from None
            draft.public[path] = parts[0].encode() if parts else data
            if parts:
                twin = re.sub(r"(?:_tests?)?\.py$", lambda end: f"_hidden{end[0]}", path, count=1)
                draft.hidden[twin] = parts[1].encode()

    def _settle_helpers(self) -> None:
        """A helper is public only if a public test leads to it."""
        draft, layout, source = self.draft, self._layout, self._source
        reached = [p for p in draft.public if p in (*layout.tests, *layout.helpers_of_doctests)]
        for path in reached:
            modules = mentions_in([ast.parse(draft.public[path])]).modules
            reached += [p for p in draft.public if stem_of(p) in modules and p not in reached]
        draft.hidden |= {p: draft.public.pop(p) for p in list(draft.public) if p not in reached}
        if helpers := [path for path in reached if path not in layout.tests]:
            draft.assumptions.append(f"These help the tests, and are released: {some(helpers)}.")
        for side in (draft.public, draft.hidden):
            inits = {str(PurePosixPath(path).with_name("__init__.py")) for path in side}
            inits -= {"__init__.py", *source.used}
            side |= {path: source.take(path) for path in layout.code if path in inits}

    def _add_data(self) -> None:
        draft, source = self.draft, self._source
        homes = {str(PurePosixPath(path).parent) for path in self._layout.solutions.values()}

        def named_by(codes: Sequence[bytes | str]) -> list[str]:
            return list(source.named_in(mentions_in(map(ast.parse, codes)).texts, homes))

        own = named_by(list(draft.solutions.values()))
        public, hidden = (named_by(list(side.values())) for side in (draft.public, draft.hidden))
        for path in dict.fromkeys([*own, *public, *hidden]):
            if path not in own and (path not in public or HIDDEN_PATH.search(path)):
                draft.hidden[path] = source.take(path)
            elif path not in own and FOR_TESTS.search(path):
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
