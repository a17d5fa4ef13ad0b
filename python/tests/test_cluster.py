"""Builds whose tasks go to an executor."""

import os
import signal
import threading
from concurrent.futures import Executor, ThreadPoolExecutor

import distributed
import pivot_paraphrase as pivot
import pytest
from conftest import SAMPLE


@pytest.fixture(scope="module")
def local_bytes(tmp_path_factory):
    index = tmp_path_factory.mktemp("local") / "index"
    pivot.build(SAMPLE, index=index)
    return index.read_bytes()


class Tampering(Executor):
    """Passes tasks on, but runs the one with this `number` through `wrapper`."""

    def __init__(self, executor, number, wrapper):
        self.executor, self.number, self.wrapper = executor, number, wrapper
        self.submitted = 0

    def submit(self, function, /, *arguments):
        self.submitted += 1
        if self.submitted == self.number:
            return self.executor.submit(self.wrapper, function, *arguments)
        return self.executor.submit(function, *arguments)


def test_dask_gives_the_local_bytes_though_a_worker_is_killed(tmp_path, local_bytes):
    killed = tmp_path / "killed"

    def die_the_first_time(function, *arguments):
        if killed.exists():
            return function(*arguments)
        killed.write_text(str(os.getpid()))
        task = threading.Thread(target=function, args=arguments)
        task.start()
        task.join(0.05)
        return os.kill(os.getpid(), signal.SIGKILL)

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.Client(n_workers=2, threads_per_worker=1, **loopback) as client:
        # Two tasks read and one trains the language model, so the fourth aligns a language.
        executor = Tampering(client.get_executor(), 4, die_the_first_time)
        pivot.build(
            SAMPLE,
            index=tmp_path / "index",
            work_dir=tmp_path / "work",
            executor=executor,
        )

    assert int(killed.read_text()) != os.getpid()
    assert (tmp_path / "index").read_bytes() == local_bytes


def test_a_tasks_error_is_raised_and_the_next_build_goes_on(
    tmp_path, monkeypatch, local_bytes
):
    def fail(*_):
        raise MemoryError("in a worker")

    monkeypatch.chdir(SAMPLE.parent)
    places = {"index": tmp_path / "index", "work_dir": tmp_path / "work"}
    with ThreadPoolExecutor(1) as pool:
        first = Tampering(pool, 4, fail)
        with pytest.raises(MemoryError, match="in a worker"):
            pivot.build("sample", executor=first, **places)
        # Workers have read the corpus, though its path was relative.
        assert first.submitted == 5
        assert not (tmp_path / "index").exists()

        stages = []
        pivot.build(
            "sample",
            executor=pool,
            progress=lambda name, *_: stages.append(name),
            **places,
        )

    assert not any(name.startswith("Reading") for name in stages)
    assert (tmp_path / "index").read_bytes() == local_bytes


def test_an_executor_needs_a_work_folder(tmp_path):
    with ThreadPoolExecutor(1) as pool, pytest.raises(ValueError, match="work_dir"):
        pivot.build(SAMPLE, index=tmp_path / "index", executor=pool)
