#!/usr/bin/env python3
"""Repeat the experiment of Bannard and Callison-Burch (2005). docs/judged.md has the method.

`sheet` writes DIRECTORY/merged.tsv, in which no row shows which conditions chose it.
Fill in its last two columns; `score` then prints a table by condition.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

SENTENCE_WORDS = range(10, 31)
MERGED = "merged.tsv"
PLAIN = ["--rank", "probability"]
WITH_LM = [*PLAIN, "--choose", "lm"]
ONE_PIVOT = ["--pivot", "{language}"]
SENSE_CONTROL = ["--translations", "{language}:{translations}"]
CONDITIONS = {
    "one-pivot": PLAIN + ONE_PIVOT,
    "one-pivot-lm": WITH_LM + ONE_PIVOT,
    "all-pivots": PLAIN,
    "all-pivots-lm": WITH_LM,
    "sense-control": PLAIN + SENSE_CONTROL,
    "sense-control-lm": WITH_LM + SENSE_CONTROL,
    "best": ["--choose", "first"],
    "best-context": ["--choose", "context"],
    "best-context-translation": ["--choose", "context", *SENSE_CONTROL],
}


def evaluate(pivot: str, *flags: str | Path) -> list[bytes]:
    """The lines that `pivot eval` prints."""
    done = subprocess.run([pivot, "eval", *flags], stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout.splitlines(keepends=True)


def write_pool(args: argparse.Namespace, sentences: Path, translations: Path) -> None:
    """Keep the translated sentences of moderate length that may hold a phrase."""
    lines = args.phrases.read_bytes().lower().splitlines()
    phrases = [line.strip() for line in lines if line.strip()]
    with (
        args.sentences.open("rb") as source,
        args.translations.open("rb") as target,
        sentences.open("wb") as kept_source,
        translations.open("wb") as kept_target,
    ):
        for sentence, translation in zip(source, target, strict=True):
            usable = len(sentence.split()) in SENTENCE_WORDS and translation.strip()
            if usable and any(map(sentence.lower().count, phrases)):
                kept_source.write(sentence)
                kept_target.write(translation)


def write_sheets(args: argparse.Namespace) -> None:
    merged = args.directory / MERGED
    if merged.exists():
        sys.exit(f"{merged} exists and may hold verdicts; name another directory")
    args.directory.mkdir(parents=True, exist_ok=True)
    sentences, translations = args.directory / "pool", args.directory / "pool.foreign"
    write_pool(args, sentences, translations)

    draw = ["--sheet", args.phrases, "--sentences", sentences, "--seed", str(args.seed)]
    names = {"language": args.language, "translations": translations}
    distinct: set[bytes] = set()
    for condition, template in CONDITIONS.items():
        flags = [flag.format_map(names) for flag in template]
        header, *rows = evaluate(args.pivot, "--index", args.index, *draw, *flags)
        (args.directory / f"{condition}.tsv").write_bytes(b"".join([header, *rows]))
        distinct.update(rows)
    # A row begins with a hash, so sorting shuffles.
    merged.write_bytes(b"".join([header, *sorted(distinct)]))
    print(f"{merged}: {len(distinct)} rows")


def print_scores(args: argparse.Namespace) -> None:
    merged = args.directory / MERGED
    sheets = [args.directory / f"{condition}.tsv" for condition in CONDITIONS]
    lines = evaluate(args.pivot, *sheets, "--verdicts", merged, "--format", "json")
    scores = [json.loads(line) for line in lines]
    if any(score["unjudged"] for score in scores):
        sys.exit(f"{merged} lacks verdicts; scores now would unblind the judge")
    print(
        "| Condition | Right | Meaning | Grammar | No answer |\n|---|--:|--:|--:|--:|"
    )
    for condition, score in zip(CONDITIONS, scores, strict=True):
        slots = score["judged"] + score["unanswered"]
        shares = (
            f"{score[key] / slots:.1%}" for key in ("right", "meaning", "grammar")
        )
        print(f"| {condition} | {' | '.join(shares)} | {score['unanswered']}/{slots} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pivot", help="the pivot binary")
    parser.add_argument("directory", type=Path, help="where the sheets are kept")
    commands = parser.add_subparsers(required=True)
    sheet = commands.add_parser("sheet", help="write the sheet to judge")
    sheet.add_argument("index", help="an index with a language model")
    sheet.add_argument("phrases", type=Path, help="a phrase on each line")
    sheet.add_argument("sentences", type=Path, help="the text to draw from")
    sheet.add_argument("translations", type=Path, help="its translation, line by line")
    sheet.add_argument("--language", default="fr", help="that of the translation")
    sheet.add_argument("--seed", type=int, default=2005)
    sheet.set_defaults(run=write_sheets)
    score = commands.add_parser("score", help="score the judged sheet")
    score.set_defaults(run=print_scores)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
