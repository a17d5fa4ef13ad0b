"""The benchmark's inputs: unpacked slices of Europarl, and queries drawn from it."""

import lzma
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from benchmark_measure import BenchmarkError

STEM = "europarl.fr-en"
WORD = re.compile(r"\w+(?:['’-]\w+)*")
LONGEST_QUERY = 4
SEED = 1


@dataclass(frozen=True)
class Bitext:
    """A folder with one French-English corpus, whose links are French index first."""

    folder: Path
    pairs: int

    @property
    def fr(self) -> Path:
        return self.folder / f"{STEM}.fr"

    @property
    def en(self) -> Path:
        return self.folder / f"{STEM}.en"

    @property
    def links(self) -> Path:
        return self.folder / f"{STEM}.align"


def copy_lines(source: Path, target: Path, limit: int | None) -> int:
    """Copy the first lines of `source`, or else of `source.xz`, and count them."""
    packed = source.with_name(f"{source.name}.xz")
    if not source.exists() and not packed.exists():
        raise BenchmarkError(f"found neither {source} nor {packed.name}")
    count = 0
    with (
        source.open("rb") if source.exists() else lzma.open(packed) as lines,
        target.open("wb") as out,
    ):
        for line in islice(lines, limit):
            out.write(line)
            count += 1
    return count


def unpack(source: Path, target: Path, pairs: int | None, *, links: bool) -> Bitext:
    """Put the first `pairs` pairs of a corpus, or all, uncompressed into `target`."""
    target.mkdir(exist_ok=True)
    names = [f"{STEM}.{end}" for end in ["fr", "en", *(["align"] if links else [])]]
    found = min(copy_lines(source / name, target / name, pairs) for name in names)
    if pairs is not None and found < pairs:
        raise BenchmarkError(f"{source} has only {found:,} pairs: lower --pairs")
    return Bitext(target, found)


def draw_queries(text: Path, per_sentence: int, *, context: bool) -> Iterator[str]:
    """Batch lines for phrases of running text, so common ones recur as they do in use."""
    chance = random.Random(SEED)
    with text.open("rb") as lines:
        for line in lines:
            sentence = " ".join(line.decode(errors="replace").split())
            words = [word.span() for word in WORD.finditer(sentence)]
            for _ in range(per_sentence if words else 0):
                length = chance.randint(1, min(LONGEST_QUERY, len(words)))
                first = chance.randint(0, len(words) - length)
                start, end = words[first][0], words[first + length - 1][1]
                phrase = sentence[start:end]
                if context:
                    yield f"{phrase}\t{sentence[:start]}[[{phrase}]]{sentence[end:]}"
                else:
                    yield phrase


def write_lines(lines: Iterator[str], target: Path) -> int:
    """Write lines to a file, and count them."""
    count = 0
    with target.open("w", encoding="utf-8") as out:
        for line in lines:
            out.write(f"{line}\n")
            count += 1
    return count
