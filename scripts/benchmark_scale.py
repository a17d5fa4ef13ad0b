#!/usr/bin/env python3
"""Measure how a build scales: over threads, over Dask workers, and with the corpus.

CORPUS is a folder that pairs English with other languages. Files go under $TMPDIR.
"""

import argparse
import filecmp
import os
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmark_measure import MB, BenchmarkError, row, run, show

STAGE = re.compile(r"(?!Time )(.+?) +([\d.]+) s")
SAMPLE_INTERVAL = 0.02

# Codes for private use, so that a build expects no real language.
LANGUAGES = [f"q{first}{second}" for first in "abcd" for second in "abcdefghij"]
VOCABULARY = 300_000
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


@dataclass
class Usage:
    """A stage's CPU time, and the time that it would take with a core for each thread."""

    cpu: float = 0.0
    ideal: float = 0.0


def serial(args: argparse.Namespace, work: Path) -> None:
    """Estimate each stage's serial share, from how many threads are ready to run (Linux).

    The system shares the cores evenly among those threads, so few cores behave as many slow
    ones. The share is Karp and Flatt's: what Amdahl's law would need to give that speed-up.
    It counts locks, ordered sinks and uneven tasks, but not the disk or memory bandwidth.
    It is too high for a small corpus, which has fewer tasks than threads.
    """
    command = [args.pivot, "build", "--src", "en", args.corpus, "-i", work / "index"]
    command += [
        "--threads",
        str(args.threads),
        "--memory",
        f"{args.threads * 200 + 8000}M",
    ]
    stages: dict[str, Usage] = {}
    with (work / "log").open("w") as log, (work / "log").open() as lines:
        child = subprocess.Popen(command, stderr=log)
        current, cpu_before = Usage(), 0.0
        while child.poll() is None:
            cpu, ready = sample(child.pid)
            spent, cpu_before = max(cpu - cpu_before, 0), max(cpu, cpu_before)
            current.cpu += spent
            current.ideal += spent / min(max(ready, 1), args.threads)
            for ended in filter(None, map(STAGE.fullmatch, lines.read().splitlines())):
                name = "Reading" if ended[1].startswith("Reading") else ended[1]
                before = stages.get(name, Usage())
                stages[name] = Usage(
                    before.cpu + current.cpu, before.ideal + current.ideal
                )
                current = Usage()
            time.sleep(SAMPLE_INTERVAL)
    if child.returncode:
        raise BenchmarkError((work / "log").read_text())
    every = stages.values()
    stages["The whole build"] = Usage(
        sum(it.cpu for it in every), sum(it.ideal for it in every)
    )
    for name, usage in stages.items():
        if usage.cpu:
            share = (usage.ideal / usage.cpu - 1 / args.threads) / (
                1 - 1 / args.threads
            )
            speed_up = f"{usage.cpu / usage.ideal:.1f}x on {args.threads} cores"
            row(name, f"{usage.cpu:,.1f} CPU s", f"{share:6.1%} serial, {speed_up}")


def sample(pid: int) -> tuple[float, int]:
    """A process' CPU seconds so far, and how many of its threads are ready to run."""

    def fields(folder: Path) -> list[str]:
        return (folder / "stat").read_text().rpartition(")")[2].split()

    process, ticks, ready = Path(f"/proc/{pid}"), 0, 0
    with suppress(OSError):
        ticks = sum(map(int, fields(process)[11:13]))
        for thread in (process / "task").iterdir():
            with suppress(OSError, IndexError):
                ready += fields(thread)[0] == "R"
    return ticks / os.sysconf("SC_CLK_TCK"), ready


def dask(args: argparse.Namespace, work: Path) -> None:
    """Time one-thread Dask workers beside a local build on as many threads."""
    import pivot_paraphrase as pivot
    from distributed import Client

    build = partial(pivot.build, args.corpus, threads=args.workers, progress=False)
    start = time.perf_counter()
    build(index=work / "local")
    local = time.perf_counter() - start
    row(f"local, on {args.workers} threads", f"{local:,.1f} s")
    with Client(
        n_workers=args.workers,
        threads_per_worker=1,
        memory_limit=0,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as client:
        start = time.perf_counter()
        build(
            index=work / "dask", work_dir=work / "work", executor=client.get_executor()
        )
        cluster = time.perf_counter() - start
    if not filecmp.cmp(work / "local", work / "dask", shallow=False):
        raise BenchmarkError("the two indexes differ")
    verdict = "met" if cluster <= 1.5 * local else "MISSED"
    remark = f"{cluster / local:.2f}x as long; {verdict}: at most 1.5x"
    row(f"{args.workers} Dask workers, the same bytes", f"{cluster:,.1f} s", remark)


def generated(args: argparse.Namespace, work: Path) -> None:
    """Build from generated pairs with a work folder, and give each stage's time and the disk."""
    corpus, folder, index = work / "corpus", work / "work", work / "index"
    corpus.mkdir()
    with ProcessPoolExecutor() as pool:
        write = partial(write_language, corpus, args.pairs // args.languages)
        row("source words", f"{sum(pool.map(write, LANGUAGES[: args.languages])):,}")
    peak, is_over = 0, threading.Event()

    def watch_disk() -> None:
        nonlocal peak
        while not is_over.wait(1):
            with suppress(OSError):
                peak = max(peak, size_of(folder))

    threading.Thread(target=watch_disk, daemon=True).start()
    flags = ["--work-dir", str(folder), "--memory", args.memory, "-i", str(index)]
    cost = run(args.pivot, "build", "--src", "en", corpus, *flags)
    is_over.set()
    show(f"{args.pairs:,} pairs in {args.languages} languages", cost)
    stages, _, summary = cost.log.partition("\n\n")
    for stage in filter(None, map(STAGE.fullmatch, stages.splitlines())):
        row(f"  {stage[1]}", f"{stage[2]} s")
    sizes = {"corpus": size_of(corpus), "index": index.stat().st_size}
    sizes["work folder at its largest"] = max(peak, size_of(folder))
    sizes["work folder at the end"] = size_of(folder)
    for label, size in sizes.items():
        row(label, f"{size / MB:,.0f} MB")
    print(summary)


def write_language(folder: Path, pairs: int, language: str) -> int:
    """Write sentences of Zipf-distributed words and their translations, and count the words.

    Two source words share each translation, and one pair of neighbours changes places.
    """
    chance = random.Random(language)
    source = [spell(number) for number in range(VOCABULARY)]
    pivot = [spell(number // 2)[::-1] + language[1:] for number in range(VOCABULARY)]
    stem, words = folder / f"generated.{language}-en", 0
    with open(f"{stem}.en", "w") as one, open(f"{stem}.{language}", "w") as other:
        for _ in range(pairs):
            ranks = [
                int(VOCABULARY ** chance.random()) for _ in range(chance.randint(5, 15))
            ]
            one.write(" ".join([source[rank] for rank in ranks]) + "\n")
            at = chance.randrange(1, len(ranks))
            ranks[at - 1], ranks[at] = ranks[at], ranks[at - 1]
            other.write(" ".join([pivot[rank] for rank in ranks]) + "\n")
            words += len(ranks)
    return words


def spell(number: int) -> str:
    rest, last = divmod(number, len(SYLLABLES))
    return SYLLABLES[last] + (spell(rest) if rest else "")


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    jobs, commands = parser.add_subparsers(required=True), {}
    for job in (serial, dask, generated):
        summary = (job.__doc__ or "").partition("\n")[0]
        commands[job] = jobs.add_parser(
            job.__name__, help=summary, description=job.__doc__
        )
        commands[job].set_defaults(job=job)
    for job in (serial, generated):
        commands[job].add_argument(
            "pivot", metavar="PIVOT", help="a release build of pivot"
        )
    for job in (serial, dask):
        commands[job].add_argument("corpus", metavar="CORPUS", type=Path)
    commands[serial].add_argument(
        "--threads", type=int, default=64, choices=range(2, 1025), metavar="N"
    )
    commands[dask].add_argument("--workers", type=int, default=2)
    commands[generated].add_argument("--pairs", type=int, default=20_000_000)
    commands[generated].add_argument(
        "--languages",
        type=int,
        default=20,
        choices=range(1, len(LANGUAGES) + 1),
        metavar="N",
    )
    commands[generated].add_argument("--memory", default="8G")
    args = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory(prefix="pivot-benchmark-") as work:
            args.job(args, Path(work))
    except (BenchmarkError, OSError) as error:
        print(f"failed: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
