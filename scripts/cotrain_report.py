#!/usr/bin/env python3
"""Measures `pivot cotrain` on English translations that have one verse or sentence a line.

    scripts/cotrain_report.py pairs FILE FILE... --wordnet /usr/share/wordnet --sheet sample.tsv
    scripts/cotrain_report.py alignment FILE FILE...

WordNet (Debian's wordnet-base) serves only to measure. Nothing in the product reads it.
"""

import argparse
import difflib
import itertools
import json
import random
import re
import subprocess
import tempfile
import textwrap
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PUBLISHED = {"synonyms": "35%", "hyponyms": "32%", "sisters": "18%", "unrelated": "10%"}
RELATIONS = ["synonyms", "hyponyms", "sisters", "otherwise related", "unrelated"]
# The published breakdown is of frequent pairs too.
FREQUENT = 5

PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
ENDINGS = ["s", "es", "ed", "d", "ing", "er", "r", "est", "st", "eth", "th", "edst"]
# With these, "was sleeping" and "did sleep" are inflections of "slept".
AUXILIARIES = re.compile(
    r"\b(be|am|is|are|art|was|wast|were|wert|been|being|do|dost|doth|does|did|didst|have|hast"
    r"|hath|has|had|hadst|having|will|wilt|shall|shalt|to)\b"
)
SAME_SPELLING = 0.75


@dataclass(frozen=True)
class Pair:
    phrases: tuple[str, str]
    count: int
    sentences: tuple[str, str]


class WordNet:
    """Synsets, their pointers, and base forms, from the database files."""

    def __init__(self, folder: Path) -> None:
        self.synsets: dict[str, set[str]] = defaultdict(set)
        self.parents: dict[str, set[str]] = defaultdict(set)
        self.neighbours: dict[str, set[str]] = defaultdict(set)
        self.irregular: dict[str, set[str]] = defaultdict(set)
        for name, letter in PARTS_OF_SPEECH.items():
            for line in (folder / f"{name}.exc").read_text("latin-1").splitlines():
                form, *bases = line.split()
                self.irregular[form].update(bases)
            for line in (folder / f"data.{name}").read_text("latin-1").splitlines():
                if not line.startswith(" "):
                    self.add_synset(letter, line.split())

    def add_synset(self, letter: str, fields: list[str]) -> None:
        synset, end = letter + fields[0], 4 + 2 * int(fields[3], 16)
        for word in fields[4:end:2]:
            self.synsets[word.lower().partition("(")[0]].add(synset)
        for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
            symbol, offset, kind = fields[at : at + 3]
            pointers = self.parents if symbol.startswith("@") else self.neighbours
            pointers[synset].add(kind.replace("s", "a") + offset)

    def bases(self, word: str) -> set[str]:
        """The word, and whatever words it may be an inflection of, archaic ones too."""
        stems = {
            word.removesuffix(ending) for ending in ENDINGS if word.endswith(ending)
        }
        guesses = stems | {stem + "e" for stem in stems}
        guesses |= {
            re.sub(r"i$", "y", re.sub(r"(.)\1$", r"\1", stem)) for stem in stems
        }
        known = {guess for guess in guesses if len(guess) > 1 and guess in self.synsets}
        irregular = (self.irregular.get(form, set()) for form in {word} | guesses)
        return known.union([word], *irregular)

    def ancestors(self, synsets: set[str]) -> set[str]:
        parents = follow(self.parents, synsets)
        return parents | self.ancestors(parents) if parents else parents

    def relation(self, words: tuple[str, str]) -> str | None:
        """The closest relation between any senses, or None if a word is unknown."""
        one, other = (follow(self.synsets, self.bases(word)) for word in words)
        if not (one and other):
            return None
        tests = [
            one & other,
            one & self.ancestors(other) or other & self.ancestors(one),
            follow(self.parents, one) & follow(self.parents, other),
            one & follow(self.neighbours, other)
            or other & follow(self.neighbours, one),
            True,
        ]
        return next(name for name, holds in zip(RELATIONS, tests, strict=True) if holds)


def follow(pointers: dict[str, set[str]], starts: set[str]) -> set[str]:
    return {end for start in starts for end in pointers.get(start, ())}


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def spelled_alike(one: str, other: str) -> bool:
    return (
        difflib.SequenceMatcher(None, letters(one), letters(other)).ratio()
        >= SAME_SPELLING
    )


def really_differ(phrases: tuple[str, str], wordnet: WordNet) -> bool:
    """Whether phrases differ by more than spelling, inflection, auxiliaries and word order."""

    def all_recur(words: list[str], others: list[str]) -> bool:
        return all(
            any(
                wordnet.bases(w) & wordnet.bases(o) or spelled_alike(w, o)
                for o in others
            )
            for w in words
        )

    plain = (phrase.replace("n't", " not") for phrase in phrases)
    one, other = (re.findall(r"\w+", AUXILIARIES.sub("", phrase)) for phrase in plain)
    return not (
        spelled_alike(*phrases) or (all_recur(one, other) and all_recur(other, one))
    )


def run(pivot: str, *arguments: str | Path, stdin: str = "") -> str:
    command = [pivot, *map(str, arguments)]
    done = subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def read_pairs(pivot: str, index: Path) -> list[Pair]:
    """Every pair once, whichever way round, with the sentences that `--explain` shows."""
    everything = ["--index", str(index), "--all", "--top", "1000"]
    rows = run(pivot, "dump", *everything).splitlines()
    phrases = "\n".join(dict.fromkeys(row.split("\t")[0] for row in rows))
    query = ["query", *everything, "--batch", "-", "--explain", "--format", "json"]
    pairs = {}
    for answer in map(json.loads, run(pivot, *query, stdin=phrases).splitlines()):
        for found in answer["paraphrases"]:
            both = (answer["phrase"].lower(), found["text"].lower())
            counts, *_, own, other = found["evidence"]
            if both[0] < both[1]:
                pairs[both] = Pair(
                    both, int(re.findall(r"\d+", counts)[0]), (own, other)
                )
    return [pairs[both] for both in sorted(pairs)]


def report_pairs(options: argparse.Namespace, folder: Path) -> None:
    started = time.monotonic()
    run(options.pivot, "cotrain", *options.files, "--index", folder / "index")
    print(f"build: {time.monotonic() - started:.1f} s")
    wordnet = WordNet(options.wordnet)
    pairs = read_pairs(options.pivot, folder / "index")
    real = [pair for pair in pairs if really_differ(pair.phrases, wordnet)]
    words = [pair for pair in real if " " not in "".join(pair.phrases)]
    print(f"distinct pairs: {len(pairs)}")
    print(f"differing by more than spelling or inflection: {len(real)}")
    print(f"of those, multiword: {len(real) - len(words)}")

    frequent = (pair for pair in words if pair.count >= FREQUENT)
    relations = Counter(
        filter(None, (wordnet.relation(pair.phrases) for pair in frequent))
    )
    print(f"WordNet, on {relations.total()} word pairs seen {FREQUENT} times or more:")
    for name in RELATIONS:
        share = relations[name] / max(1, relations.total())
        print(f"  {name:18} {share:4.0%}   published {PUBLISHED.get(name, '-')}")

    if options.sheet:
        sample = random.Random(options.seed).sample(
            real, min(options.sample, len(real))
        )
        rows = (
            "\t".join(["", *pair.phrases, *pair.sentences]) + "\n" for pair in sample
        )
        header = "right\tphrase\tparaphrase\tsentence\tother sentence\n"
        options.sheet.write_text(header + "".join(rows), "utf-8")


class Book:
    """A text that has lost its verse breaks and some verses, and knows where the rest are."""

    def __init__(
        self, source: Path, path: Path, dropped: float, chance: random.Random
    ) -> None:
        lines = enumerate(source.read_text("utf-8").split("\n"))
        verses = {
            number: verse for number, verse in lines if chance.random() >= dropped
        }
        path.write_text(
            textwrap.fill(" ".join(verses.values()), break_on_hyphens=False), "utf-8"
        )
        self.path = path
        self.letters = letters("".join(verses.values()))
        self.verse_at = [
            number for number, verse in verses.items() for _ in letters(verse)
        ]

    def locate(self, sentences: list[str]) -> Iterator[set[int]]:
        """The verses that each of some sentences, which are in order, has a part of."""
        end = 0
        for sentence in map(letters, sentences):
            start = self.letters.index(sentence, end)
            end = start + len(sentence)
            yield set(self.verse_at[start:end])


def report_alignment(options: argparse.Namespace, folder: Path) -> None:
    chance = random.Random(options.seed)
    books = [
        Book(source, folder / f"{number}.txt", options.drop, chance)
        for number, source in enumerate(options.files)
    ]
    saved = folder / "pairs.tsv"
    outputs: list[str | Path] = ["--index", folder / "index", "--save-alignment", saved]
    run(options.pivot, "cotrain", *(book.path for book in books), *outputs)
    rows = [line.split("\t") for line in saved.read_text("utf-8").splitlines()]

    print(
        "right: both sides come from exactly the same verses; found: shared verses in such a pair"
    )
    for (one, other), group in itertools.groupby(
        rows, lambda row: (int(row[0]), int(row[1]))
    ):
        pairs = list(group)
        first, second = books[one - 1], books[other - 1]
        ours, theirs = (
            first.locate([p[2] for p in pairs]),
            second.locate([p[3] for p in pairs]),
        )
        right = [
            verses
            for verses, others in zip(ours, theirs, strict=True)
            if verses == others
        ]
        shared = set(first.verse_at) & set(second.verse_at)
        found = {verse for verses in right for verse in verses}
        print(
            f"{options.files[one - 1].name} and {options.files[other - 1].name}: {len(pairs)} pairs,"
            f" {len(right) / len(pairs):.1%} right, {len(found) / len(shared):.1%} found"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=["pairs", "alignment"])
    parser.add_argument("files", nargs="+", type=Path, help="line-aligned translations")
    parser.add_argument("--pivot", default="pivot", help="the program to measure")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument(
        "--sheet", type=Path, help="write a random sample of pairs to label"
    )
    parser.add_argument(
        "--sample", type=int, default=200, help="the size of that sample"
    )
    parser.add_argument(
        "--drop", type=float, default=0.02, help="the verses each text loses"
    )
    options = parser.parse_args()
    if options.measure == "pairs" and not (options.wordnet / "data.noun").exists():
        parser.error(
            f"no WordNet in {options.wordnet}: install wordnet-base, or use --wordnet"
        )
    report = report_pairs if options.measure == "pairs" else report_alignment
    with tempfile.TemporaryDirectory() as folder:
        report(options, Path(folder))


if __name__ == "__main__":
    main()
