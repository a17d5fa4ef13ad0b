"""Turns whatever is given as a corpus into the library's inputs."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, cast

from ._errors import RequestError
from ._native import Input
from ._options import StrPath

Corpus = StrPath | Mapping[str, StrPath] | Iterable[Any]


def inputs(
    corpus: Corpus | None, src: str, locate: Callable[[Any], str]
) -> list[Input]:
    """Each path goes through `locate`."""
    if corpus is None:
        return [Input.sample()]
    if _is_path(corpus):
        corpus = [corpus]
    if isinstance(corpus, Mapping):
        return _named_files(corpus, src, locate)
    rows = iter(_rows(corpus))
    first = list(itertools.islice(rows, 1))
    if not first:
        raise RequestError("the corpus is empty; an iterator can be read only once")
    items = itertools.chain(first, rows)
    if _is_path(first[0]):
        return [Input.path(locate(path)) for path in items]
    return [Input.rows("pairs", (list(_cells(row)) for row in items))]


def _is_path(item: object) -> bool:
    return isinstance(item, str | os.PathLike)


def _named_files(
    files: Mapping[str, StrPath], src: str, locate: Callable[[Any], str]
) -> list[Input]:
    if src not in files or not all(map(_is_path, files.values())):
        raise RequestError(
            f"a mapping must give a file for {src!r} and for each other language; "
            'of a data set with several splits, pass one, as in data["train"]'
        )
    paths = {language: locate(path) for language, path in files.items()}
    return [Input.pair((src, paths[src]), it) for it in paths.items() if it[0] != src]


def _rows(corpus: Any) -> Iterable[Any]:
    """Iterating over a data frame would give its columns, so ask for its rows."""
    if hasattr(corpus, "itertuples"):  # pandas
        rows = corpus.itertuples(index=False, name=None)
        return (dict(zip(corpus.columns, row, strict=True)) for row in rows)
    if hasattr(corpus, "iter_rows"):  # Polars
        corpus = corpus.iter_rows(named=True)
    if hasattr(corpus, "to_batches"):  # PyArrow
        return (row for batch in corpus.to_batches(1024) for row in batch.to_pylist())
    return cast(Iterable[Any], corpus)


def _cells(row: Any, prefix: str = "") -> Iterator[tuple[str, str]]:
    """The headings and texts of a row. Nested keys are joined, as in `translation.de`."""
    if isinstance(row, str | bytes) or not isinstance(row, Iterable):
        raise TypeError(
            f"a row must be a tuple or a mapping of sentences, not {row!r:.60}"
        )
    if hasattr(row, "_asdict"):
        row = row._asdict()
    for heading, cell in row.items() if hasattr(row, "items") else enumerate(row):
        if isinstance(cell, str):
            yield f"{prefix}{heading}", cell
        elif hasattr(cell, "items"):
            # `DataFrame.iterrows` gives a number and then the row.
            yield from _cells(
                cell, f"{prefix}{heading}." if isinstance(heading, str) else prefix
            )
        elif cell is None or str(cell) in ("nan", "<NA>"):
            yield f"{prefix}{heading}", ""
