"""Splits handouts and docstrings into paragraphs, the unit of translation, and rebuilds them."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable

from autograder.course.syntax import docstrings
from autograder.kit.text import width

Translate = Callable[[str], str]
FENCED_OR_PARAGRAPH = re.compile(
    r"^```.*?^```[ \t]*$|^(?:(?!```)[^\n]*\S[^\n]*(?:\n|\Z))+", re.M | re.S
)
COLUMNS = 96
# Between two ASCII symbols, as in `(B, T - 1)`, unless a sentence ends there.
SPACE_IN_FORMULA = re.compile(r"(?<=[!-~])(?<![^ -~][.,:]) (?=[!-~])")


def translate_markdown(text: str, translate: Translate) -> str:
    def paragraph(found: re.Match[str]) -> str:
        english = found[0].rstrip("\n")
        if english.startswith(("```", "    ", "$$")) or not re.search("[A-Za-z]{2}", english):
            return found[0]
        return translate(english) + found[0][len(english) :]

    return FENCED_OR_PARAGRAPH.sub(paragraph, text)


def translate_docstring(docstring: str, translate: Translate) -> str:
    paragraphs = inspect.cleandoc(docstring).split("\n\n")
    return "\n\n".join(p if p.lstrip().startswith(">>>") else translate(p) for p in paragraphs)


def translate_source(source: str, translate: Translate) -> str:
    lines = source.split("\n")
    for node in reversed(docstrings(ast.parse(source))):
        english = docstring_text(node)
        text = translate_docstring(english, translate)
        if text != inspect.cleandoc(english):
            body = "\n".join(map(_wrapped, text.replace("\\", "\\\\").split("\n")))
            body = body.replace('"""', '\\"\\"\\"')
            closing = '\n"""' if "\n" in body or body.endswith('"') else '"""'
            literal = textwrap.indent(f'"""{body}{closing}', " " * node.col_offset)
            lines[node.lineno - 1 : node.end_lineno] = [literal]
    return "\n".join(lines)


def docstring_text(node: ast.stmt) -> str:
    assert isinstance(node, ast.Expr)
    return str(ast.literal_eval(node.value))


def _wrapped(line: str) -> str:
    if width(line) <= COLUMNS or line.isascii():
        return line
    indent = line[: len(line) - len(line.lstrip())]
    letters = COLUMNS * len(line) // width(line) - 8
    text = indent + SPACE_IN_FORMULA.sub("\0", line.lstrip())
    return textwrap.fill(
        text, letters, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    ).replace("\0", " ")
