#!/usr/bin/env python3
"""Measure the Python package: its installation, its speed, and its rewrites beside nlpaug's.

Run it with a Python that has the wheel, nlpaug and nltk. $NLTK_DATA must hold WordNet and the
English tagger, as conda-forge's nltk_data does for nltk 3.8.1.
INDEX is an English index, and TEXT a file of English sentences.
The exit status is 1 if a job could not run, not if it missed a target.
"""

import argparse
import csv
import itertools
import os
import random
import shutil
import statistics
import sys
import sysconfig
import tempfile
import time
import venv
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pivot_paraphrase as pivot
from benchmark_data import draw_queries
from benchmark_measure import (
    BenchmarkError,
    at_least,
    at_most,
    median_of,
    row,
    run,
    show,
)

ROOT = Path(__file__).parents[1]
RATED = ROOT / "fixtures" / "augmentation"
COMMAND = Path(sysconfig.get_path("scripts"), "pivot")
QUERIES = 400_000
SENTENCES = 1000

Augment = Callable[[str], str]


def seconds(task: Callable[[], object]) -> float:
    """The median of 3 runs."""

    def once() -> float:
        start = time.perf_counter()
        task()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(3))


def install(source: str, path: str) -> None:
    """Install into a new environment with this PATH, and use the module and the command."""
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        tools, index = Path(folder, "bin"), f"{folder}/pivot.index"
        show(
            f"pip install {source}"[:46],
            run(tools / "pip", "install", source, env={"PATH": path}),
        )
        build = f"import pivot_paraphrase as pivot; pivot.build(index={index!r})"
        run(tools / "python", "-c", build, env={"PATH": path})
        run(tools / "pivot", "query", "-i", index, "under control", env={"PATH": path})


def wheel(args: argparse.Namespace) -> None:
    """pip install from --wheel, with no Rust on the PATH"""
    if not args.wheel:
        raise BenchmarkError("it needs --wheel")
    without_rust = [
        it for it in os.get_exec_path() if not shutil.which("cargo", path=it)
    ]
    install(str(args.wheel), os.pathsep.join(without_rust))


def git(_: argparse.Namespace) -> None:
    """pip install from this repository's git URL, which compiles for minutes"""
    install(f"git+{ROOT.absolute().as_uri()}", os.environ["PATH"])


def queries(args: argparse.Namespace) -> None:
    """phrases of 1 to 4 words drawn from TEXT, median of 3"""
    index = pivot.Index(args.index)
    phrases = list(itertools.islice(draw_queries(args.text, 2, context=False), QUERIES))

    def one_by_one() -> None:
        for phrase in phrases:
            index.query(phrase)

    at_least("single calls a second", len(phrases) / seconds(one_by_one), 100_000, "")
    many = seconds(lambda: index.query_many(phrases))
    with tempfile.TemporaryDirectory() as folder:
        batch = Path(folder, "batch")
        batch.write_text("".join(f"{phrase}\n" for phrase in phrases), encoding="utf-8")
        command = median_of(
            3, partial(run, COMMAND, "query", "-i", args.index, "--batch", batch)
        )
    row("query_many, queries a second", f"{len(phrases) / many:,.0f}")
    row(
        "the command's batch, queries a second",
        f"{len(phrases) / command.seconds:,.0f}",
    )
    at_most("query_many's time over the command's", many / command.seconds, 2, "x")


def augmenters(index: Path) -> dict[str, Augment]:
    """Each with its defaults, and nlpaug's also with its gentlest setting."""
    import nltk
    from nlpaug.augmenter.word import SynonymAug

    # These fail if the data is missing, where nlpaug would try to download it.
    nltk.corpus.wordnet.synsets(nltk.pos_tag(["word"])[0][0])

    def wordnet(**options: int) -> Augment:
        augmenter = SynonymAug(aug_src="wordnet", **options)
        return lambda sentence: str(augmenter.augment(sentence)[0])

    rewrite = pivot.Index(index).rewrite
    return {
        "pivot": lambda sentence: (rewrite(sentence) or [sentence])[0],
        "nlpaug": wordnet(),
        "nlpaug, one word": wordnet(aug_max=1),
    }


def speed(args: argparse.Namespace) -> None:
    """sentences of TEXT rewritten one at a time on one thread, median of 3"""
    with args.text.open(encoding="utf-8") as lines:
        sentences = list(
            itertools.islice(filter(None, map(str.strip, lines)), SENTENCES)
        )
    rates = {}
    for name, augment in augmenters(args.index).items():
        rates[name] = len(sentences) / seconds(lambda f=augment: [*map(f, sentences)])  # type: ignore[misc]
        row(f"{name}, sentences a second", f"{rates[name]:,.0f}")
    ours = rates.pop("pivot")
    at_least("pivot's speed over nlpaug's best", ours / max(rates.values()), 2, "x")
    together = seconds(partial(pivot.Index(args.index).rewrite, sentences))
    row("pivot, as one list on all cores", f"{len(sentences) / together:,.0f}")


def read_rated(name: str) -> list[dict[str, str]]:
    with (RATED / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def quality(args: argparse.Namespace) -> None:
    """one rewrite of each of 100 sentences, model-labelled; one left alone is not right"""
    sentences = [it["sentence"] for it in read_rated("sentences.tsv")]
    labels = {
        (it["sentence"], it["rewrite"]): it["right"] == "y"
        for it in read_rated("labels.tsv")
    }
    right, unlabelled = {}, set()
    for name, augment in augmenters(args.index).items():
        random.seed(0)
        rewrites = [(old, str(augment(old))) for old in sentences]
        # nlpaug respaces even a sentence that it leaves alone.
        changed = [
            it for it in rewrites if "".join(it[0].split()) != "".join(it[1].split())
        ]
        unlabelled |= {it for it in changed if it not in labels}
        right[name] = sum(labels.get(it, False) for it in changed)
        row(f"{name}, right", str(right[name]), f"of {len(changed)} that it changed")
    if unlabelled:
        sheet = random.sample(sorted(unlabelled), len(unlabelled))
        lines = "".join(f"\n{old}\t{new}\t" for old, new in sheet)
        raise BenchmarkError(
            f"add these to {RATED / 'labels.tsv'}, each with y or n:{lines}"
        )
    ours = right.pop("pivot")
    at_least("pivot's over nlpaug's best", ours / max(1, *right.values()), 2, "x")


JOBS = {job.__name__: job for job in (wheel, git, queries, speed, quality)}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="jobs:\n"
        + "\n".join(f"  {name:9}{job.__doc__}" for name, job in JOBS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("index", metavar="INDEX", type=Path)
    parser.add_argument("text", metavar="TEXT", type=Path)
    parser.add_argument("--wheel", type=Path, help="the wheel to install")
    parser.add_argument(
        "--only", nargs="+", choices=JOBS, default=list(JOBS), metavar="JOB"
    )
    args = parser.parse_args()
    failed = False
    for name in args.only:
        print(f"\n{name}: {JOBS[name].__doc__}", flush=True)
        try:
            JOBS[name](args)
        except (BenchmarkError, OSError, LookupError, pivot.Error) as error:
            print(f"  failed: {error}", file=sys.stderr)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
