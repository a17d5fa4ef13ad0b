"""Progress bars for long jobs."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

Callback = Callable[[str, int, int | None], object]
"""Takes a stage's name, its steps so far, and its steps in all if they are known."""


@contextmanager
def reporter(progress: bool | Callback | None) -> Iterator[Callback | None]:
    """The callback for a job's `progress` argument."""
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(
            sys.stderr and sys.stderr.isatty()
        )
    if callable(progress):
        yield progress
    elif progress:
        with closing(_Bars()) as bars:
            yield bars.show
    else:
        yield None


class _Bars:
    """One bar for each stage. Without tqdm, a line with a percentage."""

    def __init__(self) -> None:
        self._stage: str | None = None
        self._bar: Any = None

    def show(self, stage: str, done: int, total: int | None) -> None:
        # A stage may be named after a file, whose name must not steer the terminal.
        stage = stage if stage.isprintable() else repr(stage)
        if stage != self._stage:
            self.close()
            self._stage, self._bar = stage, _start_bar(stage, total)
        if self._bar is None:
            amount = f"{done / total:.0%}" if total else f"{done:,}" if done else ""
            print(f"\r{stage:40} {amount:>12}", end="", file=sys.stderr, flush=True)
        else:
            self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        elif self._stage is not None:
            print(file=sys.stderr)


def _start_bar(stage: str, total: int | None) -> Any:
    try:
        from tqdm.auto import tqdm
    except ImportError:
        return None
    return tqdm(desc=stage, total=total, leave=False)
