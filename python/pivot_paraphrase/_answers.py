"""Answers as Python objects, made from the plain data that the extension module gives."""

import dataclasses
import gc
import html
import types
import typing
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ._native import Paraphrase

T = TypeVar("T")


@dataclass(frozen=True)
class SharedPivot:
    """A translation of both a phrase and its paraphrase, with how often it translates each."""

    language: str
    text: str
    phrase_count: float
    paraphrase_count: float
    total: float
    share: float
    """Its part of the paraphrase's probability."""


@dataclass(frozen=True)
class Signal:
    """One thing that the ranking measured, and its effect on the log-odds of the score."""

    name: str
    value: float
    effect: float


@dataclass(frozen=True)
class Example:
    """A sentence of the corpus and its translation. The spans count characters."""

    text: str
    span: tuple[int, int]
    translation: str
    translation_span: tuple[int, int]
    language: str
    pivot: str
    file: str
    line: int
    key: str | None = None
    """The context or id of a catalogue's message."""


@dataclass(frozen=True)
class Foreign:
    """A phrase of a pivot language."""

    text: str
    language: str | None = None


@dataclass(frozen=True)
class Sense:
    """One sense of a phrase, numbered from 1, and the translations that name it."""

    number: int
    pivots: list[Foreign]


@dataclass(frozen=True)
class Details:
    """The attributes of a `Paraphrase` that are filled only on request."""

    pivots: list[SharedPivot] = field(default_factory=list)
    """The translations that it shares with the phrase, the weightiest first."""
    reasons: list[str] = field(default_factory=list)
    """What speaks most for it and against it."""
    signals: list[Signal] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    """What an index made by `dirt` or `cotrain` has in the place of pivots."""
    examples: list[Example] = field(default_factory=list)
    """Sentences with the paraphrase."""
    phrase_examples: list[Example] = field(default_factory=list)
    """Sentences in which the phrase has the same translations."""
    sense: Sense | None = None


@dataclass(frozen=True)
class Translation:
    """A foreign phrase, with how often it translates a phrase of the index."""

    language: str
    text: str
    count: float
    probability: float


@dataclass(frozen=True)
class Variant:
    """One term of a group. Its `score` and `relation` are to the group's first."""

    text: str
    count: int
    score: float
    relation: str
    places: list[Example] = field(default_factory=list)
    """Sentences with the term, if the index has examples."""


@dataclass(frozen=True)
class TermGroup:
    """Terms that the corpus uses for one thing, the most frequent first."""

    variants: list[Variant]
    severity: float
    pivots: list[Foreign]


@dataclass(frozen=True)
class Missing:
    """Why a query found nothing, and similar phrases that have an answer."""

    reason: str
    near: list[str]


@dataclass(frozen=True)
class Edit:
    """One phrase replaced. `span` is its start and end in the old sentence, in characters."""

    span: tuple[int, int]
    replacement: str
    score: float


class Rewrite(str):
    """A sentence in other words: a `str` that also knows its score and its edits."""

    score: float
    """The chance that all its edits are right."""
    edits: list[Edit]

    @property
    def text(self) -> str:
        """The sentence as a plain `str`."""
        return str(self)


class Paraphrases(list[Paraphrase]):
    """A list of paraphrases, best first. A notebook shows it as a table."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        rows = (
            (it.text, f"{it.score:.3f}", f"{it.probability:.4f}", it.relation)
            for it in self
        )
        return html_table(["text", "score", "probability", "relation"], rows)


def html_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        return (
            "<tr>"
            + "".join(f"<{tag}>{html.escape(str(it))}</{tag}>" for it in cells)
            + "</tr>"
        )

    body = "".join(row("td", cells) for cells in rows)
    head = row("th", header) if header else ""
    # Jupyter would read text between dollar signs as mathematics.
    return f'<table class="tex2jax_ignore mathjax_ignore">{head}{body}</table>'


def detail(paraphrase: Paraphrase, name: str) -> Any:
    """The extension module calls this for an attribute that `Paraphrase` itself lacks."""
    if name not in _field_types(Details):
        raise AttributeError(f"'Paraphrase' object has no attribute {name!r}")
    return getattr(load(Details, paraphrase.to_dict()), name)


@contextmanager
def collector_paused() -> Iterator[None]:
    """While a great many answers are made, a search for cycles would take most of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def load_rewrites(sentence: str, found: list[dict[str, Any]]) -> list[Rewrite]:
    rewrites = []
    for data in found:
        rewrite = Rewrite(data["text"])
        rewrite.score = data["score"]
        rewrite.edits = [
            load(Edit, edit | {"text": sentence}) for edit in data["edits"]
        ]
        rewrites.append(rewrite)
    return rewrites


def load(kind: type[T], data: dict[str, Any]) -> T:
    """A data class from a dictionary, whose other keys are ignored."""

    def value(name: str, field_type: Any) -> Any:
        if name.endswith("span"):
            # `span` counts bytes of `text`, and `translation_span` those of `translation`.
            text = data[name.removesuffix("span").rstrip("_") or "text"].encode()
            return tuple(
                len(text[: data[name][end]].decode()) for end in ("start", "end")
            )
        return _load_any(field_type, data[name])

    fields = _field_types(kind).items()
    return kind(**{name: value(name, it) for name, it in fields if name in data})


def _load_any(kind: Any, data: Any) -> Any:
    if isinstance(data, list):
        return [_load_any(typing.get_args(kind)[0], item) for item in data]
    if isinstance(data, dict):
        is_optional = isinstance(kind, types.UnionType)
        return load(typing.get_args(kind)[0] if is_optional else kind, data)
    return data


def _field_types(kind: Any) -> dict[str, Any]:
    return {it.name: it.type for it in dataclasses.fields(kind)}
