"""The one Jinja environment. Everything that a template prints is escaped."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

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
    for spell in (wording.number, wording.signed, wording.moment, wording.grade, wording.causes):
        environment.filters[spell.__name__] = spell
    return environment


@cache
def design_version() -> str:
    """A hash of the templates and of the code that fills them."""
    here = Path(__file__).parent
    paths = sorted([*here.glob("*.py"), *here.glob("templates/*")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
