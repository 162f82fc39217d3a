"""Korean releases, the terminals that they meet, and the catalogues behind them."""

import ast
import re

import pytest

from autograder.authoring.catalogues import translation_faults, update_catalogue
from autograder.authoring.texts import package_texts
from autograder.course.syntax import docstrings
from autograder.course.translations import LOCALE, read_catalogue, translations_in
from autograder.kit.text import width, wrapped

HANGUL = re.compile("[가-힣]")
DIAGONAL = {"return j > i": "print('🙂 한글'); return j >= i"}
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_the_korean_catalogue_is_complete_and_current():
    assert translation_faults(LOCALE / "ko.po", package_texts(), set()) == []
    korean = translations_in(LOCALE / "ko.po").values()
    assert [text for text in korean if not HANGUL.search(text)] == []
    "".join(korean).encode("cp949")


def test_a_text_inside_an_f_string_is_extracted():
    assert "What it does" in package_texts()


def test_missing_stale_and_garbled_translations_are_faults(tmp_path):
    path = tmp_path / "ko.po"
    path.write_text(
        'msgid "Old"\nmsgstr "옛"\n\nmsgid "{n} left"\nmsgstr "{m} 남음"\n', encoding="utf-8"
    )
    texts = {"New": "a.py", "{n} left": "a.py"}
    missing, stale, garbled = translation_faults(path, texts, set())
    assert "'New'" in missing and "'Old'" in stale and "'{n} left'" in garbled
    assert update_catalogue(path, "ko", texts) == 1
    update_catalogue(path, "ko", texts)
    assert read_catalogue(path).obsolete["Old"].string == "옛"


def test_only_the_prose_of_a_release_depends_on_its_language(release_files):
    english, korean = release_files("attention"), release_files("attention", "ko")

    def code(source: bytes) -> str:
        tree = ast.parse(source)
        for node in docstrings(tree):
            node.value.value = ""
        return ast.dump(tree)

    assert english.keys() == korean.keys()
    differing = {path for path in english if english[path] != korean[path]}
    stubs = {path for path in differing if path.endswith(".py")}
    assert stubs > {"attention.py", "positional.py", "labs/order.py", "tests/test_attention.py"}
    assert all(code(english[path]) == code(korean[path]) for path in stubs)
    headings = re.findall("^#+ .*", korean["README.md"].decode(), re.MULTILINE)
    assert "## 제출하기" in headings and all(map(HANGUL.search, headings))


def test_korean_under_cp949_has_the_same_points_in_aligned_columns(new_desk):
    desk = new_desk("ko")
    desk.solve("attention.py", DIAGONAL)
    options = {"env": {"PYTHONIOENCODING": "cp949"}, "encoding": "cp949"}
    screen = desk.pytest(**options).stdout
    assert desk.points(screen)["causal_mask"] == "3 / 5 실패"
    assert "예상 원인" in screen and "? 한글" in screen
    rows = [line for line in screen.splitlines() if " / " in line]
    assert "합계" in rows[-1] and len({width(row.partition("/")[0]) for row in rows}) == 1
    assert "힌트 1/4" in desk.check("hint", "softmax", **options).stdout


@pytest.mark.parametrize("command", [["-m", "pytest"], ["check.py", "submit"]], ids=" ".join)
def test_a_terminal_without_hangul_gets_english(new_desk, command):
    desk = new_desk("ko")
    desk.solve("attention.py", DIAGONAL)
    screen = desk.python(*command, env=ASCII_LOCALE, encoding="latin-1").stdout
    assert desk.points(screen)["causal_mask"] == "3 / 5 failed"
    assert "Likely cause: The mask blocks the diagonal" in screen and "Traceback" not in screen


def test_lines_are_wrapped_by_their_width_on_the_screen():
    assert wrapped("가나 다라 마바 `a b c`", 10) == ["가나 다라", "마바", "`a b c`"]
    assert wrapped("Run: python -m pip", 14) == ["Run:", "python -m pip"]
    assert wrapped("  - one two three", 11) == ["  - one two", "    three"]
    assert wrapped("    x = a + b + c", 8) == ["    x = a + b + c"]


def test_a_third_language_is_data_only(autograder, tmp_path):
    assert autograder("init", tmp_path / "course").returncode == 0
    assert autograder("translate", "de", "--messages", cwd=tmp_path / "course").returncode == 0
    path = tmp_path / "course" / "locale" / "de.po"
    text = path.read_text(encoding="utf-8")
    path.write_text(
        text.replace('"Handing in"\nmsgstr ""', '"Handing in"\nmsgstr "Abgabe"'), "utf-8"
    )
    out = tmp_path / "release"
    run = autograder("release", "rnn", "--language", "de", "--out", out, cwd=tmp_path / "course")
    assert run.returncode == 0, run.stderr
    assert "## Abgabe" in (out / "README.md").read_text(encoding="utf-8")

    path.write_text(
        text.replace('"{file}, line {line}"\nmsgstr ""', '"{file}, line {line}"\nmsgstr "{Datei}"'),
        "utf-8",
    )
    run = autograder("release", "rnn", "--language", "de", "--out", out, cwd=tmp_path / "course")
    assert run.returncode == 1 and "other {placeholders} than the English" in run.stderr
