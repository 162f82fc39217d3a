"""Tells whether an assignment's code has changed. Words, layout and locals' names do not count."""

import hashlib
from collections.abc import Iterable, Mapping

from autograder.course.bundle import Bundle
from autograder.course.edits import Edit, parsed
from autograder.course.syntax import bare_code


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def public_code_digest(bundle: Bundle) -> str:
    """A hash of all that the records of a release are made from."""
    tests = bundle.public_test_files
    mistakes = bare_edits(bundle, bundle.mistakes.values())
    code = bare_files(tests), bare_files(bundle.solutions), mistakes, bundle.spec.homes
    return digest(*code, *bundle.data_digest)


def bare_files(files: Mapping[str, bytes] | Mapping[str, str]) -> list[tuple[str, object]]:
    def bare(path: str, content: bytes | str) -> object:
        data = (content.encode() if isinstance(content, str) else content).replace(b"\r\n", b"\n")
        try:
            return bare_code(data.decode("utf-8-sig")) if path.endswith(".py") else data
        except (SyntaxError, ValueError):  # Running it will say what is wrong.
            return data

    return [(path, bare(path, files[path])) for path in sorted(files)]


def bare_edits(bundle: Bundle, edits: Iterable[Edit]) -> list[object]:
    """Each edit as written, and where it landed. With the solutions, that says what it does."""

    def places(edit: Edit) -> list[int]:
        code = parsed(bundle.solutions[edit.file])
        return [code.operands_before(splice.start) for splice in edit.splices]

    return [(edit.title, edit.exercise, edit.replacements, places(edit)) for edit in edits]
