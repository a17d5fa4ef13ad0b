"""An augmenter for nlpaug's pipelines. Only this module needs nlpaug."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from nlpaug import Augmenter
from nlpaug.util import Action, Method

from ._index import Index
from ._options import RewriteOptions, StrPath, plain

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["PivotAug"]

# Each call draws one of up to this many rewrites.
_CHOICES = 16


class PivotAug(Augmenter):  # type: ignore[misc]
    """Replaces phrases with paraphrases that fit the sentence.

    A sentence without a trusted rewrite comes back as it is. Like nlpaug's own augmenters,
    it draws from `random`, so `random.seed` makes it repeatable.

    Args:
        index: An `Index`, or its path.
        name: What nlpaug calls it.
        options: See `RewriteOptions`.
    """

    def __init__(
        self,
        index: Index | StrPath = "pivot.index",
        name: str = "Pivot_Aug",
        **options: Unpack[RewriteOptions],
    ) -> None:
        super().__init__(
            name=name,
            method=Method.WORD,
            action=Action.SUBSTITUTE,
            aug_min=None,
            aug_max=None,
        )
        self.index = index if isinstance(index, Index) else Index(index)
        # An iterator would be used up by the first call.
        self.options = {key: plain(value) for key, value in options.items()}
        self.index.rewrite("", **self.options)  # Refuses bad options now.

    def substitute(self, data: str) -> str:
        """One rewrite of a sentence."""
        rewrites = self.index.rewrite(data, _CHOICES, **self.options)
        return random.choice(rewrites).text if rewrites else data

    @classmethod
    def clean(cls, data: str | list[str]) -> str | list[str]:
        """nlpaug calls this first. Spacing is kept."""
        return data

    @classmethod
    def is_duplicate(cls, dataset: list[str], data: str) -> bool:
        """Whether a pipeline has made this text already."""
        return data in dataset
