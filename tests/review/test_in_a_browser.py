import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.reports.test_pages_in_browser import MARKUP
from tests.reviewing import reviewing

pytestmark = pytest.mark.slow
PICTURE_WITH_A_SCRIPT = (
    '<svg xmlns="http://www.w3.org/2000/svg"><script>window.ran=1</script></svg>'
)


@pytest.fixture
def tab(browser):
    def tab(**options):
        page = browser.new_page(**options)
        page.on("pageerror", errors.append)
        return page

    errors = []
    yield tab
    assert errors == []


def test_a_question_is_marked_across_the_class_from_the_keyboard(marked_room, ta, tab):
    page = tab()
    page.goto(ta.address)
    page.get_by_role("link", name="why").click()

    def mark(student, keys, score):
        expect(page.locator("#answer")).to_contain_text(f"says {student}")
        page.wait_for_load_state()
        for key in keys:
            page.keyboard.type(key[1:]) if key[0] == " " else page.keyboard.press(key)
        expect(page.locator("#score")).to_have_text(score)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    mark("ann", ["1", "2", "c", " f0 just 1 word", "Escape"], "2")
    mark("bob", ["a", " -2", "Tab", " No example"], "3")
    mark("cy", ["f", "3"], "3")
    expect(page.locator("#questions")).to_contain_text("3 of 3 marked")
    page.get_by_role("button", name="Update").click()
    expect(page.locator("#students")).to_contain_text("12")
    assert marked_room.column() == {"ann": "8", "bob": "9", "cy": "12"}
    assert "f0 just 1 word" in marked_room.page("ann")


def test_students_text_stays_text(marked_room, tab):
    name = "<img src=x onerror=window.ran=1>\"'&#"
    for student in (name, "held"):
        marked_room.send_at(student, 6, "2026-03-05 10:00:00 UTC")
        (marked_room.inbox / student / "sums/answers.md").write_text(MARKUP)
        (marked_room.inbox / student / "sums/sums.py").write_text(
            f"# {MARKUP}\ndef add():\n    return 6"
        )
    marked_room.send(f"held/sums/{name}", 3)
    marked_room.grade(roster=marked_room.roster(f"id,name\nann,{name[:-4]}\n"))
    # With the content policy off, only escaping stands between markup and the page.
    page = tab(bypass_csp=True)
    with reviewing(marked_room.out, by=MARKUP) as ta:
        ta.mark("ann", comment=f"</textarea>{MARKUP}", **{"points ": "1", "text ": MARKUP})
        ta.open("exercise/add").save("group-1-1", {"points ": "7", "text ": MARKUP})
        seen, waiting, texts = set(), [ta.address], []
        while waiting:
            seen.add(address := waiting.pop())
            assert page.goto(address).status == 200
            assert page.evaluate("window.ran") is None and page.locator("img").count() == 0
            texts.append(page.text_content("body"))
            links = page.eval_on_selector_all("a:not([target])", "all => all.map(a => a.href)")
            waiting += {*links} - seen - {*waiting}
    assert len(seen) > 10 and sum(text.count(MARKUP) > 1 for text in texts) > 2
    marked_room.rescore()
    for path in ("report.html", "students/ann/feedback.html"):
        page.goto((marked_room.out / path).as_uri())
        assert page.evaluate("window.ran") is None and MARKUP in page.text_content("body")


def test_pictures_are_shown_and_nothing_of_a_students_is_run(room, tab):
    room.add_keys("questions: {plot: {points: 2, file: plot.png}}")
    Image.new("RGB", (30, 20)).save(png := io.BytesIO(), "png")
    sent = {"ann/plot.png": png.getvalue(), "bob/plot.svg": PICTURE_WITH_A_SCRIPT.encode()}
    for path, data in (sent | {"cy/plot.docx": b"<script>\0", "dee/plot.pdf": b"%PDF-"}).items():
        room.send(path.partition("/")[0], 5)
        (room.inbox / path).write_bytes(data)
    room.grade()
    page = tab()
    with reviewing(room.out) as ta:
        page.goto(f"{ta.address}question/plot?student=ann")
        assert page.locator("img").evaluate("picture => picture.naturalWidth") == 30
        page.goto(f"{ta.address}question/plot?student=bob")
        page.goto(page.locator("img").evaluate("picture => picture.src"))
        assert page.evaluate("window.ran") is None
        for student, kind in {"cy": "application/octet-stream", "dee": "application/pdf"}.items():
            link = ta.open(f"question/plot?student={student}").page.find("a", target="_blank")
            assert ta.open(link["href"].split("/", 2)[2]).headers["Content-Type"] == kind
