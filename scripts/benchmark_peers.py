"""The usual tools, run with their usual flags. Each pipeline runs at most once."""

import os
import shutil
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from benchmark_data import Bitext, copy_lines
from benchmark_measure import Cost, in_turn, median_of, run, side_by_side

TOKENIZER = ("tokenizer.perl",)
FAST_ALIGN = ("fast_align", "atools")
EFLOMAL = ("eflomal-align", "atools")
MOSES = ("extract-lex", "extract", "score", "consolidate")
PAREX = ("meteor-1.5.jar",)
KENLM = ("lmplz", "build_binary")
CHAIN = TOKENIZER + FAST_ALIGN + MOSES + PAREX + KENLM

# Parex paraphrases the phrases of a given text only, never a whole table.
PAREX_LINES = 10_000


def lacking(folder: Path | None, tools: Iterable[str]) -> list[str]:
    """Those of `tools` that are not installed in `folder`."""
    wanted = list(dict.fromkeys(tools))
    absent = [tool for tool in wanted if not (folder and (folder / tool).is_file())]
    if set(PAREX) <= set(wanted) and not shutil.which("java"):
        absent.append("java")
    return absent


class Peers:
    """The peers in `tools`, measured on a tokenised corpus with links."""

    def __init__(self, tools: Path, corpus: Bitext, work: Path) -> None:
        self.tools = tools
        self.corpus = corpus
        self.work = work
        self.phrase_table = work / "phrase-table.gz"

    def tokenise(self, raw: Bitext) -> Cost:
        def side(language: str, text: Path) -> Cost:
            tokens = self.work / f"tokens.{language}"
            tool = self.tools / "tokenizer.perl"
            return run(tool, "-q", "-l", language, stdin=text, stdout=tokens)

        return side_by_side(lambda: side("fr", raw.fr), lambda: side("en", raw.en))

    @cached_property
    def fast_align(self) -> dict[str, Cost]:
        joined = self.work / "joined"
        with (
            self.corpus.fr.open("rb") as french,
            self.corpus.en.open("rb") as english,
            joined.open("wb") as out,
        ):
            for fr, en in zip(french, english, strict=True):
                out.write(fr.strip() + b" ||| " + en.strip() + b"\n")
        forward, reverse = self.work / "fast.forward", self.work / "fast.reverse"
        command = (self.tools / "fast_align", "-i", joined, "-d", "-o", "-v")
        # In turn, because each direction already uses every core.
        return {
            "forward": run(*command, stdout=forward),
            "reverse": run(*command, "-r", stdout=reverse),
            "atools": self._symmetrise(forward, reverse),
        }

    @cached_property
    def eflomal(self) -> dict[str, Cost]:
        forward, reverse = self.work / "eflomal.forward", self.work / "eflomal.reverse"
        texts = ("-s", self.corpus.fr, "-t", self.corpus.en)
        tool = self.tools / "eflomal-align"
        return {
            "both directions": run(tool, *texts, "-f", forward, "-r", reverse),
            "atools": self._symmetrise(forward, reverse),
        }

    def _symmetrise(self, forward: Path, reverse: Path) -> Cost:
        flags = ("-i", forward, "-j", reverse, "-c", "grow-diag-final-and")
        return run(self.tools / "atools", *flags, stdout=self.work / "links")

    @cached_property
    def moses(self) -> dict[str, Cost]:
        """Write `phrase_table`, doing its two halves at once as `--parallel` does."""
        work, corpus = self.work, self.corpus
        inputs = (corpus.en, corpus.fr, corpus.links)
        # `score` needs the word tables, but they are not charged to Moses.
        run(self.tools / "extract-lex", *inputs, work / "lex", work / "lex.inv")

        def score(half: str, *flags: str) -> Cost:
            files = (work / f"{name}{half}" for name in ("sorted", "lex", "scored"))
            return run(self.tools / "score", *files, *flags)

        def score_inverse() -> Cost:
            scored = score(".inv", "--Inverse")
            return in_turn([scored, self._sort("scored.inv", "scored.inv.sorted")])

        halves = (work / "scored", work / "scored.inv.sorted")
        return {
            "extract": run(self.tools / "extract", *inputs, work / "extract", "7"),
            "sort": side_by_side(
                lambda: self._sort("extract", "sorted"),
                lambda: self._sort("extract.inv", "sorted.inv"),
            ),
            "score": side_by_side(lambda: score(""), score_inverse),
            "consolidate, which also gzips": run(
                self.tools / "consolidate", *halves, self.phrase_table
            ),
        }

    def _sort(self, source: str, target: str) -> Cost:
        flags = ("-S", "1G", "-T", self.work, "-o", self.work / target)
        return run("sort", *flags, self.work / source, env={"LC_ALL": "C"})

    def parex(self) -> Cost:
        """Pivot over `phrase_table`, which `moses` must have written."""
        text = self.work / "parex.text"
        copy_lines(self.corpus.en, text, PAREX_LINES)
        java = ("java", "-Xmx12G", "-Dfile.encoding=UTF-8", "-cp")
        inputs = (self.corpus.fr, self.corpus.en, self.phrase_table, text)
        return run(*java, self.tools / PAREX[0], "Parex", *inputs, self.work / "parex")

    @cached_property
    def kenlm(self) -> dict[str, Cost]:
        arpa, binary = self.work / "lm.arpa", self.work / "lm.binary"
        flags = ("-o", "3", "-S", "1G", "-T", f"{self.work}{os.sep}")
        files = ("--text", self.corpus.en, "--arpa", arpa)
        estimate = (self.tools / "lmplz", *flags, "--discount_fallback", *files)
        pack = (self.tools / "build_binary", arpa, binary)
        return {
            "lmplz": median_of(3, lambda: run(*estimate)),
            "build_binary": median_of(3, lambda: run(*pack)),
        }
