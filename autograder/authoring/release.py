"""Builds the folder that students get, and refuses to when it would be unsound."""

import shutil
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.authoring.bench import Bench
from autograder.authoring.generated import RECORDS_PATH, record_outputs
from autograder.authoring.guide import LABS_GUIDE, guide
from autograder.authoring.leaks import find_leaks
from autograder.authoring.prose import translate_markdown, translate_source
from autograder.course.bundle import HANDOUT, build_bundle, files_under
from autograder.course.model import PACKAGE, Assignment
from autograder.errors import UserError
from autograder.kit import i18n
from autograder.kit.folder import CONTENTS, digest, list_contents, released_digests
from autograder.kit.spec import PUBLIC_SEEDS
from autograder.kit.startup import OLDEST_PACKAGES


def build_release(assignment: Assignment) -> dict[str, bytes]:
    """The files of a release, by path, in the assignment's language."""
    bench = Bench(build_bundle(assignment, seed=PUBLIC_SEEDS[0]))
    faults = bench.basic_faults(PUBLIC_SEEDS[0])
    files = {} if faults else _assemble(assignment, bench, PUBLIC_SEEDS)
    if faults := faults or find_leaks(bench.bundle, files):
        raise UserError("\n".join([f"{assignment.name} was not released.", *faults]))
    return files


def build_secret_release(assignment: Assignment) -> dict[str, bytes]:
    """For staff: the secret seed, and the hidden tests in hidden/."""
    bench = Bench(build_bundle(assignment))
    bench.public_cases += [case for case in bench.cases if case.spec.hidden]
    return _assemble(assignment, bench, [bench.bundle.seed]) | bench.bundle.tests


def _assemble(assignment: Assignment, bench: Bench, seeds: Sequence[str]) -> dict[str, bytes]:
    bundle = bench.bundle
    i18n.use(bundle.spec.catalogue)
    files = files_under(assignment.exercises_dir)
    # The tests that were just checked, even if someone has saved a new version since.
    files |= {path: data for path, data in bundle.tests.items() if path.startswith("tests/")}
    folders = {path.partition("/")[0] for path in files}
    shared = files_under(assignment.exercises_dir.parent / "shared")
    files |= {path: data for path, data in shared.items() if path.partition("/")[0] in folders}
    for path in [path for path in files if path.endswith(".md")]:
        text = files[path].decode("utf-8-sig").replace("\r\n", "\n")
        files[path] = translate_markdown(text, i18n._).encode()
    appendix = guide(bundle.spec, has_labs=LABS_GUIDE in files)
    files[HANDOUT] = (files.get(HANDOUT, b"").rstrip() + b"\n\n" + appendix.encode()).lstrip()
    files |= {file: translate_source(stub, i18n._).encode() for file, stub in bench.stubs.items()}
    files[RECORDS_PATH] = record_outputs(bench, bundle.spec, assignment.exercises_dir, seeds)
    files |= files_under(Path(__file__).with_name("release_files"))
    needs = (f"{package}>={oldest}\n" for package, oldest in OLDEST_PACKAGES.items())
    files["requirements.txt"] = "".join(needs).encode()
    return files | {f"_kit/{path}": data for path, data in files_under(PACKAGE / "kit").items()}


def write_folder(files: Mapping[str, bytes], out: Path) -> None:
    """Into an empty folder, or over an earlier release that nobody has touched."""
    check_replaceable(out)
    for path in files_under(out):
        (out / path).unlink()
    for cache in list(out.rglob("__pycache__")):
        shutil.rmtree(cache)
    for path, data in {CONTENTS: list_contents(files), **files}.items():
        (out / path).parent.mkdir(parents=True, exist_ok=True)
        (out / path).write_bytes(data)


def check_replaceable(out: Path) -> None:
    if out.is_file():
        raise UserError(f"{out} is a file. Give --out a folder.")
    released = released_digests(out)
    for path in (path for path in out.rglob("*") if path.is_file()):
        name = path.relative_to(out).as_posix()
        caches = {"__pycache__", ".pytest_cache", ".ipynb_checkpoints", ".DS_Store"}
        is_cache = caches & set(name.split("/"))
        if name != CONTENTS and not is_cache and released.get(name) != digest(path.read_bytes()):
            raise UserError(
                f"{out} holds {name}, which is not an untouched file of an earlier release. "
                "Give --out a new or empty folder."
            )


def write_zip(files: Mapping[str, bytes], path: Path, top: str) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {CONTENTS: list_contents(files), **files}.items():
            archive.writestr(f"{top}/{name}", data)
