"""Translates what students read. Write `_("... {name} ...").format(name=...)`."""

from __future__ import annotations  # It also tells a student that their Python is too old.

import re
from collections.abc import Mapping

_catalogue: dict[str, str] = {}


def use(catalogue: Mapping[str, str]) -> None:
    _catalogue.clear()
    _catalogue.update(catalogue)


def _(english: str) -> str:
    return _catalogue.get(english, english)


def result_label(name: str) -> str:
    """What a test calls a result, translated. An index or a key after it stays as it is."""
    return re.sub(r"^\w+", lambda word: _(word[0]), name)


def marked(english: str) -> str:
    """Lists a text for translation here, to be passed to `_` later."""
    return english
