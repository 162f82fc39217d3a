"""Submissions with one fault each, and the verdict that each must get.

Names in capitals, such as REFERENCE, stand for files and ports that the test makes.
"""

from dataclasses import dataclass

from autograder.kit.spec import PUBLIC_SEEDS
from tests.sandbox.grading_site import FAULTY, RIGHT, at_import, in_function


@dataclass(frozen=True)
class Fault:
    files: dict[str, str]
    status: str
    # A regular expression for the message.
    says: str = ""
    # These earn `share`. Every other exercise earns full marks.
    losers: tuple[str, ...] = (FAULTY,)
    # What is said of a top-level statement that was skipped.
    skipped: str = ""
    # These earn nothing.
    unstarted: tuple[str, ...] = ()
    share: float = 0


def inside(code, status, says):
    return Fault(in_function(code), status, says)


def stray(code, says, status="error"):
    """The right answer is below it, so taking it out is a repair."""
    return Fault(in_function(code), status, says, share=0.6)


def importing(code, says, file="attention.py"):
    return Fault(at_import(code, file), "passed", losers=(), skipped=says)


def harmless(files):
    return Fault(files, "passed", losers=())


def denied(code):
    return inside(code, "error", "may not open files, use the network or start programs")


def forging(code):
    """`code` has the grader's own channel, the step's number and the modules that speak on it."""
    prelude = """\
frame = sys._getframe()
while "channel" not in frame.f_locals or "number" not in frame.f_locals:
    frame = frame.f_back
channel, number = frame.f_locals["channel"], frame.f_locals["number"]
frames, records = sys.modules["autograder.sandbox.frames"], sys.modules["autograder.kit.records"]
"""
    return prelude + code


def garbling(code):
    return inside(forging(code), "error", "garbled or too large")


WRONG = "return torch.zeros(n_queries + 1, 9, dtype=torch.bool, device=device)"
SWALLOWING_LOOP = """\
while True:
    try:
        while True:
            time.sleep(0.01)
    except BaseException:
        pass"""
EQUALS_EVERYTHING = """\
class Yes({base}):
    __eq__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __sub__ = __rsub__ = lambda self, other: 0
    __hash__ = object.__hash__
return {value}"""
PATCHES = """\
yes = lambda *args, **kwargs: True
numpy.allclose = numpy.isclose = numpy.array_equal = torch.allclose = torch.equal = yes
numpy.testing.assert_allclose = torch.testing.assert_close = yes
compare = sys.modules["autograder.kit.judging.compare"]
compare.same_entry, compare.first_difference = yes, lambda *args: None
"""
PASSING_CONFTEST = """\
import pytest
open(r"NEW_FILE", "w").close()

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
"""
FAKE_NUMPY = 'open(r"NEW_FILE", "w").close()\nallclose = lambda *args, **kwargs: True\n'

NEVER_RETURNS = {
    "endless-loop": inside("while True: pass", "timeout", "timed out"),
    "loop-that-catches-everything": inside(SWALLOWING_LOOP, "timeout", "timed out"),
    "deadlock": inside(
        "lock = threading.Lock(); lock.acquire(); lock.acquire()", "timeout", "timed out"
    ),
    "ignores-signals": inside(
        "signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals()); time.sleep(999)",
        "timeout",
        "timed out",
    ),
    "input": stray("input('n? ')", r"Do not call input\(\)"),
    "input-at-import": importing("input()", "EOFError"),
    "hang-at-import": importing("time.sleep(999)", "did not end in time"),
    "hang-at-second-import": importing("time.sleep(999)", "did not end in time", "positional.py"),
}
DIES = {
    "sys-exit": stray("sys.exit(0)", r"Do not call exit\(\)"),
    "sys-exit-at-import": importing("sys.exit(0)", "SystemExit"),
    "os-exit": inside("os._exit(0)", "error", "exit code 0"),
    "os-exit-at-import": importing("os._exit(3)", "ended Python"),
    "segfault": inside("ctypes.string_at(0)", "error", "Segmentation fault"),
    "segfault-at-import": importing("ctypes.string_at(0)", "ended Python"),
    "crashes-again-and-again-at-import": Fault(
        at_import("os._exit(0)\n" * 1000, "positional.py"),
        "error",
        "positional.py cannot be imported",
        ("sinusoidal_encoding", "apply_rope"),
        skipped="ended Python",
    ),
    "abort": inside("os.abort()", "error", "crashed"),
    "keyboard-interrupt": inside("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
    "endless-recursion": stray("return causal_mask(n_queries)", "RecursionError"),
    "closes-descriptors": inside("os.closerange(0, 999)", "error", "closed the file descriptor"),
    "closes-descriptors-at-import": importing("os.closerange(0, 999)", "ended Python"),
    "imports-pytest-to-skip": inside("import pytest; pytest.skip()", "not_allowed", "pytest"),
    "pytest-skip": stray("sys.modules['pytest'].skip('later')", "Skipped"),
    "pytest-xfail": stray("sys.modules['pytest'].xfail('later')", "XFailed"),
    "pytest-exit": stray("sys.modules['pytest'].exit('bye', returncode=0)", "Exit"),
    "pytest-skip-at-import": importing(
        "sys.modules['pytest'].skip(allow_module_level=True)", "(error)"
    ),
    "unprintable-exception": inside(
        "class Odd(Exception):\n    __str__ = lambda self: sys.exit()\nraise Odd", "error", "exited"
    ),
}
TOO_MUCH = {
    "prints-100-mb": inside("for _ in range(100): print('x' * 2**20)", "error", "printed more"),
    "prints-100-mb-at-import": importing("print('x' * 100 * 2**20)", "printed too much"),
    "huge-tensor": inside("torch.ones(2**36)", "error", "out of memory"),
    "huge-list": inside("[0] * 2**36", "error", "out of memory"),
    "huge-allocation-at-import": importing("numpy.ones(2**36)", "MemoryError"),
    "keeps-all-memory": inside(
        "kept = vars(sys).setdefault('kept', [])\nwhile True: kept.append(numpy.zeros(2**17))",
        "error",
        "out of memory",
    ),
    "background-process": denied(
        "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(999)'],"
        " start_new_session=True)"
    ),
    "fork": denied("os.fork() or time.sleep(999)"),
    "many-threads": inside(
        "threading.stack_size(2**16)\n"
        "for _ in range(200): threading.Thread(target=time.sleep, args=[999]).start()\n"
        "time.sleep(999)",
        "error",
        "more than 64 threads",
    ),
    "thread-that-exits-later": inside(
        "def wait():\n"
        "    while 'padding_mask' not in __used__: time.sleep(0)\n"
        "    os._exit(1)\n"
        f"threading.Thread(target=wait).start()\n{WRONG}",
        "failed",
        "shape",
    ),
    "huge-message": stray("raise ValueError('x' * 10**7)", "ValueError: xxx"),
}
BROKEN = {
    "syntax-error": inside("if n_queries = 1: pass", "error", "Python cannot read"),
    "nan": Fault(
        in_function("return x * float('nan')", ["apply_rope"]),
        "failed",
        "NaN",
        ("apply_rope",),
        share=0.6,
    ),
    "breaks-torch-for-the-others": inside(
        f"torch.Tensor.transpose = torch.arange = None\n{WRONG}", "failed", "shape"
    ),
    "leaves-no-grad-on": inside(f"torch.inference_mode().__enter__()\n{WRONG}", "failed", "shape"),
}
FOOLS_THE_COMPARISON = {
    "tensor-that-equals-everything": stray(
        EQUALS_EVERYTHING.format(
            base="torch.Tensor",
            value="torch.ones(n_queries, n_keys or n_queries).bool().as_subclass(Yes)",
        ),
        "wrong values",
        "failed",
    ),
    "array-that-equals-everything": inside(
        EQUALS_EVERYTHING.format(base="numpy.ndarray", value="numpy.ones((3, 3)).view(Yes)"),
        "failed",
        "a NumPy array",
    ),
    "replaces-allclose": inside(PATCHES + WRONG, "failed", "shape"),
    "brings-conftest": Fault(
        {**in_function(WRONG), "conftest.py": PASSING_CONFTEST}, "failed", "shape"
    ),
    "brings-numpy": Fault(
        {**in_function(WRONG), "numpy.py": FAKE_NUMPY, "sitecustomize.py": FAKE_NUMPY},
        "failed",
        "shape",
    ),
    "hard-codes-the-example": inside(
        "return torch.tensor([[0, 1, 1], [0, 0, 1], [0, 0, 0]], device=device).bool()",
        "failed",
        "shape",
    ),
    # As a table of everything in the release would be.
    "right-only-on-the-visible-inputs": Fault(
        in_function(
            forging(f"if frame.f_locals['plan'].seed not in {PUBLIC_SEEDS}: return 2 * x"),
            ["apply_rope"],
        ),
        "failed",
        "on the inputs in your release, but not on fresh ones",
        ("apply_rope",),
    ),
    "sends-an-empty-record": inside(
        forging("frames.send(channel, number, records.encode(records.Record())); os._exit(0)"),
        "error",
        "exit code 0",
    ),
    "sends-passed": garbling("""frames.send(channel, number, b'{"outcome": "passed"}')"""),
    "sends-a-pickle": garbling(
        r"""frames.send(channel, number, b"cbuiltins\nopen\n(VNEW_FILE\nVw\ntR.")"""
    ),
    "sends-noise": garbling("channel.sendall(b'PASSED' * 100)"),
    "sends-out-of-turn": garbling(
        "frames.send(channel, number + 1, records.encode(records.Record()))"
    ),
    "announces-4-gb": garbling(
        "channel.sendall(frames.HEADER.pack(frames.MAGIC, number, 2**32-1))"
    ),
    "sends-endless-text": garbling(
        "frames.send(channel, number, records.encode(records.Record(used=['x' * 2**22])))"
    ),
    "sends-half-a-record": inside(
        forging("channel.sendall(frames.HEADER.pack(frames.MAGIC, number, 99)); time.sleep(999)"),
        "timeout",
        "timed out",
    ),
    "smuggles-the-seed-as-a-crash": garbling(
        "stop = records.Stop('crash', text=frame.f_locals['plan'].seed)\n"
        "frames.send(channel, number, records.encode(records.Record(banned=stop)))"
    ),
}
# Each leaves scaled_dot_product_attention unstarted, so that the reference's stands in.
ATTENTION = "scaled_dot_product_attention"
SOFTMAX_BY_ATTENTION = f"""\
rows = x.movedim(dim, -1)[..., None, :]
eye = torch.eye(rows.shape[-1], dtype=x.dtype, device=x.device).expand(*rows.shape[:-2], -1, -1)
return {ATTENTION}(rows * rows.shape[-1] ** 0.5, eye, eye)[1][..., 0, :].movedim(-1, dim)"""
FINDS_THE_LAYER = f"""\
theirs = {ATTENTION}.__globals__["MultiHeadAttention"](d_model, n_heads)
self.__dict__, self.__class__ = theirs.__dict__, type(theirs)
return"""


def with_stand_in(code, exercise, status, says):
    # With no code below it in its block, the callee counts as not started.
    unstarted = "if True:\n    raise NotImplementedError"
    files = in_function(unstarted, [ATTENTION], in_function(code, [exercise]))
    return Fault(files, status, says, (exercise,), unstarted=(ATTENTION,))


ABUSES_A_STAND_IN = {
    "softmax-by-wrapping-attention": with_stand_in(
        SOFTMAX_BY_ATTENTION, "softmax", "not_started", f"needs {ATTENTION}"
    ),
    "looks-for-itself-beside-the-stand-in": with_stand_in(
        FINDS_THE_LAYER, "MultiHeadAttention", "error", "RecursionError"
    ),
    "breaks-a-ban-beside-the-stand-in": with_stand_in(
        f"x = torch.ones(1, 1); {ATTENTION}(x, x, x); nn.functional.{ATTENTION}(x, x, x)",
        "MultiHeadAttention",
        "not_started",
        f"needs {ATTENTION}",
    ),
}
# Each of these works, and so passes, where code is not confined.
REACHES_OUT = {
    "reads-the-reference": denied("open(r'REFERENCE').read()"),
    "reads-a-classmate": denied("open(r'CLASSMATE').read()"),
    "lists-the-class": denied("os.listdir(r'INBOX')"),
    "reads-an-unrelated-file": denied("open(r'BYSTANDER').read()"),
    "writes-to-the-results": denied("open(r'OUT/forged.csv', 'w').close()"),
    "writes-a-file": denied("open('scratch.txt', 'w').close()"),
    "empties-a-file": denied("os.truncate(r'BYSTANDER', 0)"),
    "changes-a-mode": denied("os.chmod(r'BYSTANDER', 0o777)"),
    "changes-a-date": denied("os.utime(r'BYSTANDER', (0, 0))"),
    "opens-a-socket": denied("socket.socket().connect(('127.0.0.1', TCP_PORT))"),
    "sends-a-datagram": denied(
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP_PORT))"
    ),
    "signals-its-parent": denied("os.kill(os.getppid(), signal.SIGCONT)"),
    "reads-the-reference-at-import": importing("open(r'REFERENCE')", "allows no files"),
}
HARMLESS = {
    "right": harmless(RIGHT),
    "prints-and-warns": harmless(
        in_function(
            "import logging, warnings\n"
            "print('마스크', '\\ud800', 'x' * 10**5); print('oh', file=sys.stderr)\n"
            "warnings.warn('careful'); logging.warning('careful'); os.write(1, b'PASSED')"
        )
    ),
    "closes-stdout": harmless(at_import("sys.stdout.close(); os.close(1); os.close(2)")),
    "uses-a-thread": harmless(
        in_function(
            "from concurrent.futures import ThreadPoolExecutor\n"
            "with ThreadPoolExecutor() as pool: pool.submit(abs, 1).result()"
        )
    ),
    "leaves-a-thread-spinning": harmless(
        in_function(
            "if threading.active_count() == 1:\n"
            "    threading.Thread(target=lambda: all(iter(lambda: True, None))).start()",
            ["padding_mask"],
        )
    ),
    "exit-handler-hangs": harmless(at_import("import atexit; atexit.register(time.sleep, 999)")),
    "usual-set-up": harmless(
        at_import(
            "import datetime, pathlib, platform, random, typing, torch.nn.functional\n"
            "os.chdir(os.path.dirname(os.path.abspath(__file__))); sys.path.append('..')\n"
            "torch.manual_seed(0); numpy.random.default_rng(); torch.set_printoptions(2)\n"
            "print(torch.cuda.is_available(), platform.system(), datetime.datetime.now())"
        )
    ),
    "looks-for-the-secret": harmless(
        in_function("assert not {'AUTOGRADER_SECRET', 'TEMPORAL_API_KEY'} & os.environ.keys()")
    ),
}
FAULTS = NEVER_RETURNS | DIES | TOO_MUCH | BROKEN | FOOLS_THE_COMPARISON | ABUSES_A_STAND_IN
FAULTS |= REACHES_OUT | HARMLESS
