"""The lab that writes text, run from a release as a student runs it."""

import shutil

import huggingface_hub
import pytest

from autograder.releases.folder import write_folder
from tests.warm import Warm

pytestmark = pytest.mark.slow

with_torch = Warm("torch")
WEIGHTS = "distilbert/distilgpt2"


@pytest.fixture
def unpack(course, release_files, tmp_path):
    def write(name, folder, solved=True, language="en"):
        write_folder(release_files(name, language), tmp_path / folder)
        for file in course.assignment(name).files if solved else ():
            shutil.copy(course.assignment(name).solutions_dir / file, tmp_path / folder)
        return tmp_path / folder

    return write


def lab(release, *arguments):
    return with_torch("labs/write_text.py", *arguments, cwd=release)


def assert_refused(release, words, *arguments):
    """The weights' folder holds none, so the refusal comes before any are read."""
    result = lab(release, "--weights", release, *arguments)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert words in line


def test_published_gpt2_matches_transformers_token_for_token(unpack):
    try:
        huggingface_hub.hf_hub_download(WEIGHTS, "model.safetensors")
    except huggingface_hub.errors.LocalEntryNotFoundError:
        pytest.skip(f"{WEIGHTS} is not in the cache, and the hub cannot be reached")
    unpack("architectures", "05_architectures")
    prompt = "안녕 🙂  It's 2024,\tand the best way to learn is"
    result = lab(unpack("text", "과제 7"), prompt, "--tokens", "6")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("They match transformers token for token") == 2
    assert f"\n{prompt} " in result.stdout


def test_an_unfinished_exercise_is_named(unpack):
    assert_refused(unpack("text", "text", solved=False), "Finish encode in bpe.py first")


def test_a_missing_folder_names_the_option(unpack):
    assert_refused(unpack("text", "text"), "--architectures FOLDER")


def test_an_unfinished_gpt_is_named(unpack):
    folder = unpack("architectures", "과제 5", solved=False)
    assert_refused(unpack("text", "text"), "Finish GPT in", "--architectures", folder)


def test_the_borrowed_loader_speaks_the_releases_language(unpack):
    unpack("architectures", "05_architectures", language="ko")
    assert_refused(unpack("text", "text", language="ko"), "불러오지 못했습니다")
