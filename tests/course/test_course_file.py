import pytest

from autograder.course.model import BUNDLED, load_course
from autograder.errors import UserError

TEXT = (BUNDLED / "course.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("limits:", "limts:", "limts: unknown key. Did you mean 'limits'?"),
        ("causal_mask: {points", "causal_mask: {ponts", "causal_mask.ponts: unknown key. Did"),
        ("causal_mask: {points: 5", "causal_mask: {points: five", "causal_mask.points: Input"),
        ("causal_mask: {points: 5", "causal_mask: {points: -5", "greater than 0"),
        ("padding_mask:", "causal_mask:", "duplicate key 'causal_mask'"),
        ("apply_rope:", "causal_mask:", "'causal_mask' is listed under two files"),
        ("[library_softmax]", "[library_sofmax]", "Did you mean 'library_softmax'?"),
        ("format: 1", "format: 2", "reads format 1"),
        ("folder: 02_attention", "folder: ../02_attention", "attention.folder"),
        ("    folder: 02_attention", "\tfolder: 02_attention", "has a tab"),
        ("format: 1", "format:\xa01", "Line 2 has a no-break space"),
        ("format: 1", "format: [1", "not valid YAML"),
    ],
)
def test_a_typo_gets_the_key_and_the_fix(tmp_path, old, new, said):
    (tmp_path / "course.yaml").write_text(TEXT.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(UserError) as error:
        load_course(tmp_path)
    assert said in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_as_windows_saves_it(tmp_path, course, encoding):
    (tmp_path / "course.yaml").write_text(TEXT, encoding=encoding, newline="\r\n")
    saved = load_course(tmp_path).assignment("attention")
    assert saved.exercises == course.assignment("attention").exercises


def test_an_unknown_assignment_gets_the_nearest(course):
    with pytest.raises(UserError, match="Did you mean 'attention'"):
        course.assignment("atention")
