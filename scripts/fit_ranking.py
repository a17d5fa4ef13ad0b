#!/usr/bin/env python3
"""Fit the weights of `--rank best`, those of a sentence's signals, or those of a model's.

A signal can rest on other pairs' scores, so fit, compile and fit again. Each of the three
rests on those before it.
"""

import argparse
from pathlib import Path

from fit_data import (
    RATINGS,
    ROOT,
    Item,
    measure,
    read_labels,
    read_ratings,
    read_substitutes,
    read_verdicts,
    thin,
)
from fit_model import Examples, Labels, Lists, Problem, Ratings, cross_validate, fit

# The index that the gold substitutes, the ratings and the verdicts are asked of.
MAIN = "europarl"

# The labels have too few of these to teach them.
SET_WEIGHTS = {
    "chosen_sense": 0.5,
    "clear_siblings": -1.0,
    "fragment": -2.0,
    "inflection": -3.0,
    "opposite": -4.0,
    "other_negation": -3.0,
    "other_number": -5.0,
    "other_pronoun": -10.0,
}

# For each set of a model's weights: the model, and the share of MAIN's edits and of its other
# sentences that it reads. Its passes take most of the time.
MODELS = {
    "english": ("answerdotai/ModernBERT-base", (4, 9), (1, 1)),
    "multilingual": ("FacebookAI/xlm-roberta-base", (1, 9), (1, 4)),
}

Source = tuple[type[Examples], str, list[Item], float]


def sources(name: str, gold: list[Path], in_context: bool) -> list[Source]:
    """For one index: each file's loss, name, items and importance."""
    labels = RATINGS / ("edits" if in_context else "rows") / f"{name}.tsv"
    found: list[Source] = []
    if labels.exists():
        found.append((Labels, f"labels, {name}", read_labels(labels), 1.0))
    if name != MAIN:
        return found
    for path in gold:
        items = read_substitutes(path, in_context)
        if not in_context or all(item.context for item in items):
            found.append(
                (Lists, f"gold, {path.stem}", items, 1.0 if in_context else 3.0)
            )
    for path in [RATINGS / "words.tsv", RATINGS / "phrases.tsv"]:
        items = read_verdicts(path, in_context)
        found.append((Ratings, f"verdicts, {path.stem}", items, 0.5))
        if not in_context:
            found.append((Lists, f"verdict lists, {path.stem}", items, 1.5))
    if not in_context:
        found.append((Ratings, "ratings", read_ratings(RATINGS / "pairs.tsv"), 5.0))
    return found


def model_sources(name: str, gold: list[Path], model: str) -> list[Source]:
    """A part of the sentences, and labels for words that only a model proposed."""
    _, edits, others = MODELS[model]
    found: list[Source] = []
    for loss, label, items, importance in sources(name, gold, in_context=True):
        share = (1, 1) if name != MAIN else edits if loss is Labels else others
        if label != "verdicts, phrases" and (kept := thin(items, *share)):
            found.append((loss, label, kept, importance))
    if (proposed := RATINGS / "proposed" / f"{name}-{model}.tsv").exists():
        found.append((Labels, f"proposed, {name}", read_labels(proposed), 1.0))
    return found


def read_problem(args: argparse.Namespace) -> Problem:
    files: list[Examples] = []
    for name, index in (pair.split("=", 1) for pair in args.indexes):
        if args.model:
            own = model_sources(name, args.substitutes, args.model)
            arguments = ["20", MODELS[args.model][0]]
        else:
            own = sources(name, args.substitutes, args.context)
            arguments = ["20" if args.context else "60"]
        if own:
            items = [item for _, _, items, _ in own for item in items]
            names = measure([args.signals, index, *arguments], items)
            files += [loss(name, items, weight) for loss, name, items, weight in own]
    if args.model:
        decay = 30 if args.model == "english" else 100
        return Problem(files, names, {}, decay=decay, offset="without_model")
    if not args.context:
        return Problem(files, names, SET_WEIGHTS, decay=150)
    first = names.index("in_sentence")
    for file in files:
        file.signals = file.signals[:, first:]
    return Problem(files, names[first:], {}, decay=80, offset="alone")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("signals", help="the compiled examples/signals.rs")
    parser.add_argument("indexes", nargs="+", metavar="NAME=INDEX")
    parser.add_argument("--substitutes", type=Path, nargs="+", required=True)
    stage = parser.add_mutually_exclusive_group()
    stage.add_argument("--context", action="store_true", help="a sentence's weights")
    stage.add_argument("--model", choices=MODELS, help="one set of a model's weights")
    parser.add_argument("--write", action="store_true", help="else cross-validate")
    args = parser.parse_args()

    problem = read_problem(args)
    if args.write:
        usual = "context/weights" if args.context else "pair/weights"
        table = f"rerank/{args.model}" if args.model else usual
        fit(problem).write(ROOT / f"src/rank/{table}.tsv", problem.names)
    else:
        cross_validate(problem)


if __name__ == "__main__":
    main()
