"""Finds the texts that students read."""

import ast
import io
import itertools
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from babel.messages.extract import extract

from autograder.authoring.prose import (
    Translate,
    docstring_text,
    translate_docstring,
    translate_file,
)
from autograder.course.bundle import Bundle
from autograder.course.files import files_under
from autograder.course.model import BUNDLED, PACKAGE, Assignment
from autograder.course.stubs import without_markers
from autograder.course.syntax import docstrings
from autograder.course.translations import read_catalogue
from autograder.errors import UserError
from autograder.kit.spec import TestSpec, is_plain

# Each English text, with the exercise or the file that it belongs to.
Texts = dict[str, str]
Owned = Iterator[tuple[str, str]]
# Functions that take a text for students, and which argument it is.
KEYWORDS = {"_": 0, "marked": 0, "assert_true": 1}
COMPARISONS = ("assert_match", "assert_form", "assert_at_least", "assert_at_most")
OPTIONS = ("tolerance", "relative", "gradients", "wrt", "axes", "padded")


def package_texts() -> Texts:
    files = {p: d for p, d in files_under(PACKAGE).items() if not p.startswith("bundled/")}
    shared = files_under(BUNDLED / "exercises" / "shared")
    return _first_owners(_marked_texts(files | shared), _written_texts(shared))


def assignment_texts(assignment: Assignment, bundle: Bundle, tests: list[TestSpec]) -> Texts:
    files = files_under(assignment.exercises_dir) | bundle.tests
    stubs = bundle.stubs
    files = {path: data for path, data in files.items() if not stays_as_written(path, bundle)}
    files |= {file: stub.encode() for file, stub in stubs.items()}
    return _first_owners(
        _written_texts({path: data for path, data in files.items() if path.endswith(".md")}),
        *(_docstring_texts(stub, file) for file, stub in stubs.items()),
        spoken_texts(files, bundle, tests),
        _written_texts({p: data for p, data in files.items() if not p.startswith("hidden/")}),
        # The references' comments, which a workspace's `solution` shows.
        _written_texts({f: without_markers(text).encode() for f, text in bundle.solutions.items()}),
        _texts_of_dropped(assignment),
    )


def _texts_of_dropped(assignment: Assignment) -> Owned:
    """Their translations stay in the catalogues, for when they come back."""
    dropped = {exercise.name for exercise in assignment.dropped}
    for path in sorted(assignment.solutions_dir.glob("*.po")) if dropped else ():
        for message in read_catalogue(path):
            yield from (
                (str(message.id), name) for name in message.auto_comments if name in dropped
            )


def stays_as_written(path: str, bundle: Bundle) -> bool:
    """Whether a file of an assignment is never translated."""
    return path in bundle.data or is_plain(path)


def spoken_texts(files: Mapping[str, bytes], bundle: Bundle, tests: list[TestSpec]) -> Owned:
    """The assignment's texts that are translated as the tests or the labs run."""
    for exercise in bundle.spec.exercises.values():
        purposes = [test.purpose for test in tests if test.exercise == exercise.name]
        for text in [*exercise.hints, *purposes, *(m.explanation for m in exercise.mistakes)]:
            yield text, exercise.name
    yield from _marked_texts({p: d for p, d in files.items() if not stays_as_written(p, bundle)})
    for path, data in bundle.tests.items():
        if path.endswith(".py") and not is_plain(path):
            yield from ((name, path) for name in _result_names(data))


def _first_owners(*listings: Owned) -> Texts:
    texts: Texts = {}
    for text, owner in itertools.chain(*listings):
        if text:
            texts.setdefault(text, owner)
    return texts


def _written_texts(files: Mapping[str, bytes]) -> Owned:
    for path, data in files.items():
        yield from ((text, path) for text in _asked_for(partial(translate_file, path, data)))


def _docstring_texts(stub: str, file: str) -> Owned:
    tree = ast.parse(stub)
    for node in docstrings(tree):
        top = next(top for top in tree.body if (top.end_lineno or 0) >= node.lineno)
        paragraphs = _asked_for(partial(translate_docstring, docstring_text(node)))
        yield from ((text, getattr(top, "name", file)) for text in paragraphs)


def _asked_for(rewrite: Callable[[Translate], object]) -> list[str]:
    """The texts that `rewrite` wants translated."""
    texts = []

    def note(text: str) -> str:
        texts.append(text)
        return text

    rewrite(note)
    return texts


def _result_names(test_file: bytes) -> Iterator[str]:
    """What the tests call the results that they check, as in `assert_match(square_mask=...)`."""
    for node in ast.walk(ast.parse(test_file)):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in COMPARISONS:
            yield from (each.arg for each in node.keywords if each.arg and each.arg not in OPTIONS)


def _marked_texts(files: Mapping[str, bytes]) -> Owned:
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
