import pytest

from autograder.course.secret import FILE_NAME, ID_FILE_NAME, VARIABLE
from autograder.errors import UserError


@pytest.fixture
def graded(room, monkeypatch):
    monkeypatch.delenv(VARIABLE)
    room.send("ann", 7)
    room.grade()
    return room


def test_a_clone_without_the_secret_is_refused_and_makes_none(graded):
    secret = graded.root / FILE_NAME
    kept, graded.out = secret.read_text(), graded.root / "the TA's results"
    assert kept.strip() not in (graded.root / ID_FILE_NAME).read_text()
    secret.unlink()
    with pytest.raises(UserError, match="You lack the secret .* policy.yaml"):
        graded.grade()
    assert not secret.exists() and not graded.out.exists()
    secret.write_text(kept.replace("\n", "\r\n"))
    assert graded.grade().scores == [7]


@pytest.mark.parametrize("has_id_file", [True, False])
def test_another_secret_is_refused_unless_it_is_meant(graded, monkeypatch, has_id_file):
    if not has_id_file:
        (graded.root / ID_FILE_NAME).unlink()
    monkeypatch.setenv(VARIABLE, "another")
    for run in (graded.grade, graded.rescore):
        with pytest.raises(UserError, match="Your secret is not the one"):
            run()
    graded.grade(new_secret=True)
    assert graded.rescore().scores == [7]
