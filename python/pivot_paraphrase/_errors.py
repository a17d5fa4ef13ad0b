"""An exception for each kind of error. A file that the system refuses raises `OSError`."""

from pathlib import Path

from ._options import reword


class Error(Exception):
    """The base of this package's exceptions."""

    path: Path | None = None
    """The file that is at fault, if one is."""
    line: int | None = None
    """The line of that file, counted from 1."""


class RequestError(Error, ValueError):
    """An option or an argument makes no sense."""


class InputError(Error, ValueError):
    """A corpus or another input is not what it should be."""


class IndexFileError(Error, ValueError):
    """A file is no index, or a truncated, damaged or newer one."""


class UnsupportedError(Error, ValueError):
    """The index lacks what the request needs, such as a language model."""


class LimitError(Error, ValueError):
    """The input passes a stated limit."""


class MemoryLimitError(Error, MemoryError):
    """The job needs more memory than it may use."""


class NetworkError(Error, ConnectionError):
    """A server cannot be reached, or does not give what was asked."""


class CorpusWarning(UserWarning):
    """A corpus was left out or may have been misread."""


def make(kind: str, message: str, path: Path | None, line: int | None) -> Error:
    """The extension module calls this for each error of the library."""
    error: Error = globals()[kind](reword(message))
    error.path, error.line = path, line
    return error
