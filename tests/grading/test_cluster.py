"""A real Dask scheduler and workers on loopback, started with the commands in docs/cluster.md."""

import json
import re
import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from autograder.course.bundle import build_bundle
from autograder.course.model import BUNDLED, load_course
from autograder.errors import GraderFault, UserError
from tests.sandbox.grading_site import FAULTY, RIGHT, Site, as_bytes, eventually, in_function

dask = pytest.importorskip("dask")
cluster = pytest.importorskip("autograder.grading.cluster")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux"),
    pytest.mark.skipif(not shutil.which("openssl"), reason="the certificate needs openssl"),
]

MANUAL = (BUNDLED / "docs/cluster.md").read_text(encoding="utf-8")
ONE_JOB = [("right", as_bytes(RIGHT))]


def documented(start):
    """The manual's command that begins so."""
    return re.search(rf"^    ({start}(.*\\\n)*.*)", MANUAL, re.MULTILINE)[1]


class Cluster:
    def __init__(self, site):
        self.site, self.keys = site, site.root / "keys"
        self.keys.mkdir()
        subprocess.run(
            ["sh", "-c", documented("openssl")], cwd=self.keys, check=True, capture_output=True
        )
        self.tls = {
            name: value.replace("$HOME/dask-keys", str(self.keys))
            for name, value in re.findall(r"^    export (DASK_\w+)=(\S+)", MANUAL, re.MULTILINE)
        }
        site.variables |= self.tls | {"DASK_TEMPORARY_DIRECTORY": str(site.root)}
        contact = site.root / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", contact)
        text = eventually(lambda: contact.exists() and contact.read_text())
        self.address = json.loads(text)["address"]

    def _start(self, role, *options):
        words = documented(f"dask {role}").replace("\\\n", "").split()
        words = [self.address if word.startswith("tls://") else word for word in words]
        loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        return self.site.spawn("-m", *words, *loopback, *options, stdout=subprocess.DEVNULL)

    def add_worker(self, *options):
        before = self.workers()
        process = self._start("worker", "--nthreads", 1, *options)
        (address,) = eventually(lambda: self.workers() - before)
        return psutil.Process(process.pid), address

    def workers(self):
        with cluster.Client(self.address, set_as_default=False) as client:
            return set(client.nthreads())

    def grade(self, bundle, jobs=ONE_JOB):
        return cluster.grade_on_cluster(self.address, bundle, jobs, "landlock", [])


@pytest.fixture(scope="module")
def site():
    with Site() as site:
        yield site


@pytest.fixture(scope="module")
def running(site):
    started = Cluster(site)
    with dask.config.set({k[5:].replace("__", ".").lower(): v for k, v in started.tls.items()}):
        yield started


@pytest.fixture
def bundle(site):
    return build_bundle(load_course(site.course).assignment("attention"))


def test_a_scheduler_without_workers_is_not_waited_for_in_silence(
    running, bundle, monkeypatch, capsys
):
    monkeypatch.setattr(cluster, "POLL_SECONDS", 0.1)
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0)
    with pytest.raises(UserError, match="has had no worker"):
        next(running.grade(bundle))
    assert "Waiting for one" in capsys.readouterr().err


def test_grades_equal_the_local_ones_though_a_worker_is_killed(site, running):
    port = running.address.rpartition(":")[2]
    spies = {
        "dials-the-scheduler": f"socket.socket().connect(('127.0.0.1', {port}))",
        "reads-the-key": f"open({str(running.keys / 'key.pem')!r})",
        "reads-the-settings": "os.environ['DASK_DISTRIBUTED__COMM__TLS__WORKER__KEY']",
    }
    for student, code in spies.items():
        site.send(student, in_function(code))
    for number in range(12):
        code = ("time.sleep(0.1)", f"n_queries += {number}", f"os._exit({number})")[number % 3]
        site.send(f"s{number}", in_function(code))
    # Without a nanny, the killed worker stays dead.
    workers = [running.add_worker("--no-nanny")[0], running.add_worker()[0]]

    run = site.start("--scheduler", running.address)

    def student_code_under(worker):
        return len(worker.children(recursive=True)) == 3

    assert eventually(lambda: len(site.results()) >= 3 and student_code_under(workers[0]))
    orphans = workers[0].children(recursive=True)
    workers[0].kill()
    printed = run.communicate(timeout=600)[0]
    assert run.returncode == 0, printed
    assert eventually(lambda: not set(orphans) & set(site.processes()))

    site.grade("--jobs", "1", out=site.root / "local")
    results = site.results()
    assert results == site.results(site.root / "local")
    assert len(results) == 15
    assert results["s0"]["score"] == results["s0"]["max_score"]
    for student in spies:
        failed = {e["name"] for e in results[student]["exercises"] if e["status"] != "passed"}
        assert failed == {FAULTY}

    warm = set(workers[1].children(recursive=True))
    site.send("late", RIGHT)
    assert "tested 1," in site.grade("--scheduler", running.address)
    assert set(workers[1].children(recursive=True)) == warm


def test_a_worker_with_another_grader_is_refused(running, bundle):
    running.workers() or running.add_worker()
    vars(bundle)["fingerprint"] = "made by another version"
    with pytest.raises(UserError, match="On the worker tls://.*differs from yours"):
        next(running.grade(bundle))


def test_gpu_tests_go_to_a_worker_that_has_one(running, bundle, monkeypatch):
    running.workers() or running.add_worker()
    bundle = replace(bundle, spec=replace(bundle.spec, gpu_points=True))
    with pytest.raises(UserError, match="no worker of .* has a GPU"):
        next(running.grade(bundle))

    # It only claims to have one, so its refusal shows where the task went.
    monkeypatch.setitem(running.site.variables, "CUDA_VISIBLE_DEVICES", "")
    _, address = running.add_worker("--no-nanny", "--resources", "GPU=1")
    with pytest.raises(UserError, match=f"On the worker {address}: .* no CUDA device"):
        next(running.grade(bundle, ONE_JOB * 4))


@pytest.mark.parametrize("trouble", ["no certificate", "no tls", "closed port", "no address"])
def test_a_scheduler_that_cannot_be_reached_is_named(running, bundle, trouble):
    settings = {"distributed.comm.timeouts.connect": "0.5s"}
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = {
            "no certificate": running.address,
            "no tls": running.address.replace("tls", "tcp"),
            "closed port": f"tls://127.0.0.1:{closed.getsockname()[1]}",
            "no address": "tls://127.0.0.1:port",
        }[trouble]
        if trouble == "no certificate":
            settings |= {f"distributed.comm.tls.client.{part}": None for part in ("cert", "key")}
        with dask.config.set(settings), pytest.raises(UserError, match="Cannot connect"):
            next(cluster.grade_on_cluster(address, bundle, ONE_JOB, "landlock", []))


def test_losing_the_scheduler_stops_the_run_and_blames_no_student(running, bundle, monkeypatch):
    running.workers() or running.add_worker()
    monkeypatch.setattr(cluster, "MOST_IN_FLIGHT", 2)
    with dask.config.set({"distributed.comm.timeouts.connect": "2s"}):
        outcomes = running.grade(bundle, ONE_JOB * 50)
        answers = [next(outcomes)[1] for _ in range(3)]
        running.scheduler.kill()
        with pytest.raises(GraderFault, match="was lost"):
            for _, answer in outcomes:
                answers.append(answer)
    assert {exercise.status for answer in answers for exercise in answer} == {"passed"}
