#!/usr/bin/env python3
"""Fit the weights of `--rank best`, and print cross-validated figures.

Substitutes (phrase, context, answers joined by `;`) teach the order within a list, through a
softmax over its candidates. Ratings (phrase, paraphrase, 1 to 5) teach what a score means
between lists, through a logistic loss. Both kinds of file have a header. Folds are by phrase.
"""

import argparse
import json
import re
import subprocess
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Signals = dict[str, list[float]]

WEIGHTS_FILE = Path(__file__).resolve().parent.parent / "src/paraphrase/weights.rs"
WEIGHT = re.compile(r"^    (\w+): .*,$", re.MULTILINE)
FOLDS = 5

# The softmax is this much steeper than the score, so that it is the first answer that counts.
SHARPNESS = 5

# A list whose chance of being right is far below this is given up on.
HOPELESS = 0.1

# The gold is all base forms, with few fragments, numbers or negations: it cannot teach these.
SET_WEIGHTS = {
    "fragment": -0.4,
    "other_inflection": -0.3,
    "other_case": -0.15,
    "other_number": -2.0,
    "other_negation": -1.3,
}


def read_rows(path: Path) -> list[list[str]]:
    """The rows of a TSV file with a header."""
    return [line.split("\t") for line in path.read_text("utf-8-sig").splitlines()[1:]]


def explain(pivot: str, index: str, lines: Iterable[str], top: int) -> Iterator[Any]:
    """Each batch line's paraphrases, with their signals."""
    command = [pivot, "query", "--index", index, "--batch", "-", "--format", "json"]
    command += ["--explain", "--all", "--top", str(top)]
    with tempfile.TemporaryFile() as queries:
        queries.write("".join(f"{line}\n" for line in lines).encode())
        queries.seek(0)
        with subprocess.Popen(command, stdin=queries, stdout=subprocess.PIPE) as child:
            yield from (json.loads(line)["paraphrases"] for line in child.stdout or [])
    if child.returncode:
        raise SystemExit(child.returncode)


def fold_of(phrase: str) -> int:
    return zlib.crc32(phrase.encode()) % FOLDS


def weight_names(path: Path) -> list[str]:
    return WEIGHT.findall(path.read_text())


def write_weights(path: Path, weights: Floats, digits: int = 2) -> None:
    values = iter(weights)
    text = WEIGHT.sub(
        lambda it: f"    {it[1]}: {next(values):.{digits}f},", path.read_text()
    )
    path.write_text(text)


def sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)), dtype=np.float64)


@dataclass
class Lists:
    """A file of substitutes: a row for each candidate of each phrase that has any."""

    name: str
    signals: Floats
    texts: list[str]
    starts: NDArray[np.intp]
    folds: NDArray[np.intp]
    golds: list[list[set[str]]]
    item_count: int

    @classmethod
    def read(cls, path: Path, candidates: dict[str, Signals]) -> "Lists":
        rows = read_rows(path)
        golds = defaultdict(list)
        for phrase, _, gold in rows:
            if candidates[phrase]:
                golds[phrase].append(set(gold.split(";")))
        lists = [candidates[phrase] for phrase in golds]
        return cls(
            path.name,
            np.array([row for signals in lists for row in signals.values()]),
            [text for signals in lists for text in signals],
            np.cumsum([0] + [len(signals) for signals in lists]),
            np.array([fold_of(phrase) for phrase in golds]),
            list(golds.values()),
            len(rows),
        )

    def __post_init__(self) -> None:
        self.list_of = np.repeat(np.arange(len(self.golds)), np.diff(self.starts))
        owners = (self.golds[at] for at in self.list_of)
        self.right = np.array(
            [
                sum(text in gold for gold in golds) / len(golds)
                for text, golds in zip(self.texts, owners, strict=True)
            ]
        )

    def per_list(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts[:-1])

    def derivatives(self, weights: Floats, held_out: int) -> tuple[Floats, Floats]:
        """Of -log(c + HOPELESS), where c is the chance that a drawn answer is right."""
        signals = SHARPNESS * self.signals
        odds = np.exp(signals @ weights)
        chances = odds / self.per_list(odds)[self.list_of]
        right = self.per_list(chances * self.right)
        wanted = chances * self.right / np.maximum(right, 1e-30)[self.list_of]
        # A phrase with many contexts counts more, but not in proportion.
        counts = np.sqrt([len(golds) for golds in self.golds])
        counts *= right / (right + HOPELESS) * (self.folds != held_out)
        means = self.per_list(signals * chances[:, None])
        by_row = counts[self.list_of]
        gradient = signals.T @ (by_row * (chances - wanted))
        hessian = (signals.T * by_row * chances) @ signals
        return gradient, hessian - (means.T * counts) @ means

    def figures(self, weights_by_fold: Floats) -> str:
        weights = weights_by_fold[self.folds[self.list_of]]
        log_odds = (self.signals * weights).sum(axis=1)
        first = five = 0
        for at, golds in enumerate(self.golds):
            start, end = self.starts[at : at + 2]
            order = start + np.argsort(-log_odds[start:end], kind="stable")[:5]
            top = [self.texts[row] for row in order]
            first += sum(top[0] in gold for gold in golds)
            five += sum(not gold.isdisjoint(top) for gold in golds)
        return f"P@1 {first / self.item_count:.3f}  hit@5 {five / self.item_count:.3f}"


@dataclass
class Ratings:
    """A file of ratings: a row for each pair that the index has."""

    name: str
    signals: Floats
    shares: Floats
    folds: NDArray[np.intp]
    importance: float

    @classmethod
    def read(
        cls, path: Path, candidates: dict[str, Signals], importance: float
    ) -> "Ratings":
        rows = [row for row in read_rows(path) if row[1].lower() in candidates[row[0]]]
        return cls(
            path.name,
            np.array([candidates[phrase][other.lower()] for phrase, other, _ in rows]),
            np.array([(float(rating) - 1) / 4 for _, _, rating in rows]),
            np.array([fold_of(phrase) for phrase, _, _ in rows]),
            importance,
        )

    def derivatives(self, weights: Floats, held_out: int) -> tuple[Floats, Floats]:
        counts = self.importance * (self.folds != held_out)
        scores = sigmoid(self.signals @ weights)
        gradient = self.signals.T @ (counts * (scores - self.shares))
        hessian = (self.signals.T * counts * scores * (1 - scores)) @ self.signals
        return gradient, hessian

    def figures(self, weights_by_fold: Floats) -> str:
        scores = sigmoid((self.signals * weights_by_fold[self.folds]).sum(axis=1))
        correlation = np.corrcoef(scores, self.shares)[0, 1]
        return f"Pearson's r {correlation:.3f} on {len(scores)} pairs"


def fit(files: list[Lists | Ratings], names: list[str], held_out: int = -1) -> Floats:
    """Newton's method, with a unit Gaussian prior on each weight that is not set."""
    weights = np.array([SET_WEIGHTS.get(name, 0.0) for name in names])
    free = np.array([name not in SET_WEIGHTS for name in names])
    for _ in range(30):
        parts = [file.derivatives(weights, held_out) for file in files]
        gradient = weights + sum(gradient for gradient, _ in parts)
        hessian = np.eye(len(names)) + sum(hessian for _, hessian in parts)
        step = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        weights[free] -= step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-3:
            break
    return weights


def measure(pivot: str, index: str, files: list[Path]) -> dict[str, Signals]:
    """The signals of each candidate of each phrase in the files."""
    phrases = sorted({row[0] for path in files for row in read_rows(path)})
    answers = zip(phrases, explain(pivot, index, phrases, 128), strict=True)
    return {
        phrase: {
            it["text"].lower(): [signal["value"] for signal in it["signals"]]
            for it in reversed(answer)
        }
        for phrase, answer in answers
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pivot", help="the pivot binary")
    parser.add_argument("index")
    parser.add_argument("--substitutes", type=Path, nargs="+", required=True)
    parser.add_argument("--ratings", type=Path, nargs="+", required=True)
    parser.add_argument(
        "--rating-weight", type=float, default=6, help="one rating, in lists"
    )
    parser.add_argument("--write", action="store_true", help=f"update {WEIGHTS_FILE}")
    args = parser.parse_args()

    candidates = measure(args.pivot, args.index, args.substitutes + args.ratings)
    files: list[Lists | Ratings] = [
        *(Lists.read(path, candidates) for path in args.substitutes),
        *(Ratings.read(path, candidates, args.rating_weight) for path in args.ratings),
    ]
    names = weight_names(WEIGHTS_FILE)
    weights_by_fold = np.array([fit(files, names, fold) for fold in range(FOLDS)])
    for file in files:
        print(f"{file.name:20} {file.figures(weights_by_fold)}")
    weights = fit(files, names)
    for name, weight in zip(names, weights, strict=True):
        print(f"{name:24} {weight:6.2f}")
    if args.write:
        write_weights(WEIGHTS_FILE, weights)


if __name__ == "__main__":
    main()
