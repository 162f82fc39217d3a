"""A changed grader must cause regrades, wherever the change lies."""

import shutil

from autograder.course import bundle
from autograder.course.model import PACKAGE


def test_a_change_in_any_folder_of_the_package_changes_it(own_course, tmp_path, monkeypatch):
    copy = shutil.copytree(PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(bundle, "PACKAGE", copy)
    monkeypatch.setattr(bundle, "grader_version", bundle.grader_version.__wrapped__)
    (copy / "a_folder_of_the_future").mkdir()
    seen = [bundle.build_bundle(own_course.assignment).fingerprint]
    for folder in [copy, *copy.glob("*/"), *copy.glob("kit/*/")]:
        with (folder / "__init__.py").open("a") as file:
            file.write("CHANGED = True\n")
        seen.append(bundle.build_bundle(own_course.assignment).fingerprint)
    assert len(set(seen)) == len(seen) > 15
