"""Gettext catalogues: the package's own messages, and each assignment's texts."""

import contextlib
import functools
from pathlib import Path
from string import Formatter

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileError, read_po

from autograder.course.model import PACKAGE, Assignment
from autograder.course.yaml_files import suggest
from autograder.errors import UserError
from autograder.kit import i18n

LOCALE = PACKAGE / "locale"
# Flags a translation whose English has changed a little. It is shown while it waits for review.
REWORDED = "reworded"


def messages_path(course_path: Path, language: str) -> Path:
    """The PO file for the grader's own messages. A course can bring one, for a new language."""
    is_checkout = course_path.parent == PACKAGE.parent
    return (LOCALE if is_checkout else course_path.parent / "locale") / f"{language}.po"


def assignment_catalogue_path(assignment: Assignment, language: str) -> Path:
    return assignment.solutions_dir / f"{language}.po"


def read_catalogue(path: Path) -> Catalog:
    if not path.exists():
        return Catalog()
    try:
        with path.open("rb") as file:
            return read_po(file, abort_invalid=True)
    except (PoFileError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is not a valid PO file (saved as UTF-8): {error}") from None


def translations_in(path: Path) -> dict[str, str]:
    return dict(_translations_in(path, path.stat().st_mtime_ns if path.exists() else 0))


@functools.cache
def _translations_in(path: Path, modified: int) -> dict[str, str]:
    messages = read_catalogue(path)
    return {str(m.id): str(m.string) for m in messages if m.id and m.string and _is_shown(m)}


def _is_shown(message: Message) -> bool:
    return not message.fuzzy or REWORDED in message.flags


def catalogue_for(assignment: Assignment) -> dict[str, str]:
    """English to the assignment's language. A text without a translation stays as it is."""
    if assignment.language == "en":
        return {}
    paths = [
        LOCALE / f"{assignment.language}.po",
        messages_path(assignment.course_path, assignment.language),
        assignment_catalogue_path(assignment, assignment.language),
    ]
    if not any(path.exists() for path in paths):
        known = ["en", *(path.stem for path in LOCALE.glob("*.po"))]
        raise UserError(
            f"There is no translation for the language '{assignment.language}'. "
            f"{suggest(assignment.language, known)}"
        )
    _check_placeholders(paths[1])
    return {english: text for path in paths for english, text in translations_in(path).items()}


def _check_placeholders(path: Path) -> None:
    """Refuses a translation with unknown placeholders, which would crash on a student's machine."""

    def placeholders(text: str) -> set[tuple[str, str | None]]:
        return {(name, form) for _, name, form, _ in Formatter().parse(text) if name is not None}

    for english, text in translations_in(path).items():
        with contextlib.suppress(ValueError):
            if placeholders(text) <= placeholders(english):
                continue
        raise UserError(
            f"{path}: the translation of {english[:60]!r} has other {{placeholders}} than the "
            "English. Copy them as they are."
        )


def use_language(assignment: Assignment) -> None:
    i18n.use(catalogue_for(assignment))
