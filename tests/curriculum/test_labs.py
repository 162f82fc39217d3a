"""The labs, run as a student runs them: from a release, on the files at its top."""

import os
import re
import shutil

import pytest
from PIL import Image

from autograder.course.model import BUNDLED, load_course
from autograder.releases.folder import write_folder
from tests.warm import Warm, cold

pytestmark = pytest.mark.slow

# Any optimiser imports the second.
with_lab_packages = Warm("torch", "torch._dynamo", "matplotlib.pyplot")
COURSE = load_course(BUNDLED)
# Each lab's assignment, and the exercise that it reaches first.
LABS = {
    "fading_memory": ("rnn", "batched_rnn"),
    "the_queue": ("rnn", "batched_rnn"),
    "vibration": ("rnn", "batched_rnn"),
    "power_use": ("rnn", "gru_step"),
    "spoken_word": ("rnn", "batched_lstm"),
    "order": ("attention", "scaled_dot_product_attention"),
    "next_word": ("transformer_block", "TransformerBlock"),
    "sentence_class": ("transformer_block", "TransformerBlock"),
    "translation": ("transformer_block", "TransformerBlock"),
}


@pytest.fixture
def folder_for(release_files, tmp_path):
    def unpack(lab, solved=True, language="en"):
        name, folder = LABS[lab][0], tmp_path / "내 과제"
        write_folder(release_files(name, language), folder)
        for file in COURSE.assignment(name).files if solved else ():
            shutil.copy(COURSE.assignment(name).solutions_dir / file, folder)
        return folder

    return unpack


def run(folder, lab, encoding=None):
    """With an encoding, in a new process whose terminal has it."""
    script = folder / "labs" / f"{lab}.py"
    if encoding is None:
        return with_lab_packages(script, cwd=folder.parent)
    env = os.environ | {"PYTHONIOENCODING": encoding}
    return cold(script, cwd=folder.parent, env=env, encoding=encoding)


def finish(folder, lab, encoding=None):
    """What the lab prints, after checking that it ran cleanly and drew something."""
    result = run(folder, lab, encoding)
    assert result.returncode == 0, result.stderr
    assert "Warning" not in result.stderr
    with Image.open(folder / "labs" / f"{lab}.png") as picture:
        assert len(picture.convert("RGB").getcolors(1 << 24)) > 100
    return result.stdout


def figures(output):
    """The numbers that start the indented lines."""
    return [float(number) for number in re.findall(r"^  (\d\S*)  ", output, re.MULTILINE)]


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.parametrize("lab", LABS)
def test_the_handout_leads_to_the_lab(release_files, lab):
    files = release_files(LABS[lab][0])
    assert b"(labs/README.md)" in files["README.md"]
    assert f"| `{lab}.py` |".encode() in files["labs/README.md"]


@pytest.mark.parametrize(
    "lab, example",
    [
        ("vibration", "[0.2, 0.3, 1.8] -> fault"),
        ("spoken_word", "Said 출발, heard 출발"),
        ("next_word", "오늘 회의는 -> 오후"),
        ("sentence_class", "배송이 늦어서 불편해요 -> 불만"),
        ("translation", "Please check the order. -> 주문을 확인해 주세요."),
    ],
)
def test_model_beats_its_baseline(folder_for, lab, example):
    output = finish(folder_for(lab), lab)
    score, baseline = figures(output)
    assert score > baseline + 0.15
    assert example in output.splitlines()


def test_forecast_beats_its_baseline(folder_for):
    output = finish(folder_for("power_use"), "power_use")
    error, baseline_error = figures(output)
    assert error < baseline_error / 2
    assert 4.0 < float(re.search(r"\[3.1, 3.4, 3.8\] -> (\S+) kWh", output)[1]) < 4.8


def test_the_score_comes_from_the_students_code(folder_for):
    folder = folder_for("spoken_word")
    with (folder / "gated_cells.py").open("a", encoding="utf-8") as file:
        file.write("\ndef batched_lstm(x, W_x, W_h, b, lengths=None):\n")
        file.write("    return None, (torch.zeros(len(x), len(W_h)), None)\n")
    score, baseline = figures(finish(folder, "spoken_word"))
    assert score < baseline


def test_memory_fades_unless_gates_keep_it(folder_for):
    shares = figures(finish(folder_for("fading_memory"), "fading_memory"))
    rnn, lstm, gru, lstm_keeping, gru_keeping, attention = shares
    assert rnn < min(lstm, gru) and max(lstm, gru) < 1e-6
    assert min(lstm_keeping, gru_keeping) > 0.01
    assert 0.5 < attention < 2


def test_the_queue_grows_with_length(folder_for):
    output = finish(folder_for("the_queue"), "the_queue")
    times = [float(time) for time in re.findall(r"RNN +(\S+)", output)]
    assert times[8] > 20 * times[0]


def test_only_positions_reveal_order_even_in_an_ascii_terminal(folder_for):
    without, sinusoidal, rope = figures(finish(folder_for("order"), "order", "ascii"))
    assert without == 0 and min(sinusoidal, rope) > 0.1


def test_a_korean_release_speaks_korean_in_a_cp949_terminal(folder_for):
    output = finish(folder_for("spoken_word", language="ko"), "spoken_word", "cp949")
    assert all(re.search("[가-힣]", line) for line in output.splitlines())
    assert "Step" not in output and "heard" not in output


@pytest.mark.parametrize("lab", ["fading_memory", "translation"])
def test_stubs_get_one_line_naming_the_exercise(folder_for, lab):
    result = run(folder_for(lab, solved=False), lab)
    assert result.returncode == 1
    assert re.fullmatch(rf"Finish {LABS[lab][1]} in \w+\.py first: .*\n", result.stderr)


def test_a_deleted_exercise_is_named(folder_for):
    folder = folder_for("order")
    edit(folder / "positional.py", "def apply_rope", "def rope")
    assert run(folder, "order").stderr.startswith("Finish apply_rope in positional.py first")


def test_a_missing_file_is_named(folder_for):
    folder = folder_for("order")
    (folder / "attention.py").unlink()
    assert run(folder, "order").stderr.startswith("This lab needs your attention.py.")


def test_a_crash_shows_its_line_and_points_to_the_tests(folder_for):
    folder = folder_for("power_use", solved=False)
    edit(folder / "gated_cells.py", "raise NotImplementedError", "return 1 / 0  #")
    result = run(folder, "power_use")
    assert result.returncode == 1 and "return 1 / 0" in result.stderr
    assert result.stderr.splitlines()[-1].startswith("This lab runs your gru_step. Run pytest")


def test_a_missing_package_gets_one_line(folder_for):
    folder = folder_for("order")
    (folder / "matplotlib.py").write_text("raise ModuleNotFoundError('matplotlib')")
    [line] = run(folder, "order", "utf-8").stderr.splitlines()
    assert line.endswith("python -m pip install matplotlib")


def test_without_a_hangul_font_the_lab_says_what_to_install(folder_for):
    folder = folder_for("order")
    edit(folder / "labs" / "labkit.py", "HANGUL_FONT.fullmatch(Path(path).stem)", "False")
    assert "fonts-noto-cjk" in finish(folder, "order")
