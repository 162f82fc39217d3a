"""Splits handouts, code and figures into the texts that are translated, and rebuilds them."""

import ast
import html
import inspect
import io
import re
import textwrap
import tokenize
from collections.abc import Callable
from pathlib import PurePosixPath

from autograder.course.syntax import docstrings
from autograder.kit.text import width

Translate = Callable[[str], str]
FENCED_OR_PARAGRAPH = re.compile(
    r"^```.*?^```[ \t]*$|^(?:(?!```)[^\n]*\S[^\n]*(?:\n|\Z))+", re.M | re.S
)
FIGURE_LABEL = re.compile(r"(<(?:text|tspan)\b[^>]*>)([^<]*[a-z]{3}[^<]*)")
# A comment with a word in it, which is no instruction to a tool.
WORDED_COMMENT = re.compile(r"# (?!noqa|type:|fmt:|ruff:).*\b[a-z]{3,}\b")
COLUMNS = 96
# Between two ASCII symbols, as in `(B, T - 1)`, unless a sentence ends there.
SPACE_IN_FORMULA = re.compile(r"(?<=[!-~])(?<![^ -~][.,:]) (?=[!-~])")


def translate_file(path: str, data: bytes, translate: Translate) -> bytes:
    """A file of an assignment, in another language. Only the words for its reader change."""
    in_python = _translate_tests if path.startswith("tests/") else _translate_code
    rewriters = {".md": translate_markdown, ".svg": _translate_figure, ".py": in_python}
    if not (rewrite := rewriters.get(PurePosixPath(path).suffix)):
        return data
    try:
        return rewrite(data.decode("utf-8-sig").replace("\r\n", "\n"), translate).encode()
    except (SyntaxError, UnicodeDecodeError):  # A course may hand out broken code on purpose.
        return data


def _translate_code(source: str, translate: Translate) -> str:
    return _translate_comments(_translate_docstrings(source, translate), translate)


def _translate_tests(source: str, translate: Translate) -> str:
    def as_one_line(paragraph: str) -> str:
        """So that a test's docstring and its purpose in a message are one text."""
        line = " ".join(paragraph.split())
        return paragraph if translate(line) == line else translate(line)

    return _translate_code(source, as_one_line)


def _translate_figure(svg: str, translate: Translate) -> str:
    def label(found: re.Match[str]) -> str:
        return found[1] + html.escape(translate(html.unescape(found[2])), quote=False)

    return FIGURE_LABEL.sub(label, svg)


def _translate_comments(source: str, translate: Translate) -> str:
    """Comments that fill neighbouring lines are one text."""
    lines = source.split("\n")
    runs: list[list[tokenize.TokenInfo]] = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT and WORDED_COMMENT.match(token.string):
            row, column = token.start
            if runs and runs[-1][-1].start == (row - 1, column) and token.line.lstrip()[0] == "#":
                runs[-1].append(token)
            else:
                runs.append([token])
    for run in reversed(runs):
        (row, column), english = run[0].start, " ".join(token.string[2:] for token in run)
        if (text := translate(english)) != english:
            comment = "# " + _wrapped(text).replace("\n", f"\n{' ' * column}# ")
            lines[row - 1 : run[-1].end[0]] = [lines[row - 1][:column] + comment]
    return "\n".join(lines)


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


def _translate_docstrings(source: str, translate: Translate) -> str:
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
