#!/usr/bin/env python3
"""Fit the weights of `--rank best`, and print cross-validated figures."""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from fit_model import (
    FOLDS,
    Candidates,
    Item,
    Lists,
    Ratings,
    explain,
    fit,
    read_rows,
    read_substitutes,
    read_verdicts,
    weight_names,
    write_weights,
)

WEIGHTS_FILE = Path(__file__).resolve().parent.parent / "src/paraphrase/weights.rs"
CANDIDATES = 128

# What one file of each kind weighs, whatever its size.
SUBSTITUTES = 3600
SUBSTITUTES_IF_SMALL = 1000
RATINGS = 7500
VERDICTS_AS_LISTS = 2600
VERDICTS_AS_RATINGS = 1000

# The gold has too few of these to teach them, and a user minds them more than it does.
SET_WEIGHTS = {
    "chosen_sense": 0.25,
    "fragment": -0.3,
    "misspelt": -0.8,
    "opposite": -2.0,
    "other_inflection": -0.33,
    "other_case": -0.15,
    "other_number": -2.0,
    "other_negation": -1.3,
}


def measure(pivot: str, index: str, files: list[Path]) -> dict[str, Candidates]:
    """The candidates of each phrase in the files."""
    phrases = sorted({row[0] for path in files for row in read_rows(path)})
    answers = zip(phrases, explain(pivot, index, phrases, CANDIDATES), strict=True)
    return {
        phrase: {
            it["text"].lower(): [signal["value"] for signal in it["signals"]]
            for it in reversed(answer)
        }
        for phrase, answer in answers
    }


def by_phrase(
    items: Iterable[Item], candidates: dict[str, Candidates]
) -> list[tuple[list[Item], Candidates]]:
    groups = defaultdict(list)
    for item in items:
        groups[item.phrase].append(item)
    return [(group, candidates[phrase]) for phrase, group in groups.items()]


def read_files(args: argparse.Namespace) -> list[Lists | Ratings]:
    paths = args.substitutes + args.ratings + args.verdicts
    candidates = measure(args.pivot, args.index, paths)
    files: list[Lists | Ratings] = []
    for path in args.substitutes:
        lists = by_phrase(read_substitutes(path), candidates)
        files.append(Lists(str(path), lists, SUBSTITUTES))
    for path in args.ratings:
        pairs = [(a, b.lower(), float(rating)) for a, b, rating in read_rows(path)]
        files.append(Ratings(str(path), pairs, candidates, RATINGS))
    for path in args.verdicts:
        items = read_verdicts(path, in_context=False)
        lists = [([item], candidates[item.phrase]) for item in items]
        pairs = [(it.phrase, *rated) for it in items for rated in it.ratings.items()]
        files.append(Lists(str(path), lists, VERDICTS_AS_LISTS))
        files.append(Ratings(str(path), pairs, candidates, VERDICTS_AS_RATINGS))
    if args.small_index:
        path = args.substitutes[0]
        candidates = measure(args.pivot, args.small_index, [path])
        lists = by_phrase(read_substitutes(path), candidates)
        files.append(Lists(f"{path}, small index", lists, SUBSTITUTES_IF_SMALL))
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pivot", help="the pivot binary")
    parser.add_argument("index")
    parser.add_argument("--substitutes", type=Path, nargs="+", required=True)
    parser.add_argument("--ratings", type=Path, nargs="+", required=True)
    parser.add_argument("--verdicts", type=Path, nargs="+", default=[])
    parser.add_argument("--small-index", help="fit the first substitutes on this too")
    parser.add_argument("--write", action="store_true", help=f"update {WEIGHTS_FILE}")
    args = parser.parse_args()

    files, names = read_files(args), weight_names(WEIGHTS_FILE)
    by_fold = np.array([fit(files, names, SET_WEIGHTS, fold) for fold in range(FOLDS)])
    for file in files:
        print(f"{file.figures(by_fold):36} {file.name}")
    weights = fit(files, names, SET_WEIGHTS)
    for name, weight in zip(names, weights, strict=True):
        print(f"{name:24} {weight:6.2f}")
    if args.write:
        write_weights(WEIGHTS_FILE, weights)


if __name__ == "__main__":
    main()
