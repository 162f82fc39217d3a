"""pytest in a release: the summary, and the habits that people and editors have."""

from xml.etree import ElementTree

import pytest

from autograder.course.model import BUNDLED

DIAGONAL = {"return j > i": "return j >= i"}
IN_SOFTMAX = "powers = shifted.exp()"


def test_an_untouched_release_says_where_to_start(desk):
    run = desk.pytest()
    assert run.returncode == 1
    assert desk.points(run.stdout)["softmax"] == "0 / 5 not started"
    assert "Next: softmax" in run.stdout
    assert "python check.py hint softmax" in run.stdout
    assert "Traceback" not in run.stdout and len(run.stdout.splitlines()) < 45


def test_one_fault_is_explained_with_its_prints_and_lf_reruns_only_it(desk):
    desk.solve("attention.py", {"return j > i": "print('T is', T, '\\x1b[2J'); return j >= i"})
    desk.solve("positional.py")
    first = desk.pytest().stdout
    assert first.count("Likely cause: The mask blocks the diagonal") == 1
    assert "T is 5 \\x1b[2J" in first and "\x1b" not in first
    again = desk.pytest("--lf").stdout
    assert "Likely cause: The mask blocks the diagonal" in again
    assert desk.points(again)["softmax"] == "- / 5 not run"


def test_finished_work_passes_on_the_second_seed_and_is_sent_to_submit(desk):
    desk.solve("attention.py")
    desk.solve("positional.py")
    run = desk.pytest("--seed", "2")
    assert run.returncode == 0
    assert "on fresh inputs too" in run.stdout


def test_k_and_x_still_name_the_mistake_and_v_shows_pytests_own_report(desk):
    desk.solve("attention.py", DIAGONAL)
    screen = desk.pytest("-k", "causal", "-x", "-v").stdout
    assert "= FAILURES =" in screen and "1 failed" in screen
    assert "Likely cause: The mask blocks the diagonal" in screen


def test_an_editor_can_list_tests_and_run_one_whose_fault_lies_in_another_exercise(desk):
    desk.solve("attention.py", {".transpose(1, 2)\n": ".reshape(B, n_heads, T, -1)\n"})
    listing = desk.pytest("--collect-only", "-q")
    assert listing.returncode == 0 and not desk.points(listing.stdout)
    node = next(line for line in listing.stdout.splitlines() if "MultiHead" in line and "[" in line)
    screen = desk.pytest(node, "--junitxml=report.xml").stdout
    (case,) = ElementTree.parse(desk.folder / "report.xml").iter("testcase")
    assert "split_heads" in case.find("failure").text
    assert "Fix first: split_heads" in screen


def test_a_file_or_an_exercise_can_be_named_from_the_folder_above(desk):
    above, name = desk.folder.parent, desk.folder.name
    screen = desk.pytest(f"{name}/positional.py", "--exercise", "causal_mask", cwd=above).stdout
    ran = [exercise for exercise, row in desk.points(screen).items() if "not run" not in row]
    assert ran == ["causal_mask", "sinusoidal_encoding", "apply_rope"]
    assert f'python "{name}/check.py" hint causal_mask' in screen


def test_bare_pytest_works_in_a_folder_that_holds_the_release(desk):
    desk.solve("attention.py", DIAGONAL)
    assert "Fix first: causal_mask" in desk.pytest(cwd=desk.folder.parent).stdout


def test_a_line_that_tries_a_function_out_is_skipped_and_shown(desk):
    desk.solve("attention.py", {"def causal_mask(": "print(softmax([1, 2]))\ndef causal_mask("})
    screen = desk.pytest("softmax").stdout
    assert desk.points(screen)["apply_rope"] == "- / 6 not run"
    assert desk.points(screen)["softmax"] == "5 / 5 passed"
    assert ":  print(softmax([1, 2]))  (AttributeError)" in screen and "__main__" in screen


def test_an_endless_loop_at_the_top_level_or_in_an_edge_test_costs_only_that(desk):
    hangs_on_half = f"while x.dtype == torch.float16: pass\n    {IN_SOFTMAX}"
    loop = "while True: pass\ndef causal_mask("
    desk.solve("attention.py", {IN_SOFTMAX: hangs_on_half, "def causal_mask(": loop})
    screen = desk.pytest("softmax", "causal_mask", "--timeout=1.5").stdout
    assert desk.points(screen)["softmax"] == "4.82 / 5 edge case"
    assert desk.points(screen)["causal_mask"] == "5 / 5 passed"
    assert "while True: pass  (it did not end in time)" in screen


def test_a_caller_waits_and_a_core_fault_is_explained_before_an_edge_fault(desk):
    no_maximum = {"x - x.amax(dim=dim, keepdim=True)": "x"}
    desk.solve("attention.py", no_maximum | DIAGONAL)
    screen = desk.pytest("attention.py").stdout
    assert desk.points(screen)["softmax"].endswith("edge case")
    assert desk.points(screen)["MultiHeadAttention"].endswith("waits for softmax")
    assert "/ 50  at least" in screen and "Fix first: causal_mask" in screen


def test_a_misspelt_exercise_gets_the_right_name(desk):
    run = desk.pytest("--exercise", "multiheadattention")
    assert run.returncode == pytest.ExitCode.USAGE_ERROR
    assert "Did you mean: MultiHeadAttention?" in run.stdout


def test_pdb_opens_in_the_students_function(desk):
    desk.solve("attention.py", {IN_SOFTMAX: "note = 'mine'; powers = shifted.epx()"})
    screen = desk.pytest("-x", "--pdb", typed="p note * 2\nq\n").stdout
    assert "'minemine'" in screen


def test_breakpoint_stops_in_the_students_function_and_outlasts_the_time_limit(desk):
    desk.solve("attention.py", {IN_SOFTMAX: f"note = 'mine'; breakpoint()\n    {IN_SOFTMAX}"})
    typed = "import time; time.sleep(2)\np note * 2\nq\n"
    screen = desk.pytest("--timeout=1.5", typed=typed).stdout
    assert "'minemine'" in screen and "timed out" not in screen


@pytest.mark.parametrize("prelude", ["pass", "del signal.SIGALRM"], ids=["signal", "as_on_windows"])
def test_an_endless_loop_costs_one_exercise(desk, prelude):
    desk.solve("attention.py", {"return j > i": "while True: T += 1\n    return j > i"})
    arguments = ["--timeout=2", "--exercise=causal_mask", "--exercise=padding_mask"]
    screen = desk.python("-c", f"import signal, pytest; {prelude}; pytest.main({arguments})").stdout
    assert desk.points(screen)["causal_mask"] == "0 / 5 timed out"
    assert desk.points(screen)["padding_mask"] == "4 / 4 passed"
    assert "after 2 seconds" in screen and "while True" in screen


def test_a_loop_that_catches_the_time_out_does_not_hold_the_terminal(desk):
    loop = "import time\n    while True:\n        try: time.sleep(60)\n        except: pass"
    desk.solve("attention.py", {IN_SOFTMAX: loop})
    run = desk.pytest("--timeout=1")
    assert run.returncode == 1 and "softmax could not be stopped" in run.stdout


def test_pytest_runs_on_the_exercises_of_a_checkout(desk, course):
    screen = desk.pytest("exercises", "-q", "-p", "no:cacheprovider", cwd=BUNDLED).stdout
    names = [e.name for assignment in course.one_or_all(None) for e in assignment.exercises]
    points = desk.points(screen)
    assert list(points) == names
    assert all(row.startswith("0 /") and row.endswith("not started") for row in points.values())
    assert "pytest exercises/00_tensors --exercise count_steps" in screen
    assert "check.py" not in screen
