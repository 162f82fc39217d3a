"""Keeps the PO files in step with the texts that students read."""

import io
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import write_po

from autograder.authoring.texts import Texts, assignment_texts
from autograder.course.bundle import Bundle
from autograder.course.model import Assignment
from autograder.course.translations import REWORDED, read_catalogue, translations_in
from autograder.kit.spec import TestSpec

# Two texts with this share of their words in common are one text, reworded.
ALIKE = 0.5
PLACEHOLDER = re.compile(r"\{[a-z_]+(?::[^{}]*)?\}|%\(\w+\)s")


def update_catalogue(path: Path, language: str, texts: Texts) -> int:
    """Add new texts and retire old ones. Returns how many are left to translate."""
    old, new = read_catalogue(path), Catalog(locale=language, fuzzy=False, header_comment="#")
    reworded = _rewordings(old, texts)
    for text, owner in texts.items():
        earlier = reworded.get(text) or old.get(text) or old.obsolete.get(text)
        message = new.add(text, earlier.string if earlier else "", auto_comments=[owner])
        # Babel would add python-format to any text with a % in it.
        message.flags = set()
        if earlier and (earlier.fuzzy or text in reworded):
            _mark_for_review(message, earlier)
    # Kept as comments, in case the text comes back.
    retired = (m for m in [*old.obsolete.values(), *old] if m.id and m.id not in texts)
    new.obsolete.update({str(message.id): message for message in retired if message.string})
    file = io.BytesIO()
    write_po(file, new, width=100, omit_header=True)
    header = f'msgid ""\nmsgstr ""\n"Language: {language}\\n"\n'
    header += '"Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(header.encode() + file.getvalue().rstrip() + b"\n")
    return len(texts.keys() - translations_in(path).keys())


def follow_rewording(
    assignment: Assignment, bundle: Bundle, tests: list[TestSpec]
) -> Iterator[Path]:
    """Updates the assignment's catalogues for texts reworded, or changed back. Yields them."""
    for path in sorted(assignment.solutions_dir.glob("*.po")):
        texts = assignment_texts(assignment, bundle, tests)
        old = read_catalogue(path)
        if _rewordings(old, texts) or old.obsolete.keys() & texts.keys():
            update_catalogue(path, path.stem, texts)
            yield path


def _rewordings(old: Catalog, texts: Texts) -> dict[str, Message]:
    """Pairs each reworded text with the message of the one that it has replaced."""
    order = [str(message.id) for message in old if message.id]
    gone = {str(m.id): m for m in old if m.id and m.string and m.id not in texts}
    added = [text for text in texts if text not in old and text not in old.obsolete]
    in_its_place = set()
    for _, a, a_end, b, b_end in SequenceMatcher(None, order, list(texts), False).get_opcodes():
        if a_end - a == b_end - b:
            in_its_place |= set(zip(order[a:a_end], list(texts)[b:b_end], strict=True))
    pairs = [
        (_likeness(was, text), was, text)
        for text in added
        for was, message in gone.items()
        if message.auto_comments in ([], [texts[text]])
    ]
    found: dict[str, Message] = {}
    for likeness, was, text in sorted(pairs, reverse=True):
        if was in gone and text not in found and (likeness >= ALIKE or (was, text) in in_its_place):
            found[text] = gone.pop(was)
    return found


def _likeness(a: str, b: str) -> float:
    """The share of their words that two texts have in common, in order."""
    first, second = (re.findall(r"\w+", text.lower()) for text in (a, b))
    return SequenceMatcher(None, first, second, autojunk=False).ratio()


def _mark_for_review(message: Message, earlier: Message) -> None:
    """Marks a kept translation fuzzy. Students still see it if the English has changed little."""
    was, now = str(earlier.id), str(message.id)
    is_close = _likeness(was, now) >= ALIKE and _placeholders(was) == _placeholders(now)
    was_shown = not earlier.fuzzy or REWORDED in earlier.flags
    message.flags = {"fuzzy", REWORDED} if is_close and was_shown else {"fuzzy"}
    message.user_comments = earlier.user_comments if earlier.fuzzy else [f"Translated from: {was}"]


def _placeholders(text: str) -> set[str]:
    return set(PLACEHOLDER.findall(text))


def review_notes(path: Path) -> list[str]:
    """Says how many translations in a PO file wait for review, if any do."""
    waiting = [str(m.id) for m in read_catalogue(path) if m.id and m.fuzzy and REWORDED in m.flags]
    text = f"{path}: {len(waiting)} translation(s) of reworded texts are marked fuzzy for review"
    return [f"{text}, such as {waiting[0][:60]!r}."] if waiting else []


def translation_faults(path: Path, texts: Texts, may_be_absent: set[str]) -> list[str]:
    """What is wrong with a PO file. `may_be_absent` are owners whose texts need no translation."""
    done = translations_in(path)
    kinds = {
        "missing": [
            t for t, owner in texts.items() if t not in done and owner not in may_be_absent
        ],
        "stale (the English has changed)": [text for text in done if text not in texts],
        "with other {placeholders} than the English": [
            text
            for text, translation in done.items()
            if texts.get(text, "").endswith((".py", ".html"))
            if _placeholders(text) != _placeholders(translation)
        ],
    }
    return [
        f"{path}: {len(found)} translation(s) {kind}, such as {found[0][:60]!r}. "
        f"Run `autograder translate {path.stem}` and fill them in."
        for kind, found in kinds.items()
        if found
    ]
