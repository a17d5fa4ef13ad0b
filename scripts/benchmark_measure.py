"""Run commands, measure them, and print the figures beside their targets."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

MB = 1_000_000
NOWHERE = Path(os.devnull)
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class BenchmarkError(Exception):
    """A job cannot be measured."""


@dataclass(frozen=True)
class Cost:
    """Wall time, peak resident bytes of the largest process, and its stderr."""

    seconds: float
    peak: int
    log: str = ""


def run(
    *command: str | Path,
    stdin: Path = NOWHERE,
    stdout: Path = NOWHERE,
    env: dict[str, str] | None = None,
    accept: tuple[int, ...] = (0,),
) -> Cost:
    """Measure one process from start to exit.

    On Linux a child's peak starts at this script's own, so never hold a corpus here.
    """
    with (
        stdin.open("rb") as source,
        stdout.open("wb") as sink,
        tempfile.TemporaryFile() as errors,
    ):
        environment = os.environ | env if env else None
        start = time.perf_counter()
        child = subprocess.Popen(
            command, stdin=source, stdout=sink, stderr=errors, env=environment
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        log = errors.read().decode(errors="replace")
    if child.returncode not in accept:
        line = shlex.join(map(str, command))
        raise BenchmarkError(f"{line} exited with {child.returncode}\n{log[-1000:]}")
    return Cost(seconds, usage.ru_maxrss * RSS_UNIT, log)


def in_turn(costs: Iterable[Cost]) -> Cost:
    """The cost of steps that ran one after another."""
    steps = list(costs)
    return Cost(sum(step.seconds for step in steps), max(step.peak for step in steps))


def side_by_side(*tasks: Callable[[], Cost]) -> Cost:
    """Run tasks at the same time, and measure until the last one ends."""
    start = time.perf_counter()
    with ThreadPoolExecutor(len(tasks)) as pool:
        peak = max(cost.peak for cost in pool.map(lambda task: task(), tasks))
    return Cost(time.perf_counter() - start, peak)


def median_of(times: int, task: Callable[[], Cost]) -> Cost:
    """The run of median wall time."""
    return sorted((task() for _ in range(times)), key=lambda c: c.seconds)[times // 2]


def row(label: str, figure: str, remark: str = "") -> None:
    print(f"  {label:46}{figure:>14}   {remark}".rstrip(), flush=True)


def show(label: str, cost: Cost) -> None:
    row(label, f"{cost.seconds:,.2f} s", f"peak {cost.peak / MB:,.0f} MB")


def show_stages(label: str, stages: dict[str, Cost]) -> Cost:
    """Print a pipeline's total and then its stages, and return the total."""
    total = in_turn(stages.values())
    show(label, total)
    for name, cost in stages.items():
        show(f"  {name}", cost)
    return total


def at_least(label: str, value: float, target: float, unit: str) -> None:
    _judge(label, value, f"at least {target:,.0f}", unit, met=value >= target)


def at_most(label: str, value: float, target: float, unit: str) -> None:
    _judge(label, value, f"at most {target:,.0f}", unit, met=value <= target)


def _judge(label: str, value: float, target: str, unit: str, *, met: bool) -> None:
    figure = f"{value:,.1f}" if value < 1000 else f"{value:,.0f}"
    row(label, figure + unit, f"{'met' if met else 'MISSED'}: {target}{unit}")
