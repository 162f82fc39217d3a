"""The student's kit: runs tests, records what came out, and judges the records.

Each release carries a copy, so it uses relative imports and runs on Python 3.10 with only NumPy,
pytest and pytest-timeout. torch is loaded only for an assignment that has it.
"""

import os

# Compiled functions would hide their operations from the ban and device checks.
os.environ.setdefault("PYTORCH_JIT", "0")
os.environ.setdefault("TORCHDYNAMO_DISABLE", "1")
# On CUDA some operations would compile a Triton kernel, and confined code cannot run a compiler.
os.environ.setdefault("TORCH_DISABLE_NATIVE_JIT", "1")
# Nor can it start a process, as scikit-learn's n_jobs would.
os.environ.setdefault("JOBLIB_MULTIPROCESSING", "0")
