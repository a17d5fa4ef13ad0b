"""What the two fitting scripts share: gold files, losses and the optimiser.

Substitutes (phrase, context, answers joined by `;`) teach the order within a list, through a
softmax over its candidates. Ratings (phrase, paraphrase, 1 to 5) teach what a score means
between lists, through a logistic loss. Verdicts (see fixtures/ratings) teach both. Every file has
a header. Folds are by phrase.
"""

import json
import re
import subprocess
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# The signals of each candidate.
Candidates = dict[str, list[float]]

WEIGHT = re.compile(r"^    (\w+): .*,$", re.MULTILINE)
FOLDS = 5

# The softmax is this much steeper than the score, so that it is the first answer that counts.
SHARPNESS = 4

# A list whose chance of being right is far below this is given up on.
HOPELESS = 0.1


@dataclass
class Item:
    """One line of a file of substitutes or verdicts."""

    phrase: str
    context: str
    # How right each paraphrase is, from 0 to 1.
    gold: dict[str, float]
    # Empty for substitutes, where all that is not listed is wrong.
    ratings: dict[str, int]

    def judges(self, text: str) -> bool:
        return not self.ratings or text in self.ratings


def read_rows(path: Path) -> list[list[str]]:
    """The rows of a TSV file with a header."""
    return [line.split("\t") for line in path.read_text("utf-8-sig").splitlines()[1:]]


def read_substitutes(path: Path) -> list[Item]:
    return [
        Item(phrase, context, dict.fromkeys(answers.split(";"), 1.0), {})
        for phrase, context, answers in read_rows(path)
    ]


def read_verdicts(path: Path, in_context: bool) -> list[Item]:
    """Out of context, half of being right is a rating of 4 or more."""
    items = []
    for phrase, context, cell in read_rows(path):
        item = Item(phrase, context, {}, {})
        for verdict in cell.lower().split(";"):
            text, rating, fits = verdict[:-3], int(verdict[-2]), verdict[-1] == "y"
            item.ratings[text] = rating
            item.gold[text] = fits if in_context else (fits + (rating >= 4)) / 2
        items.append(item)
    return items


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


class Lists:
    """Lists of candidates, each with the items that it must answer."""

    def __init__(
        self,
        name: str,
        lists: Iterable[tuple[list[Item], Candidates]],
        importance: float,
    ) -> None:
        """The file weighs as much as `importance` lists with one item each."""
        self.name, self.item_count = name, 0
        self.items: list[list[Item]] = []
        self.texts: list[str] = []
        signals, starts = [], [0]
        for items, candidates in lists:
            self.item_count += len(items)
            if texts := [text for text in candidates if items[0].judges(text)]:
                self.items.append(items)
                self.texts += texts
                signals += [candidates[text] for text in texts]
                starts.append(len(signals))
        self.signals, self.starts = np.array(signals), np.array(starts)
        self.folds = np.array([fold_of(items[0].phrase) for items in self.items])
        self.list_of = np.repeat(np.arange(len(self.items)), np.diff(self.starts))
        self.right = np.array(
            [
                fmean(item.gold.get(text, 0) for item in self.items[at])
                for text, at in zip(self.texts, self.list_of, strict=True)
            ]
        )
        # A phrase with many contexts counts more, but not in proportion.
        counts = np.sqrt([len(items) for items in self.items])
        self.counts = counts * importance / counts.sum()

    def per_list(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts[:-1])

    def derivatives(self, weights: Floats, held_out: int) -> tuple[Floats, Floats]:
        """Of -log(c + HOPELESS), where c is the chance that a drawn answer is right."""
        signals = SHARPNESS * self.signals
        odds = np.exp(signals @ weights)
        chances = odds / self.per_list(odds)[self.list_of]
        right = self.per_list(chances * self.right)
        wanted = chances * self.right / np.maximum(right, 1e-30)[self.list_of]
        counts = self.counts * right / (right + HOPELESS) * (self.folds != held_out)
        means = self.per_list(signals * chances[:, None])
        by_row = counts[self.list_of]
        gradient = signals.T @ (by_row * (chances - wanted))
        hessian = (signals.T * by_row * chances) @ signals
        return gradient, hessian - (means.T * counts) @ means

    def figures(self, weights_by_fold: Floats) -> str:
        weights = weights_by_fold[self.folds[self.list_of]]
        log_odds = (self.signals * weights).sum(axis=1)
        first = five = 0.0
        for at, items in enumerate(self.items):
            start, end = self.starts[at : at + 2]
            order = start + np.argsort(-log_odds[start:end], kind="stable")[:5]
            for item in items:
                right = [item.gold.get(self.texts[row], 0) for row in order]
                first, five = first + right[0], five + max(right)
        return f"P@1 {first / self.item_count:.3f}  hit@5 {five / self.item_count:.3f}"


class Ratings:
    """Rated pairs: a row for each that the index has."""

    def __init__(
        self,
        name: str,
        pairs: Iterable[tuple[str, str, float]],
        candidates: dict[str, Candidates],
        importance: float,
    ) -> None:
        """The file weighs as much as `importance` lists."""
        found = [pair for pair in pairs if pair[1] in candidates[pair[0]]]
        self.name, self.count = name, importance / len(found)
        self.signals = np.array([candidates[phrase][text] for phrase, text, _ in found])
        self.shares = np.array([(rating - 1) / 4 for _, _, rating in found])
        self.folds = np.array([fold_of(phrase) for phrase, _, _ in found])

    def derivatives(self, weights: Floats, held_out: int) -> tuple[Floats, Floats]:
        counts = self.count * (self.folds != held_out)
        scores = sigmoid(self.signals @ weights)
        gradient = self.signals.T @ (counts * (scores - self.shares))
        hessian = (self.signals.T * counts * scores * (1 - scores)) @ self.signals
        return gradient, hessian

    def figures(self, weights_by_fold: Floats) -> str:
        scores = sigmoid((self.signals * weights_by_fold[self.folds]).sum(axis=1))
        correlation = np.corrcoef(scores, self.shares)[0, 1]
        return f"Pearson's r {correlation:.3f} on {len(scores)} pairs"


def fit(
    files: Sequence[Lists | Ratings],
    names: list[str],
    set_weights: dict[str, float],
    held_out: int = -1,
) -> Floats:
    """Newton's method, with a unit Gaussian prior on each weight that is not set."""
    weights = np.array([set_weights.get(name, 0.0) for name in names])
    free = np.array([name not in set_weights for name in names])
    for _ in range(30):
        parts = [file.derivatives(weights, held_out) for file in files]
        gradient = weights + sum(gradient for gradient, _ in parts)
        hessian = np.eye(len(names)) + sum(hessian for _, hessian in parts)
        step = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        weights[free] -= step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-3:
            break
    return weights
