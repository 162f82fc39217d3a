"""Translates what students read. Write `_("... {name} ...").format(name=...)`."""

from __future__ import annotations  # It also tells a student that their Python is too old.

from collections.abc import Mapping

_catalogue: dict[str, str] = {}


def use(catalogue: Mapping[str, str]) -> None:
    _catalogue.clear()
    _catalogue.update(catalogue)


def _(english: str) -> str:
    return _catalogue.get(english, english)


def marked(english: str) -> str:
    """Lists a text for translation here, to be passed to `_` later."""
    return english
