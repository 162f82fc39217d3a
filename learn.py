"""Sets the course up for a learner: `python learn.py [DIR] [--language ko] [--gpu]`.

It makes one Python environment in DIR, installs this package there and runs `autograder learn`.
It needs only the standard library, and is written so that an old Python can read it.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
CONSTRAINTS = CHECKOUT / "constraints.txt"
CPU_BUILDS = "https://download.pytorch.org/whl/cpu"
# The package's own translations are not installed yet.
TEXTS = {
    "old": {
        "en": "This Python is too old. Install Python 3.11 or newer from python.org.",
        "ko": "파이썬 버전이 너무 낮습니다. python.org에서 파이썬 3.11 이상을 설치하세요.",
    },
    "taken": {
        "en": "That folder holds other files. Name a new one.",
        "ko": "그 폴더에는 다른 파일이 있습니다. 새 폴더 이름을 지정하세요.",
    },
    "no_venv": {
        "en": "Python could not make an environment. On Ubuntu: sudo apt install python3-venv",
        "ko": "가상 환경을 만들지 못했습니다. Ubuntu에서는: sudo apt install python3-venv",
    },
    "installing": {
        "en": "Installing torch and the other packages. The first time takes a few minutes.",
        "ko": "torch와 필요한 패키지를 설치합니다. 처음에는 몇 분 걸립니다.",
    },
    "cpu": {
        "en": "Fetching the CPU build of torch from " + CPU_BUILDS,
        "ko": "CPU용 torch를 받습니다: " + CPU_BUILDS,
    },
    "failed": {
        "en": "The installation failed, for the reason above. Mend that, and run this again.",
        "ko": "설치하지 못했습니다. 위에 나온 원인을 해결한 뒤 같은 명령을 다시 실행하세요.",
    },
}


def main() -> int:
    parser = argparse.ArgumentParser(description="Set up the course, or bring it up to date.")
    parser.add_argument("folder", metavar="DIR", nargs="?", default="workspace", type=Path)
    parser.add_argument("--language", type=str.lower, choices=["en", "ko"])
    parser.add_argument("--gpu", action="store_true", help="on Linux, install torch for CUDA")
    options = parser.parse_args()
    texts = {key: _showable(each, options.language) for key, each in TEXTS.items()}
    top = options.folder.expanduser().resolve()
    if sys.version_info < (3, 11):
        sys.exit(texts["old"])
    if options.gpu and sys.platform != "linux":
        parser.error("--gpu is for Linux. Elsewhere, install the build that pytorch.org names.")
    if top.is_file() or (any(top.glob("[!.]*")) and not (top / "_kit/alone").is_dir()):
        sys.exit(texts["taken"])
    python = top / (".venv/Scripts/python.exe" if os.name == "nt" else ".venv/bin/python")
    if not _has_pip(python) and not _succeeds(sys.executable, "-m", "venv", top / ".venv"):
        sys.exit(texts["no_venv"])
    print(texts["installing"], flush=True)
    if not _install(python, options.gpu, texts["cpu"]):
        sys.exit(texts["failed"])
    language = ["--language", options.language] if options.language else []
    command = [python, "-m", "autograder", "learn", top, "--course", CHECKOUT, *language]
    return subprocess.call(command)


def _install(python: Path, for_gpu: bool, fetching: str) -> bool:
    # Compiling every module would take minutes, and most never run.
    pip = [str(python), *"-m pip install --quiet --disable-pip-version-check --no-compile".split()]
    version = CONSTRAINTS.read_text(encoding="utf-8").split("torch==")[1].split()[0]
    installed = _torch_version(python)
    if for_gpu and installed.endswith("+cpu"):
        _succeeds(python, "-m", "pip", "uninstall", "--quiet", "--yes", "torch")
    # Only on Linux is PyPI's build the one for CUDA. A build that is there already stays.
    elif sys.platform == "linux" and not for_gpu and installed.partition("+")[0] != version:
        small = [*pip, "--no-deps", f"torch=={version}+cpu"]
        if not _succeeds(*small, is_quiet=True):  # A mirror may have it.
            print(fetching, flush=True)
            if not _succeeds(*small, "--index-url", CPU_BUILDS):
                return False
    return _succeeds(*pip, "--constraint", CONSTRAINTS, "--editable", f"{CHECKOUT}[labs]")


def _has_pip(python: Path) -> bool:
    return python.exists() and _succeeds(python, "-m", "pip", "--version", is_quiet=True)


def _torch_version(python: Path) -> str:
    code = "from importlib.metadata import version; print(version('torch'))"
    return subprocess.run([python, "-c", code], capture_output=True, text=True).stdout.strip()


def _succeeds(*command: "str | Path", is_quiet: bool = False) -> bool:
    return subprocess.run(command, capture_output=is_quiet).returncode == 0


def _showable(texts: "dict[str, str]", language: "str | None") -> str:
    text, encoding = texts[language or "en"], sys.stdout.encoding or "utf-8"
    return text if text.encode(encoding, "replace").decode(encoding) == text else texts["en"]


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
