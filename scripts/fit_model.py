"""The network of src/rank/network.rs, its losses, and the optimiser.

Labels teach what a score means. Lists teach the order within one phrase's answers, and ratings the
order between phrases. Those two have scales of their own, so they leave the score's meaning alone.
Folds are by phrase.
"""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from fit_data import Floats, Item

UNITS = 16
FOLDS = 5
STEPS = 500
RATE = 0.03

# The precision of the Gaussian prior on the direct weights.
DIRECT_DECAY = 3

# The softmax over a list is this much steeper than the score, so that the first answer counts.
SHARPNESS = 1.5

# A list whose chance of being right is far below this is given up on.
HOPELESS = 0.03


def sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2), dtype=np.float32)


class Examples:
    """The paraphrases of some items, a row each."""

    def __init__(self, name: str, items: list[Item], importance: float) -> None:
        """`importance` is the weight of a row, or for lists that of a list."""
        self.name, self.importance = name, importance
        self.line_count = sum(item.count for item in items)
        self.items = [item for item in items if item.signals]
        self.signals = np.array(
            [row for it in self.items for row in it.signals.values()]
        )
        gold = [it.gold.get(text, 0) for it in self.items for text in it.signals]
        self.gold = np.array(gold, dtype=np.float32)
        self.sizes = np.array([len(item.signals) for item in self.items])
        self.starts = np.cumsum(self.sizes) - self.sizes
        folds = [
            zlib.crc32(item.phrase.lower().encode()) % FOLDS for item in self.items
        ]
        self.folds = np.repeat(folds, self.sizes)

    def gradient(self, log_odds: Floats) -> Floats:
        """Of the loss, by each row's log-odds."""
        raise NotImplementedError

    def figures(self, log_odds: Floats) -> str:
        raise NotImplementedError


class Labels(Examples):
    """Rows that are right or wrong."""

    def gradient(self, log_odds: Floats) -> Floats:
        return sigmoid(log_odds) - self.gold

    def figures(self, log_odds: Floats) -> str:
        loss = np.mean(np.logaddexp(0, log_odds) - self.gold * log_odds)
        bands = np.digitize(sigmoid(log_odds), [0.2, 0.4, 0.6, 0.7, 0.8, 0.9])
        right = [self.gold[bands == band] for band in range(7)]
        cells = [f"{it.mean() if len(it) else 0:4.0%} of {len(it):<5}" for it in right]
        return f"loss {loss:.4f}  by band: {' '.join(cells)}"


class Ratings(Examples):
    """Rows with a degree of rightness, which is a logistic function of the log-odds."""

    def gradient(self, log_odds: Floats) -> Floats:
        design, link = np.stack([log_odds, np.ones_like(log_odds)], 1), np.zeros(2)
        for _ in range(5):
            shares = sigmoid(design @ link)
            hessian = (design.T * shares * (1 - shares)) @ design + np.eye(2)
            link -= np.linalg.solve(hessian, design.T @ (shares - self.gold))
        return np.asarray(link[0] * (sigmoid(design @ link) - self.gold), np.float32)

    def figures(self, log_odds: Floats) -> str:
        return f"Pearson's r {np.corrcoef(log_odds, self.gold)[0, 1]:.3f}"


class Lists(Examples):
    """The loss is -log(c + HOPELESS), where c is the chance that a drawn answer is right."""

    def __init__(self, name: str, items: list[Item], importance: float) -> None:
        super().__init__(name, items, importance)
        self.counts = np.array([item.count for item in self.items], dtype=np.float32)

    def spread(self, join: np.ufunc, values: Floats) -> Floats:
        """For each row, `join` of the values of its list."""
        return np.repeat(join.reduceat(values, self.starts), self.sizes)

    def gradient(self, log_odds: Floats) -> Floats:
        odds = np.exp(SHARPNESS * (log_odds - self.spread(np.maximum, log_odds)))
        chances = odds / self.spread(np.add, odds)
        right = self.spread(np.add, (chances * self.gold).astype(np.float32))
        # A phrase with many sentences counts more, but not in proportion.
        counts = np.repeat(np.sqrt(self.counts), self.sizes)
        slopes = SHARPNESS * chances * (right - self.gold) / (right + HOPELESS)
        return np.asarray(counts * slopes, dtype=np.float32)

    def figures(self, log_odds: Floats) -> str:
        lists = zip(self.starts, np.split(log_odds, self.starts[1:]), strict=True)
        first = self.gold[[start + np.argmax(own) for start, own in lists]]
        return f"P@1 {first @ self.counts / self.line_count:.3f}"


@dataclass
class Problem:
    """The first of the `names` is the signal that is always 1."""

    files: list[Examples]
    names: list[str]
    # Signals that count only directly, and by this much.
    set_weights: dict[str, float]
    # The precision of the Gaussian prior on the units' weights.
    decay: float
    # A signal that is added to the network's output, if there is one.
    offset: str = ""

    def offsets(self, signals: Floats) -> Floats:
        if not self.offset:
            return np.zeros(len(signals), dtype=np.float32)
        return signals[:, self.names.index(self.offset)]


@dataclass
class Network:
    # For each signal, its direct weight and then one for each unit.
    inputs: Floats
    output: Floats

    def apply(self, signals: Floats) -> Floats:
        sums = signals @ self.inputs
        return np.asarray(sums[:, 0] + np.maximum(sums[:, 1:], 0) @ self.output)

    def write(self, path: Path, names: list[str]) -> None:
        rows = [*self.inputs, np.append(0, self.output)]
        lines = [
            "\t".join([name, *(f"{round(float(weight), 3) + 0:g}" for weight in row)])
            for name, row in zip([*names, "output"], rows, strict=True)
        ]
        path.write_text("".join(f"{line}\n" for line in lines))


def fit(problem: Problem, held_out: int = -1, seed: int = 0) -> Network:
    """Adam (Kingma and Ba 2015) on all rows at once, with standardised signals."""
    files, names = problem.files, problem.names
    signals = np.vstack([file.signals for file in files])
    fixed = np.array([problem.set_weights.get(name, 0) for name in names], np.float32)
    offsets = problem.offsets(signals) + signals @ fixed
    means, spreads = signals.mean(axis=0), signals.std(axis=0)
    # A flag that is seldom set would get a vast scale.
    scales = np.where(fixed == 0, 1 / np.maximum(spreads, 0.25), 0).astype(np.float32)
    means[0], scales[0] = 0, 1
    signals = (signals - means) * scales
    counts = np.concatenate([it.importance * (it.folds != held_out) for it in files])
    ends = np.cumsum([len(file.gold) for file in files])[:-1]

    random = np.random.default_rng(seed)
    # The last row is the output's.
    weights = random.normal(0, 0.08, (len(names) + 1, UNITS + 1)).astype(np.float32)
    weights[:, 0] = 0
    decays = np.full_like(weights, problem.decay)
    decays[:, 0], decays[0] = DIRECT_DECAY, 0.1
    momentum, energy = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, STEPS + 1):
        sums = signals @ weights[:-1]
        np.maximum(sums[:, 1:], 0, out=sums[:, 1:])
        output = np.append(np.float32(1), weights[-1, 1:])
        parts = zip(files, np.split(offsets + sums @ output, ends), strict=True)
        errors = np.concatenate([file.gradient(part) for file, part in parts])
        errors = (errors * counts).astype(np.float32)
        is_active = sums > 0
        is_active[:, 0] = True
        inner = signals.T @ (errors[:, None] * is_active) * output
        gradient = np.vstack([inner, errors @ sums]) + decays * weights
        momentum += 0.1 * (gradient - momentum)
        energy += 0.02 * (gradient**2 - energy)
        rate = (
            RATE
            * min(1, 2 - 2 * step / STEPS)
            * np.sqrt(1 - 0.98**step)
            / (1 - 0.9**step)
        )
        weights -= rate * momentum / (np.sqrt(energy) + 1e-6)

    inputs = weights[:-1] * scales[:, None]
    inputs[0] -= means @ inputs
    inputs[:, 0] += fixed
    return Network(inputs, weights[-1, 1:])


def cross_validate(problem: Problem) -> None:
    """Prints each file's figures, with every row scored by a network that never saw its phrase."""
    networks = [fit(problem, fold) for fold in range(FOLDS)]
    for file in problem.files:
        by_fold = np.array([network.apply(file.signals) for network in networks])
        log_odds = by_fold[file.folds, np.arange(len(file.folds))]
        print(
            f"{file.name:28} {file.figures(log_odds + problem.offsets(file.signals))}"
        )
