"""The one Jinja environment. Everything that a template prints is escaped."""

import hashlib
import os
import re
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from autograder.kit.i18n import _
from autograder.reports import wording


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["_"] = _
    spellings = ("number", "as_typed", "signed", "moment", "grade", "causes", "called", "told")
    environment.filters |= {name: getattr(wording, name) for name in spellings}
    environment.filters["laid_out"] = _laid_out
    return environment


@cache
def design_version() -> str:
    """A hash of the templates and of the code that fills them."""
    here = Path(__file__).parent
    paths = sorted([*here.glob("*.py"), *here.glob("templates/*.*")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def link_from(folder: Path, path: Path) -> str:
    """The address of a file, for a page in this folder."""
    return quote(os.fsencode(path.relative_to(folder).as_posix()))


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def _laid_out(message: str) -> Markup:
    """A message in which only the sentences wrap. Its indented lines are matrices and code."""
    parts = re.split(r"(?m)((?:^    .*\n?)+)", message)
    fixed = Markup('<span class="ag-fixed">{}</span>')
    return Markup().join(fixed.format(part) if i % 2 else part for i, part in enumerate(parts))
