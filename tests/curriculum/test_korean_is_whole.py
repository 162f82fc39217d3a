"""Every text has its Korean, in the glossary's words and in one tone.

`verify` lets a wholly untranslated exercise pass as an instructor's own. Ours are not.
"""

import re

import pytest

from autograder.authoring.bench import Bench
from autograder.authoring.catalogues import translation_faults
from autograder.authoring.prose import translate_markdown
from autograder.authoring.texts import assignment_texts
from autograder.course.bundle import build_bundle
from autograder.course.handouts import handout_of
from autograder.course.model import BUNDLED, load_course
from autograder.course.translations import LOCALE, translations_in

ASSIGNMENTS = load_course(BUNDLED).assignments
CATALOGUES = {name: each.solutions_dir / "ko.po" for name, each in ASSIGNMENTS.items()}
CATALOGUES["messages"] = LOCALE / "ko.po"
GLOSSARY = re.findall(
    r"(?m)^\| ([a-z ]+) \| (.+?) \| ?(.*?) ?\|$", (LOCALE / "ko.glossary.md").read_text("utf-8")
)
OTHER_WORDS = [
    "차단",
    "Python",
    *(word for *_, others in GLOSSARY if others for word in others.split(", ")),
]
# A statement that is not in 합니다체, a request that does not end in 세요, or a question in 니까.
OTHER_TONE = r"(?<!니)다\.(?:\s|$)|[^세]요\.(?:\s|$)|십시오|니까\?"


def found_in_catalogue(name, pattern):
    texts = translations_in(CATALOGUES[name]).values()
    unquoted = (re.sub(r'"[^"]*"', "", text) for text in texts)
    return [text for text in unquoted if re.search(pattern, text)]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_every_text_is_translated(course, name):
    assignment = course.assignment(name)
    bench = Bench(build_bundle(assignment))
    texts = assignment_texts(assignment, bench.bundle, bench.tests)
    assert translation_faults(CATALOGUES[name], texts, set()) == []


@pytest.mark.parametrize("name", CATALOGUES)
def test_a_term_has_one_word(name):
    assert len(GLOSSARY) > 30
    assert found_in_catalogue(name, rf"(?<![가-힣])(?:{'|'.join(OTHER_WORDS)})") == []


@pytest.mark.parametrize("name", CATALOGUES)
def test_there_is_one_tone(name):
    assert found_in_catalogue(name, OTHER_TONE) == []


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_handout_gives_the_english_at_a_terms_first_use(name):
    korean = translations_in(CATALOGUES[name])
    text = translate_markdown(handout_of(ASSIGNMENTS[name]), lambda t: korean.get(t, t))
    prose = re.sub(r"(?ms)^```.*?^```|^#[^\n]*|!\[[^\]]*\]|\*\*", "", text)
    firsts = {term: re.search(rf"(?<![가-힣]){term}", prose) for _, term, _ in GLOSSARY}
    # A term can begin a longer one, as in 기울기 소실(vanishing gradient).
    glossed = re.compile(r"(?: [가-힣]+)?\([A-Za-z]")
    assert [t for t, at in firsts.items() if at and not glossed.match(prose, at.end())] == []
