import signal
import sys
import tracemalloc
from pathlib import Path

import datasets
import pandas as pd
import pivot_paraphrase as pivot
import polars as pl
import pyarrow as pa
import pytest
from conftest import SAMPLE, command, sample, texts

COLUMNS = {language: sample(language) for language in ("de", "en", "fr")}
ROWS = [dict(zip(COLUMNS, row)) for row in zip(*COLUMNS.values())]

CORPORA = {
    "sample": lambda: None,
    "paths": lambda: SAMPLE.glob("sample.*"),
    "files": lambda: {language: SAMPLE / f"sample.{language}" for language in COLUMNS},
    "tuples": lambda: zip(COLUMNS["en"], COLUMNS["de"], COLUMNS["fr"]),
    "pandas": lambda: pd.DataFrame(COLUMNS).assign(id="a", score=0.5),
    "itertuples": lambda: pd.DataFrame(COLUMNS).itertuples(),
    "iterrows": lambda: pd.DataFrame(COLUMNS).iterrows(),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "pyarrow": lambda: pa.table(COLUMNS),
    "datasets": lambda: datasets.Dataset.from_dict({"translation": ROWS}),
}


@pytest.mark.parametrize("kind", CORPORA)
def test_every_kind_of_corpus_teaches_the_same(index, kind):
    built = pivot.build(CORPORA[kind](), src="en", pivots=["de", "fr"])
    assert pa.table(built) == pa.table(index)


def test_options_give_the_bytes_that_flags_do():
    flags = "--src en --pivot de --max-phrase-len 3 --edges tight --lm-order 2 -i flags.index"
    assert command("build", SAMPLE, *flags.split()).returncode == 0
    options = {"max_phrase_len": 3, "edges": "tight", "lm_order": 2, "memory": "1G"}
    built = pivot.build(SAMPLE, "en", "de", threads=3, **options)
    assert built.path.read_bytes() == Path("flags.index").read_bytes()


def test_rows_are_not_held_and_an_iterators_exception_passes_through():
    def rows():
        yield from ((f"{n:1000}", "ja") for n in range(20_000))
        raise ZeroDivisionError

    tracemalloc.start()
    with pytest.raises(ZeroDivisionError):
        pivot.build(rows(), pivots="de")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


@pytest.mark.parametrize(
    ("corpus", "options", "error", "words"),
    [
        ("nowhere", {}, FileNotFoundError, "nowhere"),
        ([], {}, pivot.RequestError, "empty"),
        ([("yes", "ja")], {}, pivot.InputError, "`pivots`"),
        ([("yes", "ja"), "no"], {"pivots": "de"}, TypeError, "a row must be"),
        ({"train": [("yes", "ja")]}, {}, pivot.RequestError, "splits"),
        (SAMPLE, {"pivots": "it"}, pivot.RequestError, "en with it"),
        (SAMPLE, {"lm_order": 9}, pivot.RequestError, "`lm_order` is 9"),
        (SAMPLE, {"lm": False, "lm_order": 2}, pivot.RequestError, "`lm_order` and"),
        (SAMPLE, {"edges": "round"}, pivot.RequestError, "tight"),
        (SAMPLE, {"memory": 1000}, MemoryError, "memory"),
        (SAMPLE, {"colour": 1}, TypeError, "colour"),
    ],
)
def test_a_bad_build_says_what_is_wrong(corpus, options, error, words):
    with pytest.raises(error, match=words):
        pivot.build(corpus, **options)
    assert not list(Path().iterdir())


def test_an_input_error_has_its_file_and_line():
    Path("a.en-de.tsv").write_bytes(b"door\tT\xfcr\n" * 9)
    with pytest.raises(pivot.InputError, match="`encoding='latin1'`") as raised:
        pivot.build("a.en-de.tsv")
    assert (raised.value.path, raised.value.line) == (Path("a.en-de.tsv"), 1)


def test_a_doubt_is_a_warning():
    with pytest.warns(pivot.CorpusWarning, match="empty"):
        pivot.build([("yes", "ja")], pivots="de")


@pytest.mark.parametrize("has_tqdm", [True, False])
def test_progress_bars_name_the_stages(has_tqdm, capsys, monkeypatch):
    if not has_tqdm:
        monkeypatch.setitem(sys.modules, "tqdm.auto", None)
    pivot.build(pivots="de", progress=True)
    assert "Writing the index" in capsys.readouterr().err


def test_ctrl_c_stops_a_build_and_leaves_no_file():
    def interrupt(*_):
        signal.raise_signal(signal.SIGINT)

    pairs = (
        (f"{en} {n}", f"{de} {n}")
        for n in range(100)
        for de, en, _ in zip(*COLUMNS.values())
    )
    with pytest.raises(KeyboardInterrupt):
        pivot.build(pairs, pivots="de", progress=interrupt)
    assert not list(Path().iterdir())


def test_a_rebuild_leaves_an_open_index_as_it_was():
    old = pivot.build(pivots="de")
    before = texts(old.query("under control"))
    pivot.build(src="de")
    assert texts(old.query("under control")) == before != []


def test_align_links_sentences_as_the_command_links_files():
    printed = command("align", SAMPLE / "sample.en", SAMPLE / "sample.de").stdout
    links = pivot.align(iter(COLUMNS["en"]), SAMPLE / "sample.de")
    assert [" ".join(f"{i}-{j}" for i, j in it) for it in links] == printed.splitlines()
    assert links[0][:2] == [(0, 0), (1, 1)]


def test_align_refuses_a_threshold_that_no_link_can_pass():
    with pytest.raises(pivot.RequestError, match="`threshold`"):
        pivot.align(["yes"], ["ja"], threshold=35)
