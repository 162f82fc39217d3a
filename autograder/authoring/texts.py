"""Finds the texts that students read."""

import ast
import io
from collections.abc import Iterator

from babel.messages.extract import extract

from autograder.authoring.prose import docstring_text, translate_docstring, translate_markdown
from autograder.course.bundle import Bundle, files_under
from autograder.course.model import BUNDLED, PACKAGE, Assignment
from autograder.course.stubs import stub_of
from autograder.course.syntax import docstrings
from autograder.errors import UserError
from autograder.kit.spec import TestSpec

# Each English text, with the exercise or the file that it belongs to.
Texts = dict[str, str]
# Functions that take a text for students, and which argument it is.
KEYWORDS = {"_": 0, "marked": 0, "assert_true": 1}


def package_texts() -> Texts:
    files = {p: d for p, d in files_under(PACKAGE).items() if not p.startswith("bundled/")}
    return dict(_marked_texts(files | files_under(BUNDLED / "exercises" / "shared")))


def assignment_texts(assignment: Assignment, bundle: Bundle, tests: list[TestSpec]) -> Texts:
    texts: Texts = {}

    def note(owner: str, text: str) -> str:
        return texts.setdefault(text, owner) if text else ""

    files = files_under(assignment.exercises_dir) | bundle.tests
    for path in (path for path in files if path.endswith(".md")):
        markdown = files[path].decode("utf-8-sig").replace("\r\n", "\n")
        translate_markdown(markdown, lambda text, path=path: note(path, text))  # type: ignore[misc]
    for file, solution in bundle.solutions.items():
        tree = ast.parse(stub_of(solution, file))
        for node in docstrings(tree):
            top = next(t for t in tree.body if (t.end_lineno or 0) >= node.lineno)
            owner = getattr(top, "name", file)
            translate_docstring(docstring_text(node), lambda text, o=owner: note(o, text))  # type: ignore[misc]
    for exercise in bundle.spec.exercises.values():
        purposes = [test.purpose for test in tests if test.exercise == exercise.name]
        for text in [*exercise.hints, *purposes, *(m.explanation for m in exercise.mistakes)]:
            note(exercise.name, text)
    for text, path in _marked_texts(files):
        note(path, text)
    return texts


def _marked_texts(files: dict[str, bytes]) -> Iterator[tuple[str, str]]:
    for path, data in files.items():
        if path.endswith(".py"):
            yield from ((text, path) for text in _python_texts(data, path))
        elif path.endswith(".html"):
            for _line, text, *_rest in extract("jinja2.ext:babel_extract", io.BytesIO(data)):
                yield str(text), path


def _python_texts(source: bytes, path: str) -> Iterator[str]:
    """The texts that are marked in Python source. Babel's extractor misses those in f-strings."""
    try:
        calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        place = KEYWORDS.get(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))
        if place is not None and len(call.args) > place:
            text = call.args[place]
            if isinstance(text, ast.Constant) and isinstance(text.value, str):
                yield text.value
