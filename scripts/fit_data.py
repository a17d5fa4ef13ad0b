"""The files that the weights are fitted to, joined with the signals that pivot measures.

Every file is TSV with a header. fixtures/ratings/README.md describes the model-labelled ones.
"""

import subprocess
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

ROOT = Path(__file__).resolve().parent.parent
RATINGS = ROOT / "fixtures/ratings"


@dataclass
class Item:
    """A phrase, perhaps in a sentence, and what is known of its paraphrases."""

    phrase: str
    context: str
    # How right each is, from 0 to 1, by its text in lower case.
    gold: dict[str, float]
    # Whether all the others are wrong. If not, they are unknown.
    is_complete: bool = False
    # The signals of each paraphrase that pivot gives and `gold` judges.
    signals: dict[str, Floats] = field(default_factory=dict)
    # The lines of its file that it stands for.
    count: int = 1

    def query(self) -> str:
        return f"{self.phrase}\t{self.context}" if self.context else self.phrase


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8-sig").splitlines()[1:]]


def read_labels(path: Path) -> list[Item]:
    """Rows of a phrase, a sentence if it is an edit, a paraphrase, and `y` or `n`."""
    items: dict[tuple[str, str], Item] = {}
    for phrase, *sentence, text, label in read_rows(path):
        key = (phrase, "".join(sentence))
        items.setdefault(key, Item(*key, {})).gold[text.lower()] = label == "y"
    return list(items.values())


def read_ratings(path: Path) -> list[Item]:
    """Rows of a phrase, a paraphrase, and a rating from 1 to 5."""
    return [
        Item(phrase, "", {text.lower(): (int(rating) - 1) / 4})
        for phrase, text, rating in read_rows(path)
    ]


def read_verdicts(path: Path, in_context: bool) -> list[Item]:
    """Out of context, half of being right is a rating of 4 or more."""
    items = []
    for phrase, context, cell in read_rows(path):
        item = Item(phrase, context if in_context else "", {})
        for verdict in cell.lower().split(";"):
            text, rating, fits = verdict[:-3], int(verdict[-2]), verdict[-1] == "y"
            item.gold[text] = fits if in_context else (fits + (rating >= 4)) / 2
        items.append(item)
    return items


def read_substitutes(path: Path, in_context: bool) -> list[Item]:
    """Rows of a phrase, a sentence, and all its substitutes joined by `;`."""
    groups = defaultdict(list)
    for phrase, context, answers in read_rows(path):
        groups[phrase, context if in_context else ""].append(answers.split(";"))
    items = []
    for key, lines in groups.items():
        texts = {text for line in lines for text in line}
        gold = {text: fmean(text in line for line in lines) for text in texts}
        items.append(Item(*key, gold, is_complete=True, count=len(lines)))
    return items


def thin(items: list[Item], kept: int, of: int) -> list[Item]:
    """The items of `kept` in every `of` sentences."""

    def lot(sentence: str) -> int:
        return zlib.crc32(sentence.replace("[[", "").replace("]]", "").encode()) % of

    return [item for item in items if lot(item.context) < kept]


def run_signals(command: list[str], queries: Iterable[str]) -> Iterator[str]:
    with tempfile.TemporaryFile() as lines:
        lines.write("".join(f"{query}\n" for query in queries).encode())
        lines.seek(0)
        with subprocess.Popen(
            command, stdin=lines, stdout=subprocess.PIPE, encoding="utf-8"
        ) as child:
            yield from child.stdout or []
    if child.returncode:
        raise SystemExit(child.returncode)


def measure(command: list[str], items: list[Item]) -> list[str]:
    """Fills in the signals that examples/signals.rs prints, and returns their names."""
    by_query = defaultdict(list)
    for item in items:
        by_query[item.query()].append(item)
    groups, rows = list(by_query.values()), run_signals(command, by_query)
    names = next(rows).split()[3:]
    for row in rows:
        number, text, _, cells = row.split("\t", 3)
        text = text.lower()
        for item in groups[int(number)]:
            if (item.is_complete or text in item.gold) and text not in item.signals:
                item.signals[text] = np.fromstring(cells, np.float32, sep="\t")
    return names
