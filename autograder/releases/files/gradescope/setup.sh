#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022 # Without Landlock, student code runs as nobody and must be able to read Python.
source="$(cd "$(dirname "$0")" && pwd)"

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install --yes --no-install-recommends ca-certificates libseccomp2 python3-venv

# Ubuntu 22.04's Python is too old for the grader, and Gradescope's own scripts rely on it.
export UV_PYTHON_INSTALL_DIR=/opt/python UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
python3 -m venv /opt/uv
/opt/uv/bin/pip install uv
/opt/uv/bin/uv venv --python "$(cat "$source/python-version.txt")" /opt/grader

install() { /opt/uv/bin/uv pip install --python /opt/grader/bin/python "$@"; }
# PyPI's torch would bring gigabytes of CUDA.
if [ -s "$source/torch.txt" ]; then
    install --index-url https://download.pytorch.org/whl/cpu -r "$source/torch.txt"
fi
install -r "$source/requirements.txt"

# A fault then shows now, and not at the first submission.
cd "$source"
/opt/grader/bin/python -m autograder.integrations.gradescope.run --prepare "$source"
