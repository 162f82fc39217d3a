import time

import pytest

from autograder.copying.identical import identical_work
from autograder.copying.page import write_similar
from autograder.copying.pairs import similar_pairs
from autograder.copying.work import read_work
from autograder.gradebook.store import Store
from autograder.grading.results import NamedMistake
from autograder.kit.statuses import Status
from benchmarks.copying import as_graded, each, padded, renamed, writers

ODD = "# my cat walked over the keyboard here"
MARKUP = '</code><img src=x onerror="window.ran=1"><script>window.ran=1</script>\x1b[2J'


@pytest.fixture(scope="module")
def attention(course):
    return course.assignment("attention")


@pytest.fixture(scope="module")
def five(attention):
    """Independent answers. The last is the reference."""
    return writers(attention)


def pairs_in(results, files, stubs, **options):
    pairs = similar_pairs(read_work(results, files, stubs), stubs, **options)
    return {(a.result.student, b.result.student): shared for a, b, shared in pairs}


def with_line(files, line):
    """`files`, with the line inside softmax."""
    head, _, tail = files["attention.py"].partition('    """\n')
    assert "def softmax" in head and "def causal_mask" in tail
    return files | {"attention.py": f'{head}    """\n    {line}\n{tail}'}


def test_independent_answers_are_not_shown(attention, five):
    graded = as_graded(attention, five)
    assert pairs_in(*graded) == {} and identical_work(*graded) == []


@pytest.mark.parametrize("disguise", [renamed, padded])
def test_a_disguise_does_not_hide_a_copy(attention, five, disguise):
    graded = as_graded(attention, [*five, each(disguise, five[1])])
    assert list(pairs_in(*graded)) == [("1", "5")]
    assert identical_work(*graded) == []


def test_a_syntax_error_or_a_long_string_does_not_hide_a_copy(attention, five):
    broken = with_line(five[1], 'note = """\n""" +  # \'\'\'')
    assert list(pairs_in(*as_graded(attention, [*five, broken]))) == [("1", "5")]


def test_the_same_files_are_one_group_whatever_their_line_ends(attention, five):
    windows = each(lambda text: text.replace("\n", "\r\n\r\n"), five[0])
    assert identical_work(*as_graded(attention, [*five, windows])) == [("0", "5")]


@pytest.mark.parametrize("comment", [ODD, "# 왜 되는지 모름", "# idk why lol"])
def test_the_usual_answer_counts_only_with_a_rare_comment(attention, five, comment):
    odd = with_line(five[-1], comment)
    graded = as_graded(attention, [odd, odd, *[five[-1]] * 8])
    assert identical_work(*graded) == list(pairs_in(*graded)) == [("0", "1")]


def test_a_comment_that_many_have_is_no_evidence(attention, five):
    graded = as_graded(attention, [with_line(five[-1], ODD)] * 5 + [five[-1]] * 5)
    assert pairs_in(*graded) == {} and identical_work(*graded) == []


def test_untouched_stubs_are_no_evidence_even_of_another_release(attention, five):
    older = with_line(as_graded(attention, [])[2], ODD)
    results, files, stubs = as_graded(attention, [older, older, *five])
    for result in results[:2]:
        unstarted = {"status": Status.NOT_STARTED}
        result.exercises = [e.model_copy(update=unstarted) for e in result.exercises]
    assert pairs_in(results, files, stubs) == {} and identical_work(results, files, stubs) == []


def test_own_answers_in_an_older_release_are_not_shown(attention, five):
    helper = "\ndef old(x):\n" + "".join(f"    x = x[{n}] + f(x, {n * n})\n" for n in range(30))
    older = [each(lambda t: t + helper, with_line(own, ODD)) for own in five[:2]]
    assert pairs_in(*as_graded(attention, [*older, *five[2:]])) == {}


def test_docstrings_and_reworded_comments_of_an_older_release_are_given(attention, five):
    older = with_line(five[-1], "# TODO: write your own answer below this line")
    older = each(lambda text: text.replace("Not allowed", "Once forbidden"), older)
    results, files, stubs = as_graded(attention, [older, older, *[five[-1]] * 8])
    assert identical_work(results, files, stubs) == [("0", "1")]
    stubs = with_line(stubs, "# Write your answer below this line.")
    assert pairs_in(results, files, stubs) == {} and identical_work(results, files, stubs) == []


def test_a_team_is_one_and_never_paired_with_itself(attention, five):
    results, files, stubs = as_graded(attention, [five[0], *five, five[0]])
    results[0].team = results[1].team = "owls"
    assert identical_work(results, files, stubs) == [("0", "6")]
    assert list(pairs_in(results, files, stubs)) == [("0", "6")]
    assert pairs_in(results[:-1], files, stubs) == {}


@pytest.mark.parametrize(
    "how", [{"answer_group": "g"}, {"mistakes": [NamedMistake(id="m", explanation="")]}]
)
def test_a_rare_wrong_behaviour_ranks_a_pair_higher(attention, five, how):
    results, files, stubs = as_graded(attention, [*five, five[0], five[1]])
    higher, lower = pairs_in(results, files, stubs)
    for result in results:
        if result.student in lower:
            wrong = how | {"status": Status.FAILED}
            result.exercises = [e.model_copy(update=wrong) for e in result.exercises]
    found = pairs_in(results, files, stubs)
    assert list(found) == [lower, higher] and not found[higher].wrong
    assert found[lower].wrong[0].exercise == "softmax"


def test_one_shared_mistake_in_the_usual_answer_is_not_shown(attention, five):
    wrong = each(lambda text: text.replace("j > i + S - T", "j >= i + S - T"), five[-1])
    results, files, stubs = as_graded(attention, [wrong, wrong, *[five[-1]] * 8])
    for result in results[:2]:
        fault = {"status": Status.FAILED, "answer_group": "g"}
        result.exercises[1] = result.exercises[1].model_copy(update=fault)
    assert list(pairs_in(results, files, stubs, shown_from=1)) == [("0", "1")]
    assert pairs_in(results, files, stubs) == {}


@pytest.mark.parametrize(
    "junk", ["x = some(thing) + 1\n", "(", '"""', "'", " ", "\n", "\0", "# a b c d e f\n"]
)
def test_huge_and_odd_files_are_quick(attention, five, tmp_path, junk):
    huge = each(lambda text: text + junk * (2_000_000 // len(junk)), five[0])
    results, files, _stubs = as_graded(attention, [huge, huge, *five[1:]])
    store = Store(tmp_path)
    for result in results:
        store.write_result(result)
        store.write_files(result.student, files[result.student])
    started = time.process_time()
    printed = "\n".join(write_similar(tmp_path, results, attention, {}))
    assert time.process_time() - started < 20
    assert "1 pair worth a look" in printed and "100,000 bytes" in printed
    assert (tmp_path / "similar.html").stat().st_size < 500_000


@pytest.fixture
def graded(own_course, autograder):
    plain = "def reverse_steps(x):\n    return x.flip(1)\n"
    odd = f"def reverse_steps(x):\n    {ODD} {MARKUP}\n    return x.flip(2)\n"
    for student, text in {"ann": odd, "bo": odd, "cy": plain, "di": plain, "ed": plain}.items():
        own_course.write(f"class/{student}/steps.py", text)
    done = autograder("grade", "steps", "class", "--out", "results", cwd=own_course.folder)
    assert done.returncode == 0, done.stderr
    return own_course.folder / "results"


def test_the_command_shows_a_pair_and_changes_nothing_else(graded, autograder, tmp_path):
    def contents():
        return {path: path.read_bytes() for path in graded.rglob("*") if path.is_file()}

    before = contents()
    done = autograder("similar", graded, cwd=tmp_path)
    assert "5 compared; 1 pair worth a look" in done.stdout, done.stderr
    assert "ann and bo" in done.stdout and "same rare way: reverse_steps" in done.stdout
    assert "\x1b" not in done.stdout
    after = contents()
    assert b"my cat walked" in after.pop(graded / "similar.html") and after == before

    lecture = graded / "students/ann/submitted/steps.py"
    assert "0 pairs" in autograder("similar", graded, "--given", lecture, cwd=tmp_path).stdout
    for arguments in ([tmp_path / "nothing"], [graded, "--given", graded / "grades.csv"]):
        refused = autograder("similar", *arguments, cwd=tmp_path)
        assert refused.returncode and "Error" in refused.stderr
        assert "Traceback" not in refused.stderr


@pytest.mark.slow
def test_the_page_has_two_sides_and_keeps_text_as_text(graded, autograder, browser):
    assert autograder("similar", graded).returncode == 0
    page = browser.new_page(bypass_csp=True, offline=True)
    page.goto((graded / "similar.html").as_uri())
    assert page.evaluate("window.ran") is None and page.locator("img").count() == 0
    left, right = page.locator("code.comment").all()
    assert "<script>window.ran=1</script>" in left.inner_text()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert left.bounding_box()["x"] < right.bounding_box()["x"]
