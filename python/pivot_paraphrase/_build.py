"""Building an index, and aligning on its own."""

from __future__ import annotations

import os
import tempfile
import warnings
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._corpus import Corpus, inputs
from ._errors import CorpusWarning
from ._executor import Dispatcher
from ._index import Index
from ._options import BuildOptions, StrPath, reword, to_fields
from ._progress import Callback, reporter

if TYPE_CHECKING:
    from typing_extensions import Unpack


def build(
    corpus: Corpus | None = None,
    src: str = "en",
    pivots: str | Iterable[str] | None = None,
    index: StrPath = "pivot.index",
    *,
    threads: int | None = None,
    progress: bool | Callback | None = None,
    executor: Executor | None = None,
    threads_per_task: int = 1,
    **options: Unpack[BuildOptions],
) -> Index:
    """Learn paraphrases from translations, write an index, and open it.

    Args:
        corpus: A file or a folder, or several; a mapping from languages to line-aligned
            files; or a data frame, a data set or any iterable of rows. A row is a mapping
            from languages to sentences, or a tuple in the order of `src` and `pivots`.
            Rows are streamed, not held in memory. `None` is the small built-in sample.
        src: The language to paraphrase.
        pivots: The languages to pivot through. The default is all that are found.
        index: The file to write. It appears whole or not at all.
        threads: The default is one for each core. The index does not depend on it.
        progress: Whether to show progress bars, or a function to call with each stage's
            name, steps so far and steps in all. By default a terminal or a notebook
            gets bars.
        executor: Runs the build's tasks, as Dask's `client.get_executor()` does. It needs
            `work_dir`, a folder that its workers see under the same path.
        threads_per_task: The threads on which a worker runs each task.
        options: See `BuildOptions`.

    Doubts about the corpus are reported as `CorpusWarning`.
    """
    fields = to_fields(BuildOptions, options, src=src, pivots=pivots)
    dispatching = (
        closing(Dispatcher(executor, threads_per_task)) if executor else nullcontext()
    )
    with reporter(progress) as report, dispatching as dispatcher:
        # Workers may run in another folder.
        given = inputs(corpus, src, os.path.abspath if executor else os.fspath)
        _warn(_native.build(given, fields, index, dispatcher, (threads or 0, report)))
    return Index(index)


def align(
    first: StrPath | Iterable[str],
    second: StrPath | Iterable[str],
    *,
    threshold: float | None = None,
    grow: bool = True,
    encoding: str | None = None,
    threads: int | None = None,
    progress: bool | Callback | None = None,
) -> list[list[tuple[int, int]]]:
    """Link the words of two texts whose sentences translate each other.

    The aligner learns from these texts alone, so it needs thousands of sentences.

    Args:
        first: A file with a sentence on each line, or an iterable of sentences. Words are
            what spaces separate.
        second: The translations, in the same order.
        threshold: Keep the links that are more probable than this. The default is 0.35.
        grow: Attach left-over words to their neighbours' links.
        encoding: That of the files, if it is not UTF-8.
        threads: As for `build`.
        progress: As for `build`.

    Returns:
        For each sentence pair its links `(i, j)`: word `i` of the first sentence
        translates word `j` of the second, counting from 0.
    """
    with tempfile.TemporaryDirectory() as folder, reporter(progress) as report:
        files = [
            _as_file(first, Path(folder, "first")),
            _as_file(second, Path(folder, "second")),
        ]
        links, doubts = _native.align(
            files, encoding, threshold, grow, (threads or 0, report)
        )
    _warn(doubts)
    return links


def _as_file(text: StrPath | Iterable[str], spare: Path) -> StrPath:
    if isinstance(text, str | os.PathLike):
        return text
    # The byte order mark overrides any `encoding` that is meant for the other text.
    with spare.open("w", encoding="utf-8-sig", newline="\n") as file:
        file.writelines(line.replace("\n", " ") + "\n" for line in text)
    return spare


def _warn(doubts: list[str]) -> None:
    for doubt in doubts:
        warnings.warn(reword(doubt), CorpusWarning, stacklevel=3)
