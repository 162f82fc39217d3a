"""Which files confined code may read: what Python needs, and nothing that holds a secret.

Landlock can only allow, so a folder with something private in it is allowed piece by piece.
"""

import importlib.util
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.course.model import PACKAGE

SYSTEM = ("/etc/ld.so.cache", "/proc/cpuinfo", "/sys/devices/system/cpu", "/dev/urandom")
# Libraries look up time zones, and how many cores they may use.
FOR_LIBRARIES = ("/usr/share/zoneinfo", "/sys/fs/cgroup")
SHARED_LIBRARIES = ("/usr/lib64", "/lib64", f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}")
GPU = ("/proc/driver/nvidia", "/sys/bus/pci", "/sys/devices", "/sys/module")


def readable_paths(private: Iterable[Path], gpu: bool = False) -> list[Path]:
    specs = (importlib.util.find_spec(name) for name in ("numpy", "torch", "pytest", "sympy"))
    in_use = {Path(spec.origin).resolve().parent.parent for spec in specs if spec and spec.origin}
    # An environment can be layered on another, and torch imports some packages only when it runs.
    in_use |= {Path(entry).resolve() for entry in sys.path if _holds_packages(Path(entry))}
    libraries = [*SHARED_LIBRARIES, sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib"]
    others = (*SYSTEM, *FOR_LIBRARIES, *(GPU if gpu else ()))
    roots = {Path(root).resolve() for root in (*libraries, *others)} | in_use
    # Another environment's packages can include another copy of this one, solutions and all.
    other_packages = {
        found.resolve()
        for root in libraries
        for pattern in ("*-packages", "python*/*-packages")
        for found in Path(root).glob(pattern)
    } - in_use
    hidden = {PACKAGE, *other_packages, *(path.resolve() for path in private)}
    hidden |= {root / PACKAGE.name for root in in_use}
    return [path for root in sorted(roots) for path in _around(root, hidden)]


def _holds_packages(folder: Path) -> bool:
    """Whether pip installs into it. Another folder on the path may hold private files."""
    return folder.name.endswith("-packages") or any(folder.glob("*.dist-info"))


def _around(root: Path, hidden: set[Path]) -> Iterator[Path]:
    if root in hidden or not root.exists():
        return
    inside = {path for path in hidden if path.is_relative_to(root)}
    if not inside:
        yield root
        return
    for entry in root.iterdir():
        # A rule on a link would allow its target. A target that is needed is allowed as itself.
        if not entry.is_symlink():
            yield from _around(entry, inside)
