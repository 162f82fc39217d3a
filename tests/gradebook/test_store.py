import re
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.gradebook.model import StudentResult
from autograder.gradebook.store import Store

ROOT = Path("no-such-results")


@pytest.mark.parametrize(
    "student", ["s01", "2026-54321", "김하늘", "Mara Quill", "O'Neil", "m.q+1@uni.edu", "Bo (2)"]
)
def test_ordinary_ids_name_their_folder(student):
    assert Store(ROOT).folder(student).name == student


@settings(derandomize=True, deadline=None, database=None)
@given(st.sets(st.text(max_size=8) | st.text("aA. /", max_size=3), max_size=20))
@example({"..", "", "CON", "nul.txt", "a:b", "a?b", "가" * 200, "x" * 300})
def test_any_ids_get_distinct_portable_folders(students):
    store = Store(ROOT)
    folders = [store.folder(student) for student in sorted(students)]
    assert len({folder.name.casefold() for folder in folders}) == len(students)
    for folder in folders:
        assert folder.parent == ROOT / "students"
        assert len(folder.name.encode()) <= 255
        assert not re.search(r'[<>:"\\|?*\x00-\x1f]|[. ]$|^(con|nul)(\.|$)', folder.name.lower())


def test_folders_are_found_again_and_a_copy_is_ignored(tmp_path):
    store = Store(tmp_path)
    for student in ("kim", "Kim", "a/b"):
        store.write_result(StudentResult(student=student, assignment="x", max_score=1))
    copy = tmp_path / "students/kim copy/result.json"
    copy.parent.mkdir()
    copy.write_text(StudentResult(student="kim", assignment="x", max_score=9).model_dump_json())
    again = Store(tmp_path)
    assert again.results == store.results
    assert all(again.folder(student) == store.folder(student) for student in store.results)
