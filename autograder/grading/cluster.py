"""Grades on the workers of a Dask scheduler, each of which keeps a warm Engine for each thread.

A task carries all that it needs. So workers share no disk, and may come and go.
"""

import itertools
import logging
import pickle
import queue
import sys
import threading
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course.bundle import Bundle
from autograder.errors import GraderFault, UserError
from autograder.grading.engine import Engine
from autograder.grading.results import Answer, StudentAnswer, StudentFiles
from autograder.sandbox.setup import Mode

try:
    from distributed import Client, Future, KilledWorker, get_worker
except ImportError:
    raise UserError(
        '--scheduler needs Dask. In the autograder\'s folder, run: pip install ".[cluster]"'
    ) from None

# Enough to keep hundreds of cores busy, without the scheduler holding a whole class.
MOST_IN_FLIGHT = 1000
POLL_SECONDS = 2
# A batch system may take this long to start or replace a worker.
PATIENCE_SECONDS = 15 * 60
# For each thread of a worker, so that two runs at once do not evict each other's.
KEPT_WARM = 2
SAME_VERSIONS = (
    "Install the same autograder, torch and NumPy here, on the scheduler and on workers."
)

Reply = Answer | UserError

_thread = threading.local()


@dataclass(frozen=True)
class Order:
    """How to grade. Submissions with equal orders can share an Engine."""

    packed_bundle: bytes
    fingerprint: str
    mode: Mode
    private: tuple[Path, ...]


def grade_on_cluster(
    scheduler: str,
    bundle: Bundle,
    jobs: Sequence[StudentFiles],
    mode: Mode,
    private: Sequence[Path],
) -> Iterator[StudentAnswer]:
    """Yields each student's results as they come. Raises when no more can be graded."""
    order = Order(zlib.compress(pickle.dumps(bundle)), bundle.fingerprint, mode, tuple(private))
    resources = {"GPU": 1} if bundle.spec.gpu_points else {}
    waiting = iter(jobs)
    in_flight: dict[Future[Reply], str] = {}
    finished: queue.SimpleQueue[Future[Reply]] = queue.SimpleQueue()
    with _connect(scheduler) as client:
        if resources and _has_worker(client, {}) and not _has_worker(client, resources):
            raise UserError(
                "course.yaml gives points to this assignment's gpu tests, but no worker of "
                f'{scheduler} has a GPU. Start one with --resources "GPU=1".'
            )
        for _ in jobs:
            for student, files in itertools.islice(waiting, MOST_IN_FLIGHT - len(in_flight)):
                if client.status != "running":
                    raise _lost(scheduler)
                future = client.submit(
                    grade_on_worker, order, dict(files), pure=False, resources=resources or None
                )
                in_flight[future] = student
                future.add_done_callback(finished.put)
            done = _next_finished(finished, client, resources)
            if done is None:
                raise _lost(scheduler)
            yield in_flight.pop(done), _answer(done, scheduler)


def _connect(scheduler: str) -> Client:
    """Connects with the certificates of Dask's own configuration, as its other commands do."""
    # It would log a traceback for a lost connection, which is reported here in words.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        return Client(scheduler, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UserError(
            f"Cannot connect to the Dask scheduler at {scheduler}: {error}\n"
            "Check the address and, for tls://, the certificates. See docs/cluster.md."
        ) from None


def _has_worker(client: Client, resources: Mapping[str, int]) -> bool:
    workers = client.scheduler_info(n_workers=-1).get("workers", {}).values()
    return any(
        all(worker["resources"].get(name, 0) >= amount for name, amount in resources.items())
        for worker in workers
    )


def _next_finished(
    finished: queue.SimpleQueue[Future[Reply]], client: Client, resources: Mapping[str, int]
) -> Future[Reply] | None:
    """Waits for an answer; None if the scheduler is gone. Unlike Dask, it says when it is stuck."""
    wanted, alone_since = "worker with a GPU" if resources else "worker", None
    while client.status == "running" or not finished.empty():
        try:
            return finished.get(timeout=POLL_SECONDS)
        except queue.Empty:
            pass
        if client.status != "running" or _has_worker(client, resources):
            alone_since = None
        elif alone_since is None:
            alone_since = time.monotonic()
            print(f"The scheduler has no {wanted}. Waiting for one.", file=sys.stderr)
        elif time.monotonic() - alone_since > PATIENCE_SECONDS:
            raise UserError(
                f"The scheduler has had no {wanted} for {PATIENCE_SECONDS / 60:g} minutes. "
                "Finished results are kept; start one and run the same command again."
            )
    return None


def _answer(future: Future[Reply], scheduler: str) -> Answer:
    try:
        answer: Reply = future.result()
    except KilledWorker:
        return GraderFault("Every worker that was given this submission died.")
    except (CancelledError, OSError):
        raise _lost(scheduler) from None
    except Exception as error:
        raise UserError(f"The cluster cannot run the grader: {error!r}\n{SAME_VERSIONS}") from None
    if isinstance(answer, UserError):
        raise answer
    return answer


def _lost(scheduler: str) -> GraderFault:
    return GraderFault(
        f"The connection to {scheduler} was lost. Finished results are kept; "
        "run the same command again to go on."
    )


def grade_on_worker(order: Order, files: Mapping[str, bytes]) -> Reply:
    """Grades one submission. It returns errors, since Dask would log a raised one's arguments."""
    try:
        return _engine_for(order).answer(files)
    except UserError as error:
        return UserError(f"On the worker {get_worker().address}: {error}")


def _engine_for(order: Order) -> Engine:
    """This thread's warm Engine for the order. Its processes end when the worker's does."""
    engines: dict[object, Engine] = vars(_thread).setdefault("engines", {})
    key = order.fingerprint, order.mode, order.private
    engines[key] = engines.pop(key) if key in engines else _new_engine(order)
    if len(engines) > KEPT_WARM:
        engines.pop(next(iter(engines))).close()
    return engines[key]


def _new_engine(order: Order) -> Engine:
    # A copy works out its fingerprint afresh, from what is installed here.
    bundle: Bundle = replace(pickle.loads(zlib.decompress(order.packed_bundle)))
    if bundle.fingerprint != order.fingerprint:
        raise UserError(f"The grader differs from yours, and so could the grades. {SAME_VERSIONS}")
    return Engine(bundle, order.mode, order.private)
