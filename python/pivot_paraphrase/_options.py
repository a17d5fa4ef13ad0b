"""Keyword options, and how they become the fields of the library's options.

A new option takes a line in one of the typed dictionaries. If the library has another name or
another form for it, it takes one more in `_FIELDS` or `_CONVERTERS`. A build option must also be
listed in `build_options`, in `python/src/build.rs`.
"""

import functools
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict

from . import _native

StrPath = str | os.PathLike[str]
Rejected = StrPath | Iterable[tuple[str, str]]
"""Pairs of phrases to leave out, or a file with such a pair on each line."""


class BuildOptions(TypedDict, total=False):
    """The further keywords of `build`. They mean what the flags of `pivot build` do."""

    max_phrase_len: int
    edges: Literal["loose", "tight", "mixed"]
    verbatim: bool
    examples: bool
    lm: bool | StrPath
    lm_order: int
    lm_text: StrPath | Iterable[StrPath]
    recursive: bool
    encoding: str
    link_order: Literal["pivot-first", "src-first"]
    link_base: Literal[0, 1]
    symmetrize: str
    save_links: StrPath
    memory: int | str
    temp_dir: StrPath
    work_dir: StrPath


class QueryOptions(TypedDict, total=False):
    """The further keywords of a query. They mean what the flags of `pivot query` do."""

    all: bool
    min_score: float
    rank: Literal["best", "probability"]
    keep: Iterable[Literal["inflections", "overlaps"]]
    combine: Literal["pooled", "mean"]
    pivots: str | Iterable[str]
    via: str
    translations: str | Iterable[str]
    explain: bool
    examples: int
    senses: bool
    model: StrPath
    reject: Rejected


class TableOptions(QueryOptions, total=False):
    """The keywords of `Index.table`. They mean what the flags of `pivot dump` do."""

    top: int
    min_probability: float
    max_words: int
    min_count: int
    phrases: Iterable[str]
    for_search: bool


class RewriteOptions(TypedDict, total=False):
    """The further keywords of a rewrite. They mean what the flags of `pivot rewrite` do."""

    max_edits: int
    min_score: float
    protect: str | Iterable[str]
    reject: Rejected
    seed: int
    model: StrPath


_FIELDS = {
    "lm_order": "order",
    "lm_text": "extra_text",
    "n": "count",
    "protect": "protected",
    "reject": "rejected",
    "src": "source",
    "symmetrize": "symmetrization",
}

# The library's names in messages, and what they are called here.
_TERMS = {field: keyword for keyword, field in _FIELDS.items()} | {
    "destination": "index",
    "Input::pair": "corpus={language: file}",
    "LanguageModelSource::Arpa": "lm=file",
    "LanguageModelSource::None": "lm=False",
}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _languages(value: str | list[str]) -> list[str]:
    return value.split(",") if isinstance(value, str) else value


class _PairsInFile(list[tuple[str, str]]):
    """Its `repr`, by which searchers are cached, is short however many pairs it has."""

    def __init__(self, path: str, version: object) -> None:
        super().__init__(_native.read_rejected(path))
        self._name = repr((path, version))

    def __repr__(self) -> str:
        return self._name


_read_pairs = functools.lru_cache(maxsize=4)(_PairsInFile)


def file_version(path: StrPath) -> tuple[int, int]:
    """Something that changes whenever the file does."""
    about = os.stat(path)
    return about.st_size, about.st_mtime_ns


def _pairs(value: Any) -> Any:
    if isinstance(value, str):
        return _read_pairs(os.path.abspath(value), file_version(value))
    return value


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "keep": lambda kinds: dict.fromkeys(_as_list(kinds), True),
    "link_base": str,
    "lm_text": _as_list,
    "phrases": _as_list,
    "pivots": _languages,
    "protect": _as_list,
    "reject": _pairs,
    "translations": lambda texts: list(map(_native.parse_foreign, _as_list(texts))),
    "via": _native.parse_foreign,
}


def to_fields(known: type, options: Mapping[str, Any], **fixed: Any) -> dict[str, Any]:
    """The library's fields for `options`, which `known` must list, and for `fixed` ones."""
    for keyword in options:
        if keyword not in known.__annotations__:
            choices = ", ".join([*fixed, *known.__annotations__])
            raise TypeError(f"unknown option {keyword!r}; the options are {choices}")
    given = {key: plain(value) for key, value in {**fixed, **options}.items()}
    return {
        _FIELDS.get(key, key): _CONVERTERS[key](value) if key in _CONVERTERS else value
        for key, value in given.items()
        if value is not None
    }


def plain(value: Any) -> Any:
    """Paths become strings, NumPy's numbers Python's, and other iterables lists."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    return value.item() if hasattr(value, "item") else value


def reword(message: str) -> str:
    """Put this package's keywords in the place of the library's names in backticks."""

    def term(found: re.Match[str]) -> str:
        if not found["name"]:
            return found[0]
        name, value = _TERMS.get(found["name"], found["name"]), found["value"]
        if value is None or "=" in name:
            return f"`{name}`"
        return f"`{name}={_literal(value)}`"

    # Users' own text is in double quotes, and stays as it is.
    return re.sub(
        r'"[^"]*"|`(?P<name>\w+(?:::\w+)?)(?:: (?P<value>[^`]+))?`', term, message
    )


def _literal(value: str) -> str:
    """`true` is `True` here, and the variant `PivotFirst` is `'pivot-first'`."""
    if value in ("true", "false") or re.fullmatch(r"[\d.]+", value):
        return value.title()
    if value[0].isupper():
        value = (
            "-".join(re.findall("[A-Z][^A-Z]*", value)).lower().replace("source", "src")
        )
    return repr(value)
