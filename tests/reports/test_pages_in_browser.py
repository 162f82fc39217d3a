import io
import shutil
import subprocess
from datetime import UTC, datetime

import pypdf
import pytest
from playwright.sync_api import expect

from autograder.course.model import load_course
from autograder.gradebook.model import StudentResult
from autograder.gradebook.outcome import Notice, Outcome
from autograder.gradebook.store import Store, write
from autograder.grading.results import ExerciseResult, NamedMistake, Picture
from autograder.kit import i18n
from autograder.reports.feedback import feedback_fragment, feedback_page
from autograder.reports.instructor import report_page

pytestmark = pytest.mark.slow

DARK = (18, 22, 30)
FIREFOX_SETTINGS = """
user_pref("ui.systemUsesDarkTheme", 1);
user_pref("browser.dom.window.dump.enabled", true);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
"""
MEASURE = """<script>
const width = document.documentElement.scrollWidth <= 390 ? "fits" : "overflows";
dump(`|${width} ${getComputedStyle(document.body).backgroundColor}|`);
</script>"""
MARKUP = (
    """"'></pre></title></script><img src=x onerror="window.ran=1"><script>window.ran=1</script>"""
)
CODE = f"import torch\r\n\x0c# {MARKUP}\r\nraise ValueError\r\n".encode()


def exercise(name="softmax", score=0, status="failed", **more):
    return ExerciseResult(
        name=name, file="attention.py", score=score, max_score=5, status=status, **more
    )


def student(id_, score, exercises=(), **more):
    state = "held" if score is None else "graded"
    common = {"assignment": "attention", "max_score": 50, "state": state, "test_score": score}
    return StudentResult(student=id_, score=score, exercises=list(exercises), **common, **more)


NAMED = {"mistake": "no-max", "mistakes": [NamedMistake(id="no-max", explanation="It overflows.")]}
MASKS = Picture(name="mask", kind="mask", yours=[[1, 1], [0, 1]], expected=[[0, 1], [0, 0]])
FAULTY = [
    exercise(status="error", message=f"ValueError: {MARKUP}", line=3, answer_group="g"),
    exercise("causal_mask", picture=MASKS, **NAMED),
]


@pytest.fixture
def show(browser, tmp_path):
    # With the content policy off, only escaping stands between markup and the page.
    page = browser.new_page(bypass_csp=True, offline=True)
    surprises = []
    page.on("pageerror", lambda error: surprises.append(error))
    page.on("request", lambda sent: sent.is_navigation_request() or surprises.append(sent.url))

    def show(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        assert page.evaluate("window.ran") is None
        assert page.locator("img").count() == 0
        return page

    yield show
    page.close()
    assert surprises == []


def report(root, results, notices=(), **more):
    store = Store(root)
    pages = {result.student: store.feedback_path(result.student) for result in results}
    assignment = load_course().assignment("attention")
    return report_page(
        Outcome(assignment, "Attention", root, results, pages, notices, [], [], 0, 0, **more)
    )


def test_feedback_shows_markup_as_text_with_the_failing_line_and_picture(show):
    result = student("s01", 0, FAULTY, name=MARKUP, reason=MARKUP)
    page = show(feedback_page(result, {"attention.py": CODE}, "Attention", "en"))
    assert MARKUP in page.title()
    assert MARKUP in page.inner_text("header")
    assert f"ValueError: {MARKUP}" in page.inner_text("#ag-softmax")
    assert f"# {MARKUP}" in page.inner_text("#ag-softmax .ag-code")
    assert page.locator("mark").all_text_contents() == ["raise ValueError"] * 2
    assert "It overflows." in page.inner_text("#ag-causal_mask")
    assert page.locator(".ag-differs").count() == 2

    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_fragment_is_translated_and_leaves_its_host_alone(show):
    i18n.use({"Expected": "기대한 값", "Wrong result": "오답"})
    try:
        fragment = feedback_fragment(FAULTY, {"attention.py": CODE})
    finally:
        i18n.use({})
    host = '<meta charset="utf-8"><pre id="host">x</pre>'
    look = "['body', '#host'].map(s => getComputedStyle(document.querySelector(s)).font)"
    alone = show(host).evaluate(look)
    page = show(host + fragment)
    assert page.evaluate(look) == alone
    assert all(text in page.inner_text(".ag") for text in ("기대한 값", "오답", MARKUP))


def test_report_counts_sorts_filters_and_links(show, tmp_path):
    odd = "김 #1?%41" + MARKUP
    results = [
        student(odd, 9.5, FAULTY, name=MARKUP, reason=MARKUP),
        student("s2", None),
        student("s3", 10.25, [*FAULTY, exercise("padding_mask", **NAMED)]),
        student("s10", 9.25, [exercise(answer_group="alone")]),
    ]
    write(Store(tmp_path).feedback_path(odd), b"<title>their page</title>")
    page = show(report(tmp_path, results, [Notice(MARKUP, (odd,))]))

    def column(number):
        return page.locator(f"#students tbody tr:visible td:nth-child({number})").all_inner_texts()

    assert MARKUP in page.inner_text("#attention")
    assert column(2)[0] == MARKUP
    for section in ("#mistakes", "#groups"):
        assert page.locator(f"{section} tbody td:first-child").all_inner_texts() == ["2"]
        assert page.locator(f"{section} a").all_inner_texts() == [f"{MARKUP} ({odd})", "s3"]
    page.click("#students button:text-is('Score')")
    assert column(4) == ["9.25", "9.5", "10.25", ""]
    page.click("#students button:text-is('Score')")
    assert column(4) == ["10.25", "9.5", "9.25", ""]
    page.fill("#filter", "NO-MAX")
    assert column(1) == ["s3", odd]
    page.click("#mistakes a")
    page.wait_for_url("**/feedback.html")
    assert page.title() == "their page"


def test_report_of_three_thousand(show, tmp_path):
    results = [student(f"s{n}", n * 7 % 3001 / 100, FAULTY) for n in range(1, 3001)]
    page = show(report(tmp_path, results))
    page.click("#students button:text-is('Score')")
    assert page.locator("#students tbody b").last.inner_text() == "30"
    page.fill("#filter", "s2999")
    assert page.locator("#students tbody tr:not([hidden])").count() == 1


def test_report_with_no_grade_at_all(show, tmp_path):
    page = show(report(tmp_path, [student("s1", None)]))
    assert "0 / 1" in page.inner_text(".figures")


def a_class(tmp_path):
    names = [e.name for e in load_course().assignment("attention").exercises]
    results = [
        student(f"s{n:02}x", n, [exercise(name, **NAMED) for name in names]) for n in range(60)
    ]
    decided = {"due": datetime(2026, 3, 9, tzinfo=UTC), "is_extended": True, "adjustment": 2}
    results.append(student("jd", 40, name="José Díaz", reason="In hospital", **decided))
    notices = [Notice("Look here.", ("jd",))]
    return report(tmp_path, results, notices, other_ids={"jd": ["2026777"]}), results, names


LONG_CODE = [f"value_{n} = " + " + ".join(f"term_{n}_{k}" for k in range(15)) for n in range(150)]
MATRIX = "Yours:\n" + "    " + " ".join(["-0.1234"] * 12) + "\n"


def long_feedback():
    faulty = exercise(status="error", message=MATRIX, line=75)
    files = {"attention.py": "\n".join(LONG_CODE).encode()}
    return feedback_page(student("s01", 0, [faulty]), files, "Attention", "en")


def on_paper(page):
    pages = pypdf.PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    return "".join("".join(sheet.extract_text() for sheet in pages).split())


def test_the_printed_report_has_every_student_exercise_and_decision(show, tmp_path):
    html, results, names = a_class(tmp_path)
    text = on_paper(show(html))
    hardest, table = text.partition("Commonest")[0], text.rpartition("Students")[2]
    assert [name for name in names if name not in hardest] == []
    assert [result.student for result in results if result.student not in table] == []
    assert all(part in text for part in ("Extendedto2026-03-09", "Adjustedby+2", "Inhospital"))


def test_the_printed_feedback_has_every_line_whole(show):
    text = on_paper(show(long_feedback()))
    terms = [term for line in LONG_CODE for term in line.split() if len(term) > 1]
    assert [term for term in terms if term not in text] == []


def test_the_filter_finds_plain_spellings_and_other_ids_and_holds_after_back(show, tmp_path):
    write(Store(tmp_path).feedback_path("jd"), b"<title>their page</title>")
    page = show(a_class(tmp_path)[0])
    rows = page.locator("#students tbody tr:visible")
    assert "José Díaz (jd)" in page.inner_text("#attention")
    for typed, count in [("nobody", 0), ("2026777", 1), ("jose diaz", 1)]:
        page.fill("#filter", typed)
        assert (rows.count(), page.is_visible("#no-match")) == (count, count == 0)
    rows.locator("a").click()
    page.wait_for_url("**/feedback.html")
    page.go_back()
    expect(rows).to_have_count(1)


def test_both_pages_fit_a_phone_and_turn_dark(show, tmp_path):
    for html, score in [(a_class(tmp_path)[0], "#students td b"), (long_feedback(), ".ag-score")]:
        page = show(html)
        page.set_viewport_size({"width": 390, "height": 700})
        page.emulate_media(color_scheme="dark")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.locator(score).first.evaluate("e => e.getBoundingClientRect().right") <= 390
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == f"rgb{DARK}"
    assert page.locator(".ag-fixed").evaluate("e => e.clientHeight") < 30  # One row, not wrapped.


@pytest.mark.skipif(not shutil.which("firefox-esr"), reason="needs firefox-esr on PATH")
def test_they_do_so_in_firefox_too(tmp_path):
    for html in (a_class(tmp_path)[0], long_feedback()):
        assert in_firefox(html, tmp_path) == f"fits rgb{DARK}"
    assert in_firefox("<body><hr width=900>", tmp_path).startswith("overflows")


def in_firefox(html, folder):
    """What a page says of itself at 390 px. Playwright cannot drive a stock Firefox."""
    (folder / "user.js").write_text(FIREFOX_SETTINGS)
    page = folder / "page.html"
    page.write_text(html.replace("Content-Security-Policy", "") + MEASURE, encoding="utf-8")
    options = ["--profile", folder, "--window-size=390", "--screenshot", folder / "shot.png"]
    said = subprocess.check_output(
        ["firefox-esr", "--headless", *options, page.as_uri()], text=True
    )
    return said.split("|")[1]


@pytest.mark.parametrize("yours, outlined", [(0.1234, 2), (0.12001, 0)])
def test_grids_show_the_difference_or_are_left_out(show, yours, outlined):
    picture = Picture(name="output", kind="matrix", yours=[[yours, 1]], expected=[[0.12, 1]])
    page = show(feedback_page(student("s", 0, [exercise(picture=picture)]), {}, "", "en"))
    assert 2 * page.locator(".ag-differs").count() == page.locator(".ag-grid").count() == outlined
