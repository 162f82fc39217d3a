"""The real-models lab, run from a release as a student runs it."""

import re
import shutil
from pathlib import Path

import huggingface_hub
import pytest
import torch
import transformers
from PIL import Image

from autograder.releases.folder import write_folder
from tests.warm import Warm

pytestmark = pytest.mark.slow

with_transformers = Warm("transformers.models.vit.modeling_vit", "matplotlib.pyplot")
ROOT = Path(__file__).parents[2]
SOLUTIONS = ROOT / "solutions" / "05_architectures"
SMALLEST = "google-t5/t5-small"


@pytest.fixture(scope="module")
def stubs(tmp_path_factory, release_files):
    out = tmp_path_factory.mktemp("lab") / "과제 5"
    write_folder(release_files("architectures"), out)
    return out


@pytest.fixture
def solved(stubs, tmp_path):
    folder = shutil.copytree(stubs, tmp_path / stubs.name)
    for file in ["encoders.py", "decoders.py", "encoder_decoders.py"]:
        shutil.copy(SOLUTIONS / file, folder)
    return folder


def save_vit(folder, **changes):
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "num_hidden_layers": 3, "patch_size": 4}
    card = transformers.ViTConfig(**sizes, image_size=8, id2label={0: "cat", 1: "$1"}, **changes)
    torch.manual_seed(0)
    model = transformers.ViTForImageClassification(card)
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    model.classifier.bias.data = torch.tensor([9.0, 0.0])
    model.save_pretrained(folder)
    transformers.ViTImageProcessorPil(size={"height": 8, "width": 8}).save_pretrained(folder)
    return folder


def lab(release, *arguments):
    return with_transformers("labs/real_models.py", *arguments, cwd=release)


def edit(path, old, new):
    source = path.read_text(encoding="utf-8")
    assert old in source
    path.write_text(source.replace(old, new), encoding="utf-8")


def assert_refused(result, words):
    assert result.returncode == 1
    assert words in result.stderr
    assert "Traceback" not in result.stderr


def test_published_t5_translates_and_matches_transformers(solved):
    try:
        huggingface_hub.hf_hub_download(SMALLEST, "model.safetensors")
    except huggingface_hub.errors.LocalEntryNotFoundError:
        pytest.skip(f"{SMALLEST} is not in the cache, and the hub cannot be reached")
    result = lab(solved, "t5", "translate English to German: The house is wonderful.")
    assert result.returncode == 0, result.stderr
    assert "Das Haus ist wunderbar." in result.stdout
    assert float(re.search(r"largest difference is (\S+)\.", result.stdout)[1]) < 1e-3
    assert (solved / "labs" / "t5.png").is_file()


def test_weights_from_a_folder_label_a_grey_picture(solved, tmp_path):
    Image.linear_gradient("L").save(tmp_path / "my picture.png")
    result = lab(
        solved, "ViT", "--weights", save_vit(tmp_path / "vit"), tmp_path / "my picture.png"
    )
    assert result.returncode == 0, result.stderr
    assert "cat" in result.stdout.splitlines()
    assert (solved / "labs" / "vit.png").is_file()


def test_a_mismatch_names_the_first_layer_that_differs(solved, tmp_path):
    wrong = "x = block(x.flip(-1) if block is self.blocks[1] else x)"
    edit(solved / "encoders.py", "x = block(x)", wrong)
    result = lab(solved, "vit", "--weights", save_vit(tmp_path / "vit"))
    assert_refused(result, "The first layer that differs is blocks[1],")


def test_a_parameter_that_would_stay_random_is_refused(solved, tmp_path):
    line = "self.patch_size = c.patch_size"
    edit(solved / "encoders.py", line, f"{line}; self.extra = nn.Linear(1, 1)")
    result = lab(solved, "vit", "--weights", save_vit(tmp_path / "vit"))
    assert_refused(result, "extra.bias, which would stay random")


def test_a_variant_that_the_class_cannot_be_is_refused(solved, tmp_path):
    result = lab(solved, "vit", "--weights", save_vit(tmp_path / "vit", hidden_act="relu"))
    assert_refused(result, "has hidden_act = relu, but ViT is built for gelu")


def test_an_unfinished_model_is_named_before_any_weights_are_read(stubs, tmp_path):
    assert_refused(lab(stubs, "gpt", "--weights", tmp_path), "Finish GPT in decoders.py first")
