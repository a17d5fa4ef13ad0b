"""An open index, and what it can be asked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

from . import _native
from ._answers import (
    Missing,
    Paraphrases,
    Rewrite,
    TermGroup,
    Translation,
    collector_paused,
    html_table,
    load,
    load_rewrites,
)
from ._errors import RequestError, UnsupportedError
from ._model import load_model
from ._options import (
    QueryOptions,
    Rejected,
    RewriteOptions,
    StrPath,
    TableOptions,
    file_version,
    reword,
    to_fields,
)
from ._progress import Callback, reporter

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")

# How many sets of options keep their searchers' and rewriters' buffers.
_MAX_CACHED = 16


class Index:
    """An index of paraphrases, as `build` or the `pivot` command writes it.

    The file is memory-mapped, so opening is instant and processes share its pages. Threads
    may share an `Index`, it survives `fork`, and it pickles as its path.
    """

    def __init__(self, path: StrPath = "pivot.index") -> None:
        self._version = file_version(path)
        self._native = _native.Index(path)
        self._path = Path(path).absolute()
        self._cache: dict[object, Any] = {}

    @property
    def path(self) -> Path:
        """The file, as an absolute path."""
        return self._path

    @property
    def info(self) -> dict[str, Any]:
        """How the index was made and what it holds: its language, corpora and settings."""
        return self._native.manifest()

    def query(
        self,
        phrase: str,
        context: str | None = None,
        top: int = 10,
        **options: Unpack[QueryOptions],
    ) -> Paraphrases:
        """The paraphrases of a phrase, best first. The list is empty if there are none.

        Args:
            phrase: Its case and spacing don't matter.
            context: The sentence that it stands in. If the phrase comes twice there, put
                the one that you mean in `[[brackets]]`.
            top: The most paraphrases to give.
            options: See `QueryOptions`.
        """
        # The usual call skips the conversion of options.
        searcher = None if options else self._cache.get(top)
        if searcher is None:
            if context is None and options.get("model"):
                raise RequestError("`model` needs a sentence; give `context`")
            fields = self._fields(QueryOptions, options, top=top)
            searcher = self._cached(
                self._native.searcher, fields, None if options else top
            )
        return Paraphrases(searcher.query(phrase, context))

    def query_many(
        self,
        phrases: Iterable[str],
        contexts: Iterable[str | None] | None = None,
        top: int = 10,
        *,
        threads: int | None = None,
        **options: Unpack[QueryOptions],
    ) -> list[Paraphrases]:
        """What `query` gives for each phrase, in order. It works on all cores."""
        if isinstance(phrases, str) or isinstance(contexts, str):
            raise TypeError(
                "`query_many` takes lists of strings; for one phrase, call `query`"
            )
        phrases, sentences = list(phrases), [] if contexts is None else list(contexts)
        if contexts is not None and len(sentences) != len(phrases):
            raise RequestError(
                f"there are {len(phrases)} phrases and {len(sentences)} contexts"
            )
        if contexts is None and options.get("model"):
            raise RequestError("`model` needs sentences; give `contexts`")
        fields = self._fields(QueryOptions, options, top=top)
        with collector_paused():
            job = (threads or 0, None)
            answers = self._native.query_many(phrases, sentences, fields, job)
            return list(map(Paraphrases, answers))

    def explain(
        self,
        phrase: str,
        context: str | None = None,
        top: int = 10,
        **options: Unpack[QueryOptions],
    ) -> Paraphrases:
        """As `query`, and each paraphrase has its `pivots`, `reasons` and `signals`."""
        options["explain"] = True
        return self.query(phrase, context, top, **options)

    def why_missing(self, phrase: str, **options: Unpack[QueryOptions]) -> Missing:
        """Why `query` finds nothing for a phrase, and what to try instead."""
        options.pop("model", None)  # It has no part in an answer without a sentence.
        searcher = self._cached(
            self._native.searcher, self._fields(QueryOptions, options)
        )
        reason, near = searcher.why_missing(phrase)
        return Missing(reword(reason), near)

    @overload
    def rewrite(  # type: ignore[overload-overlap]
        self, sentences: str, n: int = 1, **options: Unpack[RewriteOptions]
    ) -> list[Rewrite]: ...

    @overload
    def rewrite(
        self,
        sentences: Iterable[str],
        n: int = 1,
        *,
        threads: int | None = None,
        **options: Unpack[RewriteOptions],
    ) -> list[list[Rewrite]]: ...

    def rewrite(
        self,
        sentences: str | Iterable[str],
        n: int = 1,
        *,
        threads: int | None = None,
        **options: Unpack[RewriteOptions],
    ) -> list[Rewrite] | list[list[Rewrite]]:
        """Put sentences in other words.

        Args:
            sentences: One sentence, or many, which are rewritten on all cores.
            n: The most rewrites of each.
            threads: The default is one for each core. The rewrites do not depend on it.
            options: See `RewriteOptions`.

        Returns:
            A list of distinct rewrites, or such a list for each sentence. It is empty if
            the index has no edit that it trusts, which by default is so for most sentences.
        """
        fields = self._fields(RewriteOptions, options, n=n)
        if isinstance(sentences, str):
            rewriter = self._cached(self._native.rewriter, fields)
            return load_rewrites(sentences, rewriter.rewrite(sentences))
        sentences = list(sentences)
        found = self._native.rewrite_many(sentences, fields, (threads or 0, None))
        return list(map(load_rewrites, sentences, found))

    def complete(self, prefix: str, top: int = 10) -> list[str]:
        """Phrases that begin with `prefix` and have a paraphrase, the most frequent first."""
        return self._native.complete(prefix, top)

    def translations(self, phrase: str, top: int = 10) -> list[Translation]:
        """The translations of a phrase that serve as pivots, the most frequent first."""
        return [load(Translation, it) for it in self._native.translations(phrase, top)]

    def table(self, **options: Unpack[TableOptions]) -> Table:
        """The rows that `pivot dump` would write, for pandas, Polars, DuckDB or PyArrow.

        By default those are the rows that are very likely right. See `TableOptions`.
        """
        fields = to_fields(TableOptions, options)
        if "model" in fields:
            raise RequestError("`model` needs a sentence, and a table has none")
        for name in ("explain", "examples", "senses"):
            if fields.get(name):
                raise RequestError(f"a table has no column for `{name}`")
        own = (
            TableOptions.__annotations__.keys()
            - QueryOptions.__annotations__.keys()
            - {"top"}
        )
        table = Table(
            self, {it: fields.pop(it) for it in own & set(fields)} | {"query": fields}
        )
        table.__arrow_c_stream__()  # Refuses bad options here, and not in another library.
        return table

    def terms(
        self,
        top: int = 100,
        *,
        places: int = 3,
        reject: Rejected | None = None,
        progress: bool | Callback | None = None,
    ) -> list[TermGroup]:
        """Groups of terms that compete, such as "folder" and "directory", the worst first.

        It reads the whole index. Each term gets up to `places` of its sentences.
        """
        fields = to_fields(QueryOptions, {"reject": reject}, top=top, places=places)
        with reporter(progress) as report:
            found = self._native.terms(fields, (0, report))
        return [load(TermGroup, group) for group in found]

    def pack(
        self,
        path: StrPath,
        size: int | str | None = None,
        *,
        reject: Rejected | None = None,
        progress: bool | Callback | None = None,
    ) -> Index:
        """Write a small index with only the rows of the default `table`, and open it.

        It answers queries, but cannot explain or weigh a sentence. With `size`, in bytes or
        as in "20M", it keeps the best rows that fit.
        """
        fields = to_fields(QueryOptions, {"reject": reject})
        with reporter(progress) as report:
            self._native.pack(path, size, fields, (0, report))
        return Index(path)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The default `table`."""
        return self._native.arrow_stream({})

    def _fields(
        self, known: type, options: Mapping[str, Any], **fixed: Any
    ) -> dict[str, Any]:
        fields = to_fields(known, options, **fixed)
        if "model" in fields:
            info = self.info
            if not info["pivoting"] or info["packing"]:
                raise UnsupportedError("`model` needs a whole index from `build`")
            fields["model"] = load_model(fields["model"], info["language"])
        return fields

    def _cached(
        self,
        make: Callable[[dict[str, Any]], T],
        fields: dict[str, Any],
        key: object = None,
    ) -> T:
        key = key or (make.__name__, repr(fields))
        found: T | None = self._cache.get(key)
        if found is None:
            if len(self._cache) >= _MAX_CACHED:
                self._cache.clear()
            found = self._cache[key] = make(fields)
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        # `datasets` caches by a hash of the pickle, which must change when the index is rebuilt.
        return _reopen, (type(self), str(self._path), self._version)

    def _summary(self) -> dict[str, object]:
        info = self.info
        pivots = {"pivots": info["pivoting"]["languages"]} if info["pivoting"] else {}
        sample = {"is_sample": True} if info["is_sample"] else {}
        start = {"path": str(self._path), "language": info["language"]}
        return {**start, **pivots, "phrases": info["phrases"], **sample}

    def __repr__(self) -> str:
        return (
            "<Index "
            + " ".join(f"{key}={it!r}" for key, it in self._summary().items())
            + ">"
        )

    def _repr_html_(self) -> str:
        return html_table([], self._summary().items())


def _reopen(kind: type[Index], path: str, _version: object) -> Index:
    return kind(path)


class Table:
    """An index's rows, streamed through the Arrow C stream interface as often as asked.

    The columns are `phrase`, `paraphrase`, `score`, `probability` and `relation`. Pass it to
    `pandas.DataFrame.from_arrow`, `polars.DataFrame` or `pyarrow.table`, or name it in
    DuckDB's SQL.
    """

    def __init__(self, index: Index, fields: dict[str, Any]) -> None:
        self._index, self._fields = index, fields

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._index._native.arrow_stream(self._fields)

    def __repr__(self) -> str:
        return f"<Table of phrase, paraphrase, score, probability, relation in {self._index!r}>"
