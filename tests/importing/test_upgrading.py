"""`init` and `upgrade`, with the real git, and a small course standing as the bundled one."""

import io
import json
import shutil
import subprocess
import zipfile

import pytest
from click.testing import CliRunner

from autograder.cli import init, release, upgrade
from autograder.course import model
from autograder.errors import UserError
from autograder.importing import base
from autograder.importing.base import BASE, read_course
from tests.tiny_course import OwnCourse

README, PICTURE = "exercises/steps/README.md", "exercises/steps/plot.png"
HANDOUT = "".join(f"Line {number} of the handout.\n" for number in range(20))
OTHER = "  other:\n    folder: other\n    files: {other.py: {exercises: {one: {points: 1}}}}\n"


class Copy:
    """An instructor's course at `top`, and the bundled one that it came from."""

    def __init__(self, folder, monkeypatch):
        bundled = OwnCourse(folder / "bundled")
        bundled.edit("course.yaml", "assignments:\n", f"assignments:\n{OTHER}")
        bundled.write("solutions/other/other.py", "def one():\n    return 1\n")
        bundled.write("exercises/other/README.md", "# Another assignment\n" * 9)
        bundled.write(README, HANDOUT)
        for name in (PICTURE, "exercises/steps/tests/expected.npz"):
            bundled.write(name, f"\0{name}\r\n")
        bundled.write("exercises/steps/steps.py", "stub\n")
        self.new, self.top = bundled.folder, folder / "내 강의"
        monkeypatch.setattr(model, "BUNDLED", self.new)
        assert CliRunner().invoke(init.command, [str(self.top)]).exit_code == 0

    def upgrade(self, *options, typed=""):
        words = ["--course", self.top, *options]
        run = CliRunner().invoke(
            upgrade.command, list(map(str, words)), typed, catch_exceptions=False
        )
        return run.output

    def refusal(self, *options):
        before = read_course(self.top)
        with pytest.raises(UserError) as error:
            self.upgrade(*options)
        assert read_course(self.top) == before
        return str(error.value)


@pytest.fixture
def copy(tmp_path, monkeypatch):
    return Copy(tmp_path, monkeypatch)


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def edit_both(copy):
    edit(copy.top / README, "Line 2 ", "My line ")
    edit(copy.new / README, "Line 9 ", "New line ")
    return HANDOUT.replace("Line 2 ", "My line ").replace("Line 9 ", "New line ")


def rename(top, old, new):
    for side in ("exercises", "solutions"):
        (top / side / old).rename(top / side / new)
    edit(top / "course.yaml", f"folder: {old}", f"folder: {new}")


def drop_other(top):
    edit(top / "course.yaml", OTHER, "")
    for side in ("exercises", "solutions"):
        shutil.rmtree(top / side / "other")


def test_both_sides_changes_arrive_once_with_a_backup(copy):
    both = edit_both(copy)
    mine = (copy.top / README).read_bytes()
    (copy.top / "exercises/steps/mine.txt").write_text("mine")
    (copy.new / "exercises/steps/added.txt").write_text("added")
    (copy.new / PICTURE).unlink()
    assert "1 changed, 1 added, 1 removed" in copy.upgrade()
    merged = read_course(copy.new) | {README: both.encode(), "exercises/steps/mine.txt": b"mine"}
    assert read_course(copy.top) == merged
    backup = read_course(copy.top / ".autograder-backups/1")
    assert backup.keys() == {README, PICTURE} and backup[README] == mine
    assert "up to date" in copy.upgrade()
    assert read_course(copy.top) == merged


def test_a_crlf_clone_merges_whatever_the_users_git_settings(copy, tmp_path, monkeypatch):
    both = edit_both(copy)
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@b", "-c", "core.autocrlf=true"]
    for words in (["init"], ["add", "."], ["commit", "-m", "a"], ["clone", ".", "../clone"]):
        subprocess.run([*git, *words], cwd=copy.top, check=True, capture_output=True)
    copy.top = tmp_path / "clone"
    (tmp_path / "git").mkdir()
    (tmp_path / "git/ignore").write_text("*.md\n")
    (tmp_path / "git/config").write_text("[commit]\ngpgsign = true\n[merge]\nff = only\n")
    with monkeypatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path))
        patch.setenv("GIT_DIR", str(copy.top / ".git"))
        assert "1 changed, 0 added" in copy.upgrade()
    assert (copy.top / README).read_bytes() == both.replace("\n", "\r\n").encode()
    status = subprocess.check_output([*git, "status", "--short"], cwd=copy.top, text=True)
    assert status.split() == ["M", BASE, "M", README]


def test_conflicts_keep_both_sides_and_are_listed_until_settled(copy):
    for top, word in ((copy.top, "Mine"), (copy.new, "Theirs")):
        edit(top / README, "Line 5", word)
        for name in (PICTURE, "exercises/steps/tests/expected.npz", "exercises/steps/steps.py"):
            edit(top / name, "st", word)
    with pytest.raises(UserError) as error:
        copy.upgrade()
    listed = [line.strip() for line in error.value.args if line.startswith("  ")]
    assert listed == [README, f"{PICTURE}.new-course"]
    text = (copy.top / README).read_text()
    assert "<<<<<<< yours\nMine of" in text and "Theirs of the handout.\n>>>>>>> new-course" in text
    assert b"Mine" in (copy.top / PICTURE).read_bytes()
    assert (copy.top / listed[1]).read_bytes() == (copy.new / PICTURE).read_bytes()
    assert (copy.top / "exercises/steps/steps.py").read_text() == "Mineub\n"
    assert README in copy.refusal()
    words = ["steps", "--course", str(copy.top), "--out", str(copy.top / "hw")]
    assert f"  {README}" in CliRunner().invoke(release.command, words).exception.args
    (copy.top / README).write_text("Settled\n")
    assert listed[1] in copy.refusal()
    (copy.top / listed[1]).unlink()
    assert "up to date" in copy.upgrade()


@pytest.mark.parametrize("folder", ["other", "renamed"])
def test_a_deleted_assignment_stays_deleted(copy, folder):
    for side in ("exercises", "solutions"):
        shutil.rmtree(copy.top / side / "other")
        (copy.new / side / "other/added.txt").write_text(side)
        (copy.new / side / "other").rename(copy.new / side / folder)
    edit(copy.top / "course.yaml", OTHER, "")
    (copy.new / f"exercises/{folder}/README.md").write_text("# Another assignment\n" * 10)
    before = read_course(copy.top)
    assert f"exercises/{folder}: left out" in copy.upgrade()
    assert read_course(copy.top) == before


@pytest.mark.parametrize("who", ["top", "new"])
def test_changes_follow_a_renamed_folder(copy, who):
    both = edit_both(copy)
    (copy.top / "exercises/steps/mine.txt").write_text("mine")
    (copy.new / "exercises/steps/added.txt").write_text("added")
    (copy.top / PICTURE).unlink()
    rename(getattr(copy, who), "steps", "hw1")
    copy.upgrade()
    folder = copy.top / "exercises/hw1"
    assert (folder / "README.md").read_text() == both
    assert {path.stem for path in folder.iterdir()} == {"README", "added", "mine", "steps", "tests"}
    assert not (copy.top / "exercises/steps").exists()


@pytest.mark.parametrize("is_edited", [True, False])
def test_a_dropped_assignment_stays_whole_or_goes_whole(copy, is_edited):
    drop_other(copy.new)
    if is_edited:
        edit(copy.top / "solutions/other/other.py", "return 1", "return 2")
    before = read_course(copy.top)
    assert ("exercises/other: kept" in copy.upgrade()) == is_edited
    kept = {name: data for name, data in before.items() if "/other/" in name and is_edited}
    assert read_course(copy.top) == read_course(copy.new) | kept


def test_an_edited_file_outlives_its_removal(copy):
    edit(copy.top / README, "Line 2", "Mine")
    (copy.new / README).unlink()
    assert f"{README}: the new course has removed" in copy.upgrade()
    assert "Mine" in (copy.top / README).read_text()


def test_a_run_that_broke_off_is_done_again(copy):
    both = edit_both(copy)
    edit(copy.new / "course.yaml", "points: 2", "points: 3")
    (obstacle := copy.top / f".{BASE}.partial").mkdir()
    with pytest.raises(UserError, match="Cannot write"):
        copy.upgrade()
    obstacle.rmdir()
    edit(copy.top / README, "Line 15 ", "Later ")
    assert "1 changed" in copy.upgrade()
    assert (copy.top / README).read_text() == both.replace("Line 15 ", "Later ")
    assert "points: 3" in (copy.top / "course.yaml").read_text()
    assert "points: 2" in (copy.top / ".autograder-backups/2/course.yaml").read_text()


def test_an_older_package_is_refused(copy, monkeypatch):
    edit(copy.new / README, "Line 9 ", "New line ")
    copy.upgrade()
    with monkeypatch.context() as patch:
        patch.setattr(base, "RELEASED", {})
        assert "A later autograder" in copy.refusal()
    edit(copy.new / README, "New line ", "Line 9 ")
    assert "A later autograder" in copy.refusal()


def test_what_cannot_be_merged_is_left_alone(copy, monkeypatch):
    edit_both(copy)
    monkeypatch.setenv("PATH", "")
    assert "needs git" in copy.refusal()
    with zipfile.ZipFile(copy.top / BASE, "w") as archive:
        archive.writestr("base.json", json.dumps({"format": 2}))
    assert "A later autograder" in copy.refusal()
    (copy.top / BASE).write_text("no zip")
    assert "is damaged" in copy.refusal()
    edit(copy.top / "course.yaml", "points: 2", "pionts: 2")
    assert "Did you mean 'points'?" in copy.refusal()


def test_a_base_is_never_guessed(copy, tmp_path):
    old = shutil.copytree(copy.new, tmp_path / "old")
    both = edit_both(copy)
    (copy.top / BASE).unlink()
    assert "does not record" in copy.refusal()
    assert "another folder" in copy.refusal("--from", copy.top)
    assert "Aborted" in copy.upgrade("--from", old) and not (copy.top / BASE).exists()
    copy.upgrade("--from", old, typed="y\n")
    assert (copy.top / README).read_text() == both
    assert "--from is not used" in copy.upgrade("--from", old)


def test_every_release_has_its_version():
    pinned = (model.PACKAGE.parent / "tests/compatibility").glob("*.zip")
    assert base.RELEASED.keys() == {path.stem for path in pinned}


@pytest.mark.slow
def test_an_edited_course_of_the_first_release_verifies(tmp_path, autograder):
    command = ["git", "archive", "--format=zip", "265852e", *base.PARTS]
    archive = subprocess.run(command, cwd=model.PACKAGE.parent, capture_output=True)
    if archive.returncode:
        pytest.skip("the checkout lacks that commit")
    old, top = tmp_path / "old", tmp_path / "course"
    for folder in (old, top):
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    rename(top, "04_modern_parts", "hw4")
    edit(top / "course.yaml", "causal_mask: {points: 5", "causal_mask: {points: 7")
    run = autograder("upgrade", "--from", old, cwd=top)
    assert run.returncode == 0, run.stderr
    wanted = {n.replace("04_modern_parts", "hw4"): d for n, d in read_course(model.BUNDLED).items()}
    found = read_course(top)
    assert b"causal_mask: {points: 7" in found.pop("course.yaml")
    assert found.items() == wanted.items() - {("course.yaml", wanted["course.yaml"])}
    for words in (["generate", "modern_parts"], ["verify", "modern_parts", "--seeds=1"]):
        run = autograder(*words, cwd=top)
        assert run.returncode == 0, run.stdout + run.stderr
