#!/usr/bin/env python3
"""Fit the weights with which a sentence reorders a list, and print cross-validated figures.

Each gold file has a header and the columns phrase, context and substitutes joined by `;`.
The ranking out of context is taken as it is, so fit that first. Folds are by phrase.
"""

import argparse
from pathlib import Path

import numpy as np
from fit_ranking import (
    FOLDS,
    Lists,
    explain,
    fit,
    fold_of,
    read_rows,
    sigmoid,
    weight_names,
    write_weights,
)

WEIGHTS_FILE = Path(__file__).resolve().parent.parent / "src/query/context/weights.rs"
CANDIDATES = 20
CONSTANT = "in_sentence"


def measure(pivot: str, index: str, path: Path, names: list[str]) -> Lists:
    """A list for each item with a context. A row is the log-odds alone, then the signals."""
    items = [row for row in read_rows(path) if row[1]]
    lines = (f"{phrase}\t{context}" for phrase, context, _ in items)
    answers = explain(pivot, index, lines, CANDIDATES)
    rows, texts, starts, folds, golds = [], [], [0], [], []
    for (phrase, _, gold), answer in zip(items, answers, strict=True):
        for found in answer:
            signals = {signal["name"]: signal for signal in found["signals"]}
            values = [signals.pop(name)["value"] for name in names]
            rows.append([sum(signal["effect"] for signal in signals.values()), *values])
            texts.append(found["text"].lower())
        if answer:
            starts.append(len(rows))
            folds.append(fold_of(phrase))
            golds.append([set(gold.split(";"))])
    table, bounds = np.array(rows), np.array(starts)
    return Lists(path.name, table, texts, bounds, np.array(folds), golds, len(items))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pivot", help="the pivot binary")
    parser.add_argument("index", help="an index with a language model")
    parser.add_argument("gold", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true", help=f"update {WEIGHTS_FILE}")
    args = parser.parse_args()

    names = weight_names(WEIGHTS_FILE)
    columns = ["alone", *names]
    files = [measure(args.pivot, args.index, path, names) for path in args.gold]
    by_fold = np.array([fit([*files], columns, fold) for fold in range(FOLDS)])
    only_alone = np.tile(np.eye(len(columns))[0], (FOLDS, 1))
    for file in files:
        print(f"{file.name:20} alone       {file.figures(only_alone)}")
        print(f"{file.name:20} in context  {file.figures(by_fold)}")

    # The gold teaches only order. The ranking keeps its scale and, on average, its level.
    fitted = fit([*files], columns)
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
