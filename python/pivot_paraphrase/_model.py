"""Masked language models, each loaded once in a process."""

import os

from ._errors import UnsupportedError
from ._native import Model
from ._progress import reporter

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
        with reporter(None) as report:
            _loaded[key] = (os.getpid(), Model(*key, (0, report)))
    return _loaded[key][1]
