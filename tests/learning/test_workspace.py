"""The whole course as a lone learner gets it, in Korean, made as if on Windows."""

import re
import shutil
import subprocess
import sys

import pytest
import yaml
from bs4 import BeautifulSoup

from autograder.course.files import files_under
from autograder.course.model import BUNDLED
from autograder.kit.plan import Plan
from tests.student.conftest import Desk
from tests.student.test_watching import read_until
from tests.warm import cold

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

# The libraries are loaded first, since they have their own ways to tell the system.
WITHOUT_LINUX = """
import os, signal, sys, torch, pytest, filelock, psutil
sys.modules.update(dict.fromkeys(["resource", "fcntl", "landlock", "pyseccomp"]))
del os.fork, os.sched_getaffinity, signal.setitimer, signal.SIGALRM
from autograder.cli import main
main()
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    top = tmp_path_factory.mktemp("learner") / "내 강의"
    run = cold("-c", WITHOUT_LINUX, "learn", top, "--language", "ko", "--course", BUNDLED)
    assert run.returncode == 0, run.stderr
    assert 'check.py" watch' in run.stdout
    return top


@pytest.fixture
def learner(made, tmp_path):
    """A workspace can be moved, so each test has a copy."""
    return Desk(shutil.copytree(made, tmp_path / made.name), BUNDLED / "solutions")


def write(learner, path, *answers):
    """Fills in the first stubs that are left in the file."""
    source = (learner.folder / path).read_text(encoding="utf-8")
    for answer in answers:
        source = source.replace("raise NotImplementedError", answer, 1)
    (learner.folder / "draft").write_text(source, encoding="utf-8")
    (learner.folder / "draft").replace(learner.folder / path)


FIRST_FOUR = [
    "return [h0 := math.tanh(x * w_x + h0 * w_h) for x in xs]",
    "return decay**steps",
    "return np.tanh(x @ W_x + h @ W_h)",
    "h = np.zeros(len(W_h)) if h0 is None else h0\n"
    "    return np.array([h := rnn_step(x, h, W_x, W_h) for x in xs])",
]


def test_it_starts_with_the_first_lesson_and_has_one_kit(learner):
    screen = learner.check().stdout
    assert "0/78" in screen and "다음 문제: scalar_rnn" in screen
    number = int(re.search(r"01_rnn/rnn_cell.py (\d+)행", screen)[1])
    stub = (learner.folder / "01_rnn/rnn_cell.py").read_text(encoding="utf-8").splitlines()
    assert stub[number - 1].startswith("def scalar_rnn(")
    assert '01_rnn/README.html, "숫자 하나"' in screen
    assert len(list(learner.folder.rglob("plugin.py"))) == 1


def test_watch_leads_through_the_primer_and_back(learner):
    command = [sys.executable, "check.py", "watch"]
    options = {"cwd": learner.folder, "env": learner.environment, "encoding": "utf-8"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as watch:
        try:
            assert "다음 문제: scalar_rnn" in read_until(watch, "Ctrl-C")
            write(learner, "01_rnn/rnn_cell.py", *FIRST_FOUR)
            screen = read_until(watch, "Ctrl-C")
            assert "다음 문제: count_steps" in screen and "4/78" in screen
            learner.solve("00_tensors/tensors.py")
            assert "다음 문제: batched_rnn" in read_until(watch, "Ctrl-C")
            # A learner who jumps ahead is followed there.
            write(learner, "02_attention/attention.py", "return x")
            assert "먼저 고칠 문제: softmax" in read_until(watch, "Ctrl-C")
            assert "softmax 문제의 힌트" in learner.check("hint").stdout
        finally:
            watch.kill()


def test_each_hint_adds_one_and_the_last_shows_the_calls(learner):
    write(learner, "01_rnn/rnn_cell.py", *FIRST_FOUR)
    learner.solve("00_tensors/tensors.py")
    screens = [learner.check("hint").stdout for _ in range(4)]
    assert [screen.count("힌트 ") for screen in screens] == [1, 2, 3, 4]
    assert "torch.stack(" in screens[3] and ">>>" not in screens[2]


def test_pytest_follows_the_path_from_the_top_and_from_a_folder(learner):
    write(learner, "01_rnn/rnn_cell.py", *FIRST_FOUR)
    screen = learner.pytest("-q").stdout
    assert "다음 문제: count_steps" in screen and "softmax" not in learner.points(screen)
    assert learner.points(learner.pytest("rnn_step").stdout)["rnn_step"] == "3 / 3 통과"
    screen = learner.pytest(cwd=learner.folder / "01_rnn").stdout
    assert "python ../check.py hint batched_rnn" in screen
    learner.solve("02_attention/attention.py")
    learner.solve("02_attention/positional.py")
    screen = learner.pytest("02_attention").stdout
    assert "모두 끝냈습니다" in screen and "submit" not in screen


def test_a_solution_needs_a_pass_or_a_yes(learner):
    for typed in ("", "\n", "n\n"):
        run = learner.check("solution", "memory_left", typed=typed)
        assert run.returncode == 1 and "decay**steps" not in run.stdout
    assert "decay**steps" in learner.check("solution", "memory_left", typed="y\n").stdout
    write(learner, "01_rnn/rnn_cell.py", FIRST_FOUR[0] + "  # \x1b[2J")
    screen = learner.check("solution", "scalar_rnn", env={"COLUMNS": "140"}).stdout
    assert re.search(r"h0 := math.* \|  +h = h0", screen) and "메모장" in screen
    assert "y/N" not in screen and "\x1b" not in screen
    assert re.search(
        "shifted = .*# .*[가-힣]", learner.check("solution", "softmax", typed="ㅛ").stdout
    )


def test_the_prompt_has_torch_and_the_learners_files(learner):
    write(learner, "01_rnn/rnn_cell.py", *FIRST_FOUR)
    typed = "from rnn_cell import memory_left\ntorch.tensor(memory_left(2, 5))\nexit()\n"
    run = learner.check("try", typed=typed)
    assert run.returncode == 0 and "tensor(32)" in run.stdout


def test_a_lab_runs_from_any_python(learner):
    learner.solve("01_rnn/rnn_cell.py")
    bare_python = f"{sys.base_prefix}/bin/python3"
    command = [bare_python, "-S", "01_rnn/labs/vibration.py"]
    assert subprocess.run(command, cwd=learner.folder, env=learner.environment).returncode == 0
    assert (learner.folder / "01_rnn/labs/vibration.png").exists()


def test_nothing_that_is_read_speaks_of_a_class(made):
    files = files_under(made)
    read = [data.decode() for path, data in files.items() if re.search(r"\.(md|html)$", path)]
    assert not re.findall("제출|채점|submit", "".join(read))
    everything = b"".join(files.values()).decode(errors="replace")
    assert not re.findall("(?i)업로드|학번|비공개 테스트|upload|student id|hidden test", everything)
    assert "_kit/home/submit.py" not in files


def test_every_page_is_whole_without_a_network(made):
    pages = list(made.rglob("*.html"))
    assert len(pages) == 14
    for path in pages:
        page = BeautifulSoup(path.read_bytes(), "html.parser")
        targets = [tag.get("src") or tag["href"] for tag in page.select("[src], [href]")]
        assert [each for each in targets if not (path.parent / each).is_file()] == []
        source = path.with_suffix(".md").read_text(encoding="utf-8")
        assert len(page.select("math")) == source.count("$$") / 2
        for code in page.select("code, style"):
            code.decompose()
        assert not re.findall(r"\*\*|\$|\\[a-z_]", page.text), path


def test_a_handout_starts_with_how_to_start_and_ends_with_what_is_next(made):
    handout = (made / "01_rnn/README.md").read_text(encoding="utf-8")
    headings = re.findall(r"(?m)^## (.*)", handout)
    assert (headings[0], headings[-1]) == ("시작하기", "다음에 할 일")
    ending = handout.rpartition("## ")[2]
    assert "labs/the_queue.py" in ending and "../02_attention/README.md" in ending
    assert "`batched_rnn`" in (made / "00_tensors/README.md").read_text("utf-8").splitlines()[-1]


def test_comments_figures_and_the_names_of_results_are_korean(made, learner):
    for path in ("06_training/training.py", "01_rnn/labs/the_queue.py"):
        assert re.search("# .*[가-힣]", (made / path).read_text(encoding="utf-8"))
    assert "a column" not in (made / "00_tensors/figures/broadcasting.svg").read_text("utf-8")
    learner.solve("03_transformer_block/layers.py", {">= p": ">= p / 2"})
    screen = learner.pytest("dropout", "-v").stdout
    assert "0의 비율" in screen and "share_of_zeros_to_one_decimal" not in screen


def test_every_exercise_has_a_walkthrough_which_no_release_holds(made, course, release_files):
    everything = b"".join([*files_under(made).values(), *release_files("attention", "ko").values()])
    for assignment in course.one_or_all(None):
        texts = yaml.safe_load((assignment.solutions_dir / "walkthroughs.yaml").read_bytes())
        for exercise in assignment.exercises:
            for language in ("en", "ko"):
                assert texts[exercise.name][language][:80].encode() not in everything
    assert len(Plan(made).lessons) == 78


def test_a_class_gets_no_trace_of_the_solution_command(release_files):
    files = release_files("attention", "ko")
    assert [path for path in files if "alone" in path] == []
    for trace in ("check.py solution", "autograder.learning", "모범 답안"):
        assert [path for path, data in files.items() if trace.encode() in data] == []
