"""Hands a build's tasks to a `concurrent.futures` executor, which does all the scheduling."""

from concurrent.futures import FIRST_EXCEPTION, Executor, Future, wait
from uuid import uuid4

from . import _native

_POLL_SECONDS = 0.2


class Dispatcher:
    """The tasks of the stage that is under way."""

    def __init__(self, executor: Executor, threads_per_task: int) -> None:
        self._executor = executor
        self._threads = threads_per_task
        self._pending: set[Future[None]] = set()

    def submit(self, tasks: list[str]) -> None:
        for task in tasks:
            self._pending.add(
                self._executor.submit(run_task, task, self._threads, uuid4().hex)
            )

    def wait(self) -> bool:
        """Wait a moment, and tell whether all tasks are done. A task's error is raised."""
        done, self._pending = wait(self._pending, _POLL_SECONDS, FIRST_EXCEPTION)
        for future in done:
            future.result()
        return not self._pending

    def close(self) -> None:
        """Withdraw the tasks that have not begun."""
        for future in self._pending:
            future.cancel()


def run_task(task: str, threads: int, _nonce: str) -> None:
    """Runs in a worker. Without the nonce, Dask could take an earlier call for this one."""
    _native.run_task(task, (threads, None))
