"""Drafts an assignment from nbgrader's source notebooks."""

import ast
import base64
import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from autograder.course.files import HANDOUT
from autograder.course.libraries import cell_code
from autograder.course.stubs import stub_of
from autograder.course.syntax import FUNCTIONS, bound_by
from autograder.errors import UserError
from autograder.importing.draft import Draft, DraftExercise
from autograder.importing.graded_cells import GradedCell, test_file
from autograder.importing.mentions import mentions_in
from autograder.importing.source import SourceFolder, some
from autograder.importing.withholding import IMPORTS, Needs, Withholding, regions_in
from autograder.submissions.scripts import (
    ANSWERS,
    CourseCell,
    course_cells,
    file_for,
    in_place_of_a_test,
)
from autograder.submissions.tree import Unreadable

WHERE_TO_ANSWER = (
    '# Write each answer above its "Tested here" line: a test sees no later variable.\n'
)


@dataclass(frozen=True)
class AnswerCell:
    """A cell that students write in, and the top-level names that its solution sets."""

    cell: CourseCell
    names: list[str]
    tested: list[str]

    def request(self, file: str) -> str:
        """What the handout has in its place. It gives away no name that a test does not use."""
        return f"> Write {', '.join(f'`{name}`' for name in self.tested) or 'this'} in `{file}`."


class NotebookImport:
    def __init__(self, source: SourceFolder, paths: list[str], name: str) -> None:
        self._source, self.draft = source, Draft(name)
        self._handout: list[str] = []
        # Under each question: what students get, and the model answer.
        self._written: list[tuple[str, str]] = []
        for path in paths:
            try:
                self._add(path, course_cells(source.take(path)))
            except Unreadable as error:
                raise UserError(f"{source.folder / path} {error}.") from None
            except (SyntaxError, ValueError) as error:
                raise UserError(f"{source.folder / path}: {error}.") from None
        if not self.draft.exercises:
            raise UserError(
                f"{some(paths)} has no test cell with points below an answer cell. Mark the cells "
                "in nbgrader's Create Assignment toolbar, and name the source version."
            )
        self._add_texts()
        self._add_files()

    def _add(self, path: str, cells: list[CourseCell]) -> None:
        file, cells = file_for(PurePosixPath(path).name), [*map(_runnable, cells)]
        tests = [GradedCell(cell, cells[:at]) for at, cell in enumerate(cells) if cell.is_test]
        text, has_answers = self._script(file, cells, tests)
        draft = self.draft
        for name in [name for name, exercise in draft.exercises.items() if not exercise.points]:
            draft.left_out += draft.exercises.pop(name).tests
            draft.assumptions.append(f"The tests of {name} have no points, and are left out.")
        if not any(exercise.file == file for exercise in draft.exercises.values()):
            draft.left_out = [name for name in draft.left_out if f"test_{file[:-3]}" not in name]
            if has_answers or any(each.get("file") == file for each in draft.questions.values()):
                draft.released[file] = stub_of(text, path).encode()
                draft.kept_back[file] = text.encode()
            return
        draft.solutions[file] = text
        draft.public[f"test_{file}"] = test_file(file, tests, hidden=False).encode()
        if any(test.has_hidden_part for test in tests):
            hidden = test_file(file, tests, hidden=True)
            draft.hidden[f"test_{file[:-3]}_hidden.py"] = hidden.encode()
        draft.assumptions.append(
            f"The code cells of {path} are now {file}. Students may hand in that, or the notebook."
        )

    def _script(
        self, file: str, cells: list[CourseCell], tests: list[GradedCell]
    ) -> tuple[str, bool]:
        """Takes in each cell. Returns their code, and whether students write any of it."""
        used = mentions_in(test.tree for test in tests)
        needs, parts, answers = Needs(used.names, used.attributes), [], list[AnswerCell]()
        for cell in cells:
            if test := next((each for each in tests if each.cell is cell), None):
                advice = WHERE_TO_ANSWER * (test is tests[0])
                parts.append(advice + in_place_of_a_test(cell.id, test.public))
                self._attribute(file, test, answers)
            elif cell.is_code:
                code = self._code(cell, needs, answers)
                is_given = not answers or answers[-1].cell is not cell
                parts.append(code if is_given else f"# {self._title_of(cell)}\n{code}")
                shown = f"```python\n{cell.source.strip()}\n```" * bool(cell.source.strip())
                self._handout.append(shown if is_given else answers[-1].request(file))
            else:
                self._add_text(cell, file)
            if cell.points and not cell.is_test:
                where = {} if cell.is_answer and not cell.is_code else {"file": file}
                self.draft.questions[cell.id] = {"points": cell.points, **where}
        return "\n\n\n".join(filter(None, map(str.strip, parts))) + "\n", bool(answers)

    def _title_of(self, cell: CourseCell) -> str:
        """The heading that the handout has above it."""
        prose = re.sub(r"(?s)```.*?```", "", "\n".join(self._handout))
        headings = re.findall(r"(?m)^#+ (.+)", prose)
        return str(headings[-1]) if headings else cell.id

    def _code(self, cell: CourseCell, needs: Needs, answers: list[AnswerCell]) -> str:
        try:
            code = Withholding(cell.source)
            if regions_in(cell.source.split("\n"), "HIDDEN TESTS"):
                raise ValueError("it has hidden tests, but is no test cell")
            if not cell.is_answer and not code.has_markers:
                return cell.source
            own = [node for node in code.tree.body if code.is_marked(node) or not code.has_markers]
            own = [node for node in own if not isinstance(node, IMPORTS)]
            names = [name for node in own for name in sorted(bound_by([node]))]
            answers.append(AnswerCell(cell, names, sorted(needs.tested & set(names))))
            # A function that is marked by hand keeps its signature, though no test calls it.
            functions = {n.name for n in own if isinstance(n, FUNCTIONS) and cell.points}
            wanted = Needs(needs.tested | functions, needs.attributes)
            text = code.text(wanted, lambda node: node not in own, "# Write your code here.")
            ast.parse(stub_of(text, f"cell {cell.number}"))
        except SyntaxError as error:
            raise ValueError(f"cell {cell.number} or its stub is not Python: {error.msg}") from None
        except ValueError as error:
            raise ValueError(f"cell {cell.number}: {error}") from None
        return text

    def _attribute(self, file: str, test: GradedCell, answers: list[AnswerCell]) -> None:
        """A test is about a name that it uses from the nearest answer above it."""
        draft, used = self.draft, mentions_in([test.tree]).names
        tests = [f"test_{file}::{test.function}"] * test.has_public_part
        tests += [f"test_{file[:-3]}_hidden.py::{test.function}"] * test.has_hidden_part
        names = [
            (name in used, number, name.lower() in test.cell.id.lower(), place, name)
            for number, answer in enumerate(answers)
            for place, name in enumerate(answer.names)
            if name.isascii() and draft.exercises.get(name, DraftExercise(file)).file == file
        ]
        if not names or not tests:
            draft.left_out += tests
            text = "checks nothing" if names else "has no answer cell above it"
            draft.assumptions.append(f"The test cell {test.cell.id} {text}, and is left out.")
            return
        exercise = draft.exercises.setdefault(max(names)[-1], DraftExercise(file))
        exercise.points += test.cell.points
        exercise.tests += tests

    def _add_text(self, cell: CourseCell, file: str) -> None:
        lines = cell.source.split("\n")
        secret = [*regions_in(lines, "SOLUTION"), *regions_in(lines, "MARK SCHEME")]
        shown = "\n".join(line for i, line in enumerate(lines) if not any(i in r for r in secret))
        if cell.is_answer:
            prompt = shown if regions_in(lines, "SOLUTION") else ""
            heading = f"## {cell.id}"
            self._written.append((f"{heading}\n\n{prompt}".strip(), f"{heading}\n\n{cell.source}"))
            self._handout.append(f"> Answer this in `{ANSWERS}`, under *{cell.id}*.")
            return
        if secret:
            self._written.append(("", f"## {cell.id}\n\n{cell.source}"))
        for name, encoded in cell.attachments.items():
            path = f"figures/{file[:-3]}-{cell.number}-{re.sub(r'[^A-Za-z0-9.]', '_', name)}"
            self.draft.released[path] = base64.b64decode(encoded)
            shown = shown.replace(f"attachment:{name}", path)
        self._handout.append(shown.strip())

    def _add_texts(self) -> None:
        draft, handout = self.draft, "\n\n".join(filter(None, self._handout))
        title = "" if handout.startswith("# ") else f"# {draft.name}\n\n"
        draft.released[HANDOUT] = f"{title}{handout}\n".encode()
        draft.released |= {p: self._source.take(p) for p in self._source.linked_from(handout)}
        for index, side in enumerate((draft.released, draft.kept_back)):
            if texts := [pair[index] for pair in self._written if pair[index]]:
                side[ANSWERS] = ("\n\n".join(texts) + "\n").encode()
        if draft.questions:
            points = sum(question["points"] for question in draft.questions.values())
            draft.assumptions.append(
                f"Marked by hand, for {points:g} points: {some(draft.questions)}."
            )

    def _add_files(self) -> None:
        """The modules and the data beside the notebooks. What only hidden tests use is hidden."""
        draft, source = self.draft, self._source
        given: dict[str, bytes] = {}
        users: list[tuple[list[ast.AST], dict[str, bytes], dict[str, bytes]]] = [
            ([*map(ast.parse, draft.solutions.values())], given, draft.data),
            (
                [t for code in draft.public.values() for t in cell_code(code)],
                draft.public,
                draft.data,
            ),
            (
                [t for code in draft.hidden.values() for t in cell_code(code)],
                draft.hidden,
                draft.hidden,
            ),
        ]
        for trees, modules, data in users:
            for tree in trees:
                for file in (f"{name}.py" for name in sorted(mentions_in([tree]).modules)):
                    if file in source.unused() and file not in draft.solutions:
                        modules[file] = source.take(file)
                        trees.append(source.tree(file))
            named = set(source.named_in(mentions_in(trees).texts, ()))
            data |= {path: source.take(path) for path in source.unused() if path in named}
        draft.solutions |= {file: source.text(file) for file in given}
        if given:
            draft.assumptions.append(f"Students are given {some(given)}, as in nbgrader.")


def _runnable(cell: CourseCell) -> CourseCell:
    """A cell that only shows something need not be Python. It becomes a comment."""
    if cell.is_code and not (cell.is_answer or cell.is_test or "SOLUTION" in cell.source):
        try:
            ast.parse(cell.source)
        except SyntaxError:
            return replace(cell, source=re.sub("(?m)^", "# ", cell.source))
    return cell
