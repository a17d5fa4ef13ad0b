"""Masked language models, each loaded once in a process."""

import os
import sys

from ._errors import UnsupportedError
from ._native import Model
from ._progress import Callback, reporter

# By source and language: the process that loaded a model, and the model.
_loaded: dict[tuple[str, str], tuple[int, Model]] = {}


def load_model(source: str, language: str) -> Model:
    if any(process != os.getpid() for process, _ in _loaded.values()):
        raise UnsupportedError(
            "a model's threads do not survive `fork`; "
            'use `model` only in the workers, or start them with "spawn"'
        )
    key = (os.path.abspath(source) if os.path.isdir(source) else source, language)
    if key not in _loaded:
        with reporter(None) as bars:
            _loaded[key] = (os.getpid(), Model(*key, (0, bars or _announcer())))
    return _loaded[key][1]


def _announcer() -> Callback:
    """Says the size of each download once, for where no bar shows it."""
    said: set[str] = set()

    def announce(stage: str, _done: int, total: int | None) -> None:
        if total and stage.startswith("Downloading") and stage not in said:
            said.add(stage)
            print(f"{stage} ({total / 1e6:,.1f} MB)", file=sys.stderr)

    return announce
