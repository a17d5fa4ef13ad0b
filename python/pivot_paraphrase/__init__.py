"""Learn paraphrases from translations.

>>> import pivot_paraphrase as pivot
>>> index = pivot.build("corpus/", src="en", pivots=["de", "fr"])
>>> index.query("under control")[0].text
'in check'
"""

from ._answers import (
    Details,
    Edit,
    Example,
    Foreign,
    Missing,
    Paraphrases,
    Rewrite,
    Sense,
    SharedPivot,
    Signal,
    TermGroup,
    Translation,
    Variant,
)
from ._build import align, build
from ._errors import (
    CorpusWarning,
    Error,
    IndexFileError,
    InputError,
    LimitError,
    MemoryLimitError,
    NetworkError,
    RequestError,
    UnsupportedError,
)
from ._index import Index, Table
from ._native import VERSION, Paraphrase
from ._options import BuildOptions, QueryOptions, RewriteOptions, TableOptions

__version__ = VERSION

__all__ = [
    "BuildOptions",
    "CorpusWarning",
    "Details",
    "Edit",
    "Error",
    "Example",
    "Foreign",
    "Index",
    "IndexFileError",
    "InputError",
    "LimitError",
    "MemoryLimitError",
    "Missing",
    "NetworkError",
    "Paraphrase",
    "Paraphrases",
    "QueryOptions",
    "RequestError",
    "Rewrite",
    "RewriteOptions",
    "Sense",
    "SharedPivot",
    "Signal",
    "Table",
    "TableOptions",
    "TermGroup",
    "Translation",
    "UnsupportedError",
    "Variant",
    "align",
    "build",
]
