import json
import multiprocessing
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import datasets
import duckdb
import pandas as pd
import pivot_paraphrase as pivot
import polars as pl
import pyarrow as pa
import pytest
from conftest import SENTENCES, command, sample, texts

PHRASES = ["under control", "buy", "no such phrase", "", "big"]


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, []),
        ({"top": 1}, ["--top", "1"]),
        ({"context": "It is under control."}, ["--context", "It is under control."]),
        (
            {"rank": "probability", "pivots": "de"},
            ["--rank", "probability", "--pivot", "de"],
        ),
        (
            {"via": "de:unter Kontrolle", "all": True},
            ["--via", "de:unter Kontrolle", "--all"],
        ),
    ],
)
def test_a_query_answers_as_the_command_does(index, options, flags):
    printed = command(
        "query", "-i", index.path, "under control", "--format", "json", *flags
    ).stdout
    expected = json.loads(printed)["paraphrases"]
    answer = index.query("under control", **options)
    assert answer
    for ours, theirs in zip(answer, expected, strict=True):
        assert (ours.text, ours.relation) == (theirs["text"], theirs["relation"])
        figures = (theirs["score"], theirs["probability"])
        assert (ours.score, ours.probability) == pytest.approx(figures, abs=1e-3)


def test_many_queries_and_many_threads_answer_as_single_ones(index):
    phrases = PHRASES * 200
    expected = [index.query(phrase) for phrase in phrases]
    assert index.query_many(pd.Series(phrases)) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(index.query, phrases)) == expected
    in_context = index.query_many(["buy", "buy"], ["They buy a car.", None])
    assert in_context == [index.query("buy", "They buy a car."), index.query("buy")]


def test_an_explanation_has_pivots_and_survives_pickling(index):
    best = pickle.loads(pickle.dumps(index.explain("under control")))[0]
    assert "unter Kontrolle" in texts(best.pivots)
    assert sum(pivot.share for pivot in best.pivots) == pytest.approx(1, abs=1e-3)
    assert best.signals
    assert index.query("under control")[0].pivots == []


def test_examples_have_spans_in_characters_and_senses_have_names():
    index = pivot.build(src="de", pivots="fr", examples=True)
    phrases = pa.table(index)["phrase"].to_pylist()[:50]
    answer = [
        it
        for found in index.query_many(phrases, examples=3, senses=True)
        for it in found
    ]
    examples = [(it, example) for it in answer for example in it.examples]
    assert any(not example.text[: example.span[1]].isascii() for _, example in examples)
    for paraphrase, example in examples:
        assert example.text[slice(*example.span)].lower() == paraphrase.text.lower()
    assert (answer[0].sense.number, answer[0].sense.pivots[0].language) == (1, "fr")


def test_the_other_lookups(index):
    assert "under control" in index.complete("under c")
    assert "unter Kontrolle" in texts(index.translations("under control"))
    assert "under control" in index.why_missing("under contrl").near


def test_rejected_pairs_come_from_a_list_or_from_a_file_as_it_is_now(index):
    pair = ("in check", "under control")
    assert "in check" not in texts(index.query("under control", reject=[pair]))
    for content, is_shown in [("\t".join(pair), False), ("big\tlarge", True)]:
        Path("reject.tsv").write_text(content)
        answer = index.query("under control", reject=Path("reject.tsv"))
        assert ("in check" in texts(answer)) == is_shown


def test_a_packed_index_has_the_tables_rows_and_no_more(index):
    packed = index.pack("small.index", size="1M")
    columns = ["phrase", "paraphrase"]
    assert pa.table(packed).select(columns) == pa.table(index).select(columns)
    with pytest.raises(pivot.UnsupportedError):
        packed.rewrite(SENTENCES)


def test_terms_are_the_commands(index):
    printed = command("terms", "-i", index.path, "--format", "json").stdout
    groups = index.terms()
    assert groups
    for group, line in zip(groups, printed.splitlines(), strict=True):
        assert texts(group.variants) == [
            it["text"] for it in json.loads(line)["variants"]
        ]


def test_answers_show_themselves(index):
    answer = index.query("under control")
    assert repr(answer).startswith("[Paraphrase(text='in check', score=0.")
    assert "<td>in check</td>" in answer._repr_html_()
    assert "pivots=['de', 'fr']" in repr(index)
    hostile = pivot.Paraphrase(answer[0].to_dict() | {"text": "<script>"})
    assert "<script>" not in pivot.Paraphrases([hostile])._repr_html_()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda it: it.query("buy", top=0), pivot.RequestError, "`top` is 0"),
        (lambda it: it.query("buy", top=-1), pivot.RequestError, "`top`"),
        (lambda it: it.query("buy", "No such word."), pivot.RequestError, "buy"),
        (lambda it: it.query("buy", tops=3), TypeError, "tops"),
        (lambda it: it.query(None), TypeError, "str"),
        (lambda it: it.query_many("buy"), TypeError, "one phrase"),
        (lambda it: it.query_many(["buy"], []), pivot.RequestError, "0 contexts"),
        (lambda it: it.rewrite(["a"], n=0), pivot.RequestError, "`n` is 0"),
        (lambda it: it.table(max_words=0), pivot.RequestError, "`max_words`"),
        (lambda it: it.table(explain=True), pivot.RequestError, "no column"),
        (lambda it: it.why_missing("buy"), pivot.RequestError, "has paraphrases"),
        (lambda it: it.query("buy", model="."), pivot.RequestError, "`context`"),
        (lambda it: it.query_many(["a"], model="."), pivot.RequestError, "`contexts`"),
        (lambda it: it.pack("p").rewrite("a", model="."), pivot.UnsupportedError, "whole"),
        (lambda _: pivot.Index("nowhere"), FileNotFoundError, "nowhere"),
        (lambda _: pivot.Index(__file__), pivot.IndexFileError, "index"),
    ],
)
def test_errors_come_by_kind(index, call, error, words):
    with pytest.raises(error, match=words) as raised:
        call(index)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_an_index_that_is_overwritten_in_place_is_refused(index):
    copy = pivot.Index(shutil.copy(index.path, "copy.index"))
    Path("copy.index").write_bytes(b"")
    with pytest.raises(pivot.IndexFileError, match="changed"):
        copy.query("buy")


def test_rewrites_are_the_commands_and_edits_count_characters(index):
    sentences = [f"Émile said: “{it}”" for it in SENTENCES] + sample("en")[:100]
    flags = ["--seed", "3", "--min-score", "0.5"]
    printed = command(
        "rewrite", "-i", index.path, *flags, input="\n".join(sentences)
    ).stdout
    found = index.rewrite(sentences, seed=3, min_score=0.5)
    assert [
        (new or [old])[0] for old, new in zip(sentences, found)
    ] == printed.splitlines()
    assert any(found[:3])
    for old, rewrites in zip(sentences, found):
        assert index.rewrite(old, seed=3, min_score=0.5) == rewrites
        for rewrite in pickle.loads(pickle.dumps(rewrites)):
            for edit in reversed(rewrite.edits):
                old = old[: edit.span[0]] + edit.replacement + old[edit.span[1] :]
            assert old == rewrite.text


def test_the_table_is_the_dump_in_every_library(index):
    flags = ["--min-score", "0.3", "--top", "2", "--max-words", "2"]
    command(
        "dump", "-i", index.path, *flags, "--format", "parquet", "-o", "dump.parquet"
    )
    expected = pd.read_parquet("dump.parquet")
    table = index.table(min_score=0.3, top=2, max_words=2)
    assert len(expected) > 100
    pd.testing.assert_frame_equal(pa.table(table).to_pandas(), expected)
    assert pl.DataFrame(table)["paraphrase"].to_list() == list(expected["paraphrase"])
    assert duckdb.sql('SELECT count(*) FROM "table"').fetchall() == [(len(expected),)]
    assert pa.table(index.table(phrases=["no such phrase"])).shape == (0, 5)


def ask(index, results):
    many = index.query_many(PHRASES * 200)
    results.put((index.query("buy"), many[1], index.rewrite(SENTENCES * 50)[0]))


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_an_index_works_in_a_child_process(index, method):
    """This is how a DataLoader starts its workers. The parent has used its threads."""
    context = multiprocessing.get_context(method)
    results = context.Queue()
    ask(index, results)
    expected = results.get()
    child = context.Process(target=ask, args=(index, results), daemon=True)
    child.start()
    assert results.get(timeout=300) == expected
    child.join()


def test_datasets_maps_in_two_processes(index):
    data = datasets.Dataset.from_dict({"text": SENTENCES * 4})
    mapped = data.map(
        lambda rows: {"new": index.rewrite(rows["text"])}, batched=True, num_proc=2
    )
    assert list(mapped["new"]) == index.rewrite(SENTENCES * 4)
    assert any(mapped["new"])


def test_a_pickle_is_a_path_and_changes_with_the_file(monkeypatch):
    first = pickle.dumps(pivot.build(pivots="de"))
    assert len(first) < 1000
    assert pickle.dumps(pivot.build(pivots="fr")) != first
    monkeypatch.chdir("/")
    assert pickle.loads(first).info["pivoting"]["languages"] == ["fr"]
