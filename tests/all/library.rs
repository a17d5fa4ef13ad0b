//! What the library gives as data.

use itertools::Itertools;
use pivot::export::DumpOptions;
use pivot::rewrite::RewriteOptions;
use pivot::{Entry, EntryOptions, Error, Index, Paraphrase, Query, QueryOptions};

use crate::common::Workspace;

/// The folder must outlive the index on some systems.
fn sample() -> (Index, Workspace) {
    let workspace = Workspace::with_sample();
    (Index::open(workspace.path("pivot.index")).unwrap(), workspace)
}

fn entries(index: &Index, options: &EntryOptions) -> Vec<Entry> {
    index.entries(options).unwrap().try_collect().unwrap()
}

#[test]
fn entries_are_the_rows_of_a_dump_however_they_are_shared_out() {
    let (index, _folder) = sample();
    let (all, mut json) = (entries(&index, &EntryOptions::default()), Vec::new());
    let options = DumpOptions { format: pivot::export::DumpFormat::Json, ..Default::default() };
    let report = index.dump(&options, &mut json).unwrap();
    let dumped: Vec<Entry> =
        serde_json::Deserializer::from_slice(&json).into_iter().try_collect().unwrap();
    assert!(!all.is_empty() && all == dumped);

    let mut first = index.entries(&EntryOptions::default()).unwrap();
    let (mut second, end) = (first.fork().unwrap(), first.remaining().end);
    first.seek(0..end / 2);
    second.seek(end / 2..usize::MAX);
    assert!(first.by_ref().chain(second.by_ref()).map(Result::unwrap).eq(all));
    assert_eq!(first.held_back() + second.held_back(), report.held_back);
}

#[test]
fn the_reverse_probability_is_that_of_the_reverse_query() {
    let (index, _folder) = sample();
    for combine in [pivot::Combine::Pooled, pivot::Combine::Mean] {
        let query = QueryOptions { combine: Some(combine), ..Default::default() };
        let plain = QueryOptions { rank: pivot::Rank::Probability, top: 100, ..query.clone() };
        let mut searcher = index.searcher(&plain).unwrap();
        let options = EntryOptions { query, both_directions: true, ..Default::default() };
        for Entry { phrase, paraphrases, .. } in entries(&index, &options) {
            let back = searcher.query(&paraphrases[0].text).unwrap();
            let back = back.iter().find(|row| row.text == phrase).unwrap().probability;
            assert!((paraphrases[0].reverse_probability.unwrap() - back).abs() < 1e-5, "{phrase}");
        }
    }
}

#[test]
fn many_at_once_equal_one_at_a_time() {
    let (index, _folder) = sample();
    let sentence = "The bank raised its rates.";
    let queries = [Query::new("buy"), Query::new("no such"), Query::at(sentence, 4..8)];
    let queries = queries.iter().cycle().take(900).cloned().collect_vec();
    let many = index.query_many(queries.clone(), &QueryOptions::default()).unwrap();
    let mut searcher = index.searcher(&QueryOptions::default()).unwrap();
    assert!(queries.into_iter().map(|it| searcher.query(it).unwrap().to_vec()).eq(many));

    let options = RewriteOptions { min_score: 0.0, ..Default::default() };
    let (sentences, mut rewriter) = ([sentence, ""].repeat(40), index.rewriter(&options).unwrap());
    let many = index.rewrite_many(&sentences, &options).unwrap();
    assert!(!many[0].is_empty());
    assert!(sentences.iter().map(|it| rewriter.rewrite(it).unwrap()).eq(many));
}

#[test]
fn a_span_picks_the_occurrence_as_brackets_do() {
    let (index, _folder) = sample();
    let marked = Query::new("bank").in_context("A bank by the river [[bank]].");
    let by_span = index.query(Query::at("A bank by the river bank.", 20..24)).unwrap();
    assert!(!by_span.is_empty() && by_span == index.query(marked).unwrap());
    for span in [1..2, 0..9] {
        assert!(matches!(index.query(Query::at("é bank", span)), Err(Error::Request(_))));
    }
}

#[test]
fn a_substitute_takes_the_case_of_its_sentence() {
    let (index, _folder) = sample();
    let mut searcher = index.searcher(&QueryOptions::default()).unwrap();
    let found = searcher.substitutes(&Query::new("buy").in_context("Buy a house.")).unwrap();
    assert_eq!((found[0].span.clone(), &*found[0].replacement), (0..3, "Purchase"));
}

#[test]
fn a_searcher_outlives_its_index_and_its_thread() {
    let (index, _folder) = sample();
    let mut searcher = index.searcher(&QueryOptions::default()).unwrap();
    drop(index);
    let ask = move || searcher.query("green light").unwrap()[0].text.clone();
    assert_eq!(std::thread::spawn(ask).join().unwrap(), "go-ahead");
}

#[test]
fn completions_have_the_prefix_and_an_answer() {
    let (index, _folder) = sample();
    for prefix in ["Under con", "under ", "un"] {
        let found = index.complete(prefix, 20).unwrap();
        assert!(found.iter().any(|it| it == "under control"), "{prefix}: {found:?}");
        for phrase in found {
            assert!(phrase.to_lowercase().starts_with(&prefix.to_lowercase()), "{phrase}");
            assert!(!index.query(&phrase).unwrap().is_empty(), "{phrase}");
        }
    }
    assert_eq!(index.complete("", 3).unwrap().len(), 3);
    assert!(index.complete("zzz", 3).unwrap().is_empty());
}

#[test]
fn translations_come_by_frequency() {
    let (index, _folder) = sample();
    let found = index.translations("under control", 10).unwrap();
    assert!(found.iter().any(|it| (&*it.language, &*it.text) == ("de", "unter Kontrolle")));
    assert!(found.is_sorted_by(|a, b| a.count >= b.count));
    assert!(found.iter().map(|it| it.probability).sum::<f32>() < 1.001);
}

#[test]
fn answers_and_options_come_back_from_json() {
    let (index, _folder) = sample();
    let options: QueryOptions = serde_json::from_str(r#"{"top": 2, "explain": true}"#).unwrap();
    assert_eq!(options, QueryOptions { top: 2, explain: true, ..Default::default() });
    assert!(serde_json::from_str::<QueryOptions>(r#"{"tpo": 2}"#).is_err());
    let answer = index.searcher(&options).unwrap().query("buy").unwrap().to_vec();
    let json = serde_json::to_string(&answer).unwrap();
    assert_eq!(serde_json::from_str::<Vec<Paraphrase>>(&json).unwrap(), answer);
}
