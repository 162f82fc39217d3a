"""Turns a release's Markdown into pages that need no network. The browser draws the formulas."""

import html
import re
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from autograder.course.files import HANDOUT

PAGE = Path(__file__).with_name("files") / "handout.html"
LINK_TO_HANDOUT = re.compile(r'(href="(?:[\w.-]+/)*README)\.md"')


def with_pages(files: Mapping[str, bytes], language: str) -> dict[str, bytes]:
    """The files, with a README.html beside each README.md that has none of its own."""
    pages = {
        f"{path.removesuffix('.md')}.html": page_of(
            data.decode(errors="replace"), language
        ).encode()
        for path, data in files.items()
        if Path(path).name == HANDOUT
    }
    return {**pages, **files}


def page_of(markdown: str, language: str) -> str:
    reader = MarkdownIt("commonmark", {"highlight": _coloured}).enable("table")
    reader.use(dollarmath_plugin, allow_space=False, allow_digits=False, renderer=_formula)
    title = re.search(r"(?m)^# (.+)", markdown)
    return Template(PAGE.read_text(encoding="utf-8")).substitute(
        language=language.replace("_", "-"),
        title=html.escape(title[1] if title else ""),
        body=LINK_TO_HANDOUT.sub(r'\1.html"', reader.render(markdown)),
    )


def _coloured(code: str, language: str, attributes: str) -> str:
    if language not in ("python", "pycon"):
        return ""
    return highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True))


def _formula(latex: str, options: dict[str, Any]) -> str:
    try:
        return convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # Its errors share no base class. The source still says what is meant.
        return f"<code>{html.escape(latex)}</code>"
