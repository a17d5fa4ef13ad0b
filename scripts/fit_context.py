#!/usr/bin/env python3
"""Fit the weights with which a sentence reorders a list, and print cross-validated figures.

The ranking out of context is taken as it is, so fit that first.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from fit_model import (
    FOLDS,
    Candidates,
    Item,
    Lists,
    explain,
    fit,
    read_substitutes,
    read_verdicts,
    sigmoid,
    weight_names,
    write_weights,
)

WEIGHTS_FILE = Path(__file__).resolve().parent.parent / "src/query/context/weights.rs"
CANDIDATES = 20
CONSTANT = "in_sentence"

# What one file of each kind weighs, whatever its size.
SUBSTITUTES = 6000
VERDICTS = 1000


def measure(
    pivot: str, index: str, items: list[Item], names: list[str]
) -> Iterator[tuple[list[Item], Candidates]]:
    """A list for each item with a context. A row is the log-odds alone, then the signals."""
    items = [item for item in items if item.context]
    lines = (f"{item.phrase}\t{item.context}" for item in items)
    for item, answer in zip(
        items, explain(pivot, index, lines, CANDIDATES), strict=True
    ):
        candidates = {}
        for found in answer:
            signals = {signal["name"]: signal for signal in found["signals"]}
            values = [signals.pop(name)["value"] for name in names]
            alone = sum(signal["effect"] for signal in signals.values())
            candidates[found["text"].lower()] = [alone, *values]
        yield [item], candidates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pivot", help="the pivot binary")
    parser.add_argument("index", help="an index with a language model")
    parser.add_argument("--substitutes", type=Path, nargs="+", required=True)
    parser.add_argument("--verdicts", type=Path, nargs="+", default=[])
    parser.add_argument("--write", action="store_true", help=f"update {WEIGHTS_FILE}")
    args = parser.parse_args()

    names = weight_names(WEIGHTS_FILE)
    columns = ["alone", *names]
    gold = [(path, read_substitutes(path), SUBSTITUTES) for path in args.substitutes]
    gold += [
        (path, read_verdicts(path, in_context=True), VERDICTS) for path in args.verdicts
    ]
    files = [
        Lists(str(path), measure(args.pivot, args.index, items, names), importance)
        for path, items, importance in gold
    ]
    by_fold = np.array([fit(files, columns, {}, fold) for fold in range(FOLDS)])
    only_alone = np.tile(np.eye(len(columns))[0], (FOLDS, 1))
    for file in files:
        print(f"alone       {file.figures(only_alone)}  {file.name}")
        print(f"in context  {file.figures(by_fold)}  {file.name}")

    # The gold teaches only order. The ranking keeps its scale and, on average, its level.
    fitted = fit(files, columns, {})
    weights = fitted[1:] / fitted[0]
    table = np.vstack([file.signals for file in files])
    shift = np.average(table[:, 1:] @ weights, weights=sigmoid(table[:, 0]) ** 4)
    weights[names.index(CONSTANT)] -= shift
    for name, weight in zip(names, weights, strict=True):
        print(f"{name:24} {weight:7.3f}")
    if args.write:
        write_weights(WEIGHTS_FILE, weights, digits=3)


if __name__ == "__main__":
    main()
