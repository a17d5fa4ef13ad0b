"""The jobs: what each runs, and the targets it is held to."""

import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import benchmark_peers as peer
from benchmark_data import Bitext, copy_lines, draw_queries, unpack, write_lines
from benchmark_measure import (
    MB,
    BenchmarkError,
    Cost,
    at_least,
    at_most,
    in_turn,
    median_of,
    row,
    run,
    show,
    show_stages,
)
from benchmark_serve import load

LM_STAGE = re.compile(r"language model.*?([\d.]+) s$", re.IGNORECASE | re.MULTILINE)
REWRITE_LINES = 10_000
MODEL_QUERIES = 256
LONG_LIST = ("--all", "--top", "1000", "--explain")
# Flags that a stored list cannot answer.
DEAR_FLAGS = {
    "probability": (*LONG_LIST, "--rank", "probability", "--combine", "mean"),
    "one pivot": (*LONG_LIST, "--pivot", "fr", "--keep", "inflections,overlaps"),
    "context": (*LONG_LIST, "--context", "The rate of inflation is under control."),
}


@dataclass
class Bench:
    """One run's settings, and the inputs and peer timings that its jobs share."""

    pivot: Path
    data: Path
    tools: Path | None
    index: Path | None
    pairs: int
    work: Path

    @cached_property
    def aligned(self) -> Bitext:
        source = self.data / "aligned"
        return unpack(source, self.work / "aligned", self.pairs, links=True)

    @cached_property
    def raw(self) -> Bitext:
        source = self.data / "europarl"
        return unpack(source, self.work / "raw", self.pairs, links=False)

    @cached_property
    def _peers(self) -> peer.Peers | None:
        return peer.Peers(self.tools, self.aligned, self.work) if self.tools else None

    def peers(self, name: str, tools: tuple[str, ...]) -> peer.Peers | None:
        """The peers if they include `tools`; else print which are lacking."""
        if absent := peer.lacking(self.tools, tools):
            row(name, "not run", f"lacks {', '.join(absent)}")
            return None
        return self._peers

    def build(self, corpus: Bitext, *flags: str) -> tuple[Cost, int]:
        """The cost of a build, and the size of its index."""
        index = self.work / "built.index"
        settings = ("--src", "en", "--pivot", "fr", *flags)
        cost = run(self.pivot, "build", *settings, "--index", index, corpus.folder)
        size = index.stat().st_size
        index.unlink()
        return cost, size

    def reader(self, command: str) -> tuple[str | Path, ...]:
        """The start of a command line that reads `--index`."""
        if self.index is None:
            raise BenchmarkError("this job needs --index")
        return (self.pivot, command, "--index", self.index)


def speedup(name: str, ours: Cost, theirs: Cost, target: float) -> None:
    at_least(f"speed against {name}", theirs.seconds / ours.seconds, target, "x")


def phrases(bench: Bench) -> None:
    """text with links to phrase pairs of up to 7 words"""
    flags = ("--verbatim", "--edges", "loose", "--max-phrase-len", "7", "--no-lm")
    ours, size = bench.build(bench.aligned, *flags)
    show("pivot build", ours)
    if peers := bench.peers("Moses", peer.MOSES):
        speedup("Moses", ours, show_stages("Moses", peers.moses), 20)
        table = peers.phrase_table.stat().st_size
        row("Moses' gzipped table", f"{table / MB:,.1f} MB")
        at_most("pivot's index, as a share of that", 100 * size / table, 100, "%")
    row("pivot's index", f"{size / MB:,.1f} MB")
    at_most("pivot's memory", ours.peak / MB, 1000, " MB")


def align(bench: Bench) -> None:
    """tokenised text to symmetric word links"""
    corpus = bench.aligned
    ours = run(bench.pivot, "align", corpus.fr, corpus.en, stdout=bench.work / "ours")
    show("pivot align", ours)
    if peers := bench.peers("fast_align", peer.FAST_ALIGN):
        speedup("fast_align", ours, show_stages("fast_align", peers.fast_align), 20)
    if peers := bench.peers("eflomal", peer.EFLOMAL):
        theirs = show_stages("eflomal", peers.eflomal)
        row("speed against eflomal", f"{theirs.seconds / ours.seconds:,.1f}x")
    at_most("pivot's memory", ours.peak / MB, 400, " MB")


def chain(bench: Bench) -> None:
    """raw text to paraphrases and a language model"""
    ours, size = bench.build(bench.raw)
    show("pivot build", ours)
    row("pivot's index", f"{size / MB:,.1f} MB")
    if peers := bench.peers("five tools", peer.CHAIN):
        # aligned/ holds these sentences tokenised, so the later stages are the very
        # runs that the other jobs measure.
        stages = {
            "tokenizer.perl": peers.tokenise(bench.raw),
            "fast_align": in_turn(peers.fast_align.values()),
            "Moses": in_turn(peers.moses.values()),
            f"Parex, for at most {peer.PAREX_LINES:,} lines": peers.parex(),
            "KenLM": in_turn(peers.kenlm.values()),
        }
        speedup("the five tools", ours, show_stages("five tools", stages), 20)


def lm(bench: Bench) -> None:
    """English text to a trigram model, median of 3"""

    def build(*flags: str) -> Cost:
        # One-word phrases keep the rest of the build, and so its noise, small.
        small = ("--verbatim", "--edges", "tight", "--max-phrase-len", "1")
        return median_of(3, lambda: bench.build(bench.aligned, *small, *flags)[0])

    whole = build("--lm-order", "3")
    if stages := LM_STAGE.findall(whole.log):
        label, seconds = "pivot, the stage alone", sum(map(float, stages))
    else:
        label = "pivot, build less build --no-lm"
        seconds = whole.seconds - build("--no-lm").seconds
    if seconds <= 0:
        raise BenchmarkError("too quick to measure: raise --pairs")
    row(label, f"{seconds:,.2f} s", f"peak {whole.peak / MB:,.0f} MB, whole build")
    if peers := bench.peers("KenLM", peer.KENLM):
        speedup("KenLM", Cost(seconds, 0), show_stages("KenLM", peers.kenlm), 2)


def full(bench: Bench) -> None:
    """all of the raw corpus to an index"""
    corpus = unpack(bench.data / "europarl", bench.work / "full", None, links=False)
    ours, size = bench.build(corpus)
    at_most(f"pivot build, {corpus.pairs:,} pairs", ours.seconds, 300, " s")
    at_most("pivot's memory", ours.peak / MB, 4000, " MB")
    at_most("pivot's index", size / MB, 1500, " MB")


def query(bench: Bench) -> None:
    """process start to answer, median of 21"""

    def milliseconds(*arguments: str) -> float:
        # Status 1 means "no paraphrase", which is an answer too.
        task = partial(run, *bench.reader("query"), *arguments, accept=(0, 1))
        return 1000 * median_of(21, task).seconds

    for phrase in ("under control", "the", "of", "inflation"):
        at_most(f'"{phrase}"', milliseconds(phrase), 10, " ms")
        for name, flags in DEAR_FLAGS.items():
            label = f"  top 1,000 explained, {name}"
            at_most(label, milliseconds(phrase, *flags), 200, " ms")


def throughput(unit: str, count: int, target: int, *command: str | Path) -> None:
    cost = median_of(3, lambda: run(*command))
    show(f"{count:,} {unit}", cost)
    at_least(f"{unit} a second", count / cost.seconds, target, "")


def batch(bench: Bench) -> None:
    """phrases of 1 to 4 words drawn from running text, median of 3"""
    lines = bench.work / "batch"
    count = write_lines(draw_queries(bench.raw.en, 2, context=False), lines)
    throughput("queries", count, 100_000, *bench.reader("query"), "--batch", lines)


def context(bench: Bench) -> None:
    """such phrases, each with its sentence, median of 3"""
    lines = bench.work / "context"
    count = write_lines(draw_queries(bench.raw.en, 1, context=True), lines)
    throughput("queries", count, 20_000, *bench.reader("query"), "--batch", lines)


def rewrite(bench: Bench) -> None:
    """sentences to paraphrased sentences, median of 3"""
    lines = bench.work / "sentences"
    count = copy_lines(bench.raw.en, lines, REWRITE_LINES)
    throughput("sentences", count, 2000, *bench.reader("rewrite"), lines)


def dump(bench: Bench) -> None:
    """the rows with a score of 0.1 or more, as TSV"""
    command = [*bench.reader("dump"), "--min-score", "0.1"]
    cost = run(*command)
    # Counted in a second run: a reader on the pipe would take a core from the first.
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as counted:
        assert counted.stdout is not None
        blocks = iter(partial(counted.stdout.read, 1 << 20), b"")
        rows = sum(block.count(b"\n") for block in blocks)
    show(f"{rows:,} rows", cost)
    at_least("rows a second", rows / cost.seconds, 2_000_000, "")


def serve(bench: Bench) -> None:
    """the batch's phrases over HTTP on loopback, with wrk"""
    phrases = draw_queries(bench.raw.en, 2, context=False)
    load(bench.reader("serve"), phrases, bench.work)


def model(bench: Bench) -> None:
    """single words in their sentences with --model auto, on one core"""
    command = (*bench.reader("query"), "--model", "auto")
    single = (*command, "rate", "--context", "The rate of inflation is under control.")
    start = median_of(5, lambda: run(*single))
    at_most("one query, from process start", 1000 * start.seconds, 2000, " ms")

    lines = bench.work / "model"
    drawn = draw_queries(bench.raw.en, 1, context=True)
    words = (line for line in drawn if " " not in line.split("\t")[0])
    count = write_lines(islice(words, MODEL_QUERIES), lines)
    # candle takes its number of threads from the environment.
    alone = partial(run, env={"RAYON_NUM_THREADS": "1"})
    loading = alone(*single, "--threads", "1").seconds
    ours = alone(*command, "--batch", lines, "--threads", "1").seconds - loading
    row("pivot, for each query", f"{1000 * ours / count:,.0f} ms")
    if not find_spec("transformers"):
        row("PyTorch", "not run", "this Python lacks torch and transformers")
        return
    script, seconds = Path(__file__).with_name("pytorch_peer.py"), bench.work / "time"
    run(sys.executable, script, "time", stdin=lines, stdout=seconds)
    theirs = float(seconds.read_text())
    row("PyTorch, for each query", f"{1000 * theirs / count:,.0f} ms")
    speedup("PyTorch", Cost(ours, 0), Cost(theirs, 0), 2)


BUILD_JOBS = (phrases, align, chain, lm)
INDEX_JOBS = (query, batch, context, rewrite, dump, serve)
JOBS = {job.__name__: job for job in (*BUILD_JOBS, *INDEX_JOBS, full, model)}
