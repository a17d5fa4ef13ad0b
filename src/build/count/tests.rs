//! Counting and the pruned join, held to brute force.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::extract::tests::brute_force;
use super::{Edges, Rules, count};
use crate::build::read::{Bitext, Corpora, PivotLanguage};
use crate::corpus::Link;
use crate::index::graph::{Graph, Keys};
use crate::lang::{Vocabulary, WordId};
use crate::rank::pair::{Combine, Join, Scope};
use crate::store::{Scratch, Sections};

type Phrase = Vec<WordId>;

/// c(e,f) by language, pivot and phrase.
type Counts = BTreeMap<(usize, Phrase), BTreeMap<Phrase, f64>>;

/// Few pivot words and many source words, so that pivots get long lists.
fn random_corpora(seed: u64) -> Corpora {
    let mut random = fastrand::Rng::with_seed(seed);
    let vocabulary = |size| {
        let words = (0..size).map(|number| format!("w{number}")).collect_vec();
        Vocabulary::from_words(&words.iter().map(String::as_str).collect_vec())
    };
    let mut language = |code: &str| {
        let mut text = |size: f32| -> Vec<Phrase> {
            let mut sentence = || {
                (0..4).map(|_| WordId::with_rank((random.f32().powi(4) * size) as u32)).collect()
            };
            (0..120).map(|_| sentence()).collect()
        };
        let (source, pivot) = (text(150.0), text(6.0));
        let mut links = || {
            (0..3).map(|_| Link { source: random.u16(..4), pivot: random.u16(..4) }).collect_vec()
        };
        let links = source.iter().map(|_| links()).collect();
        let bitext =
            Bitext::linked(links, source.into_iter().collect(), pivot.into_iter().collect());
        PivotLanguage {
            code: code.into(),
            vocabulary: vocabulary(6),
            bitexts: vec![bitext],
            tables: Vec::new(),
        }
    };
    let pivots = vec![language("de"), language("fr")];
    Corpora {
        language: "en".into(),
        source: vocabulary(150),
        source_text: pivots[0].bitexts[0].source.clone(),
        pivots,
        reports: Vec::new(),
        warnings: Vec::new(),
    }
}

fn naive_counts(corpora: &Corpora, rules: Rules) -> Counts {
    let mut counts = Counts::new();
    for (language, pivots) in corpora.pivots.iter().enumerate() {
        let Bitext { source, pivot, links, .. } = &pivots.bitexts[0];
        for (row, links) in links.as_ref().unwrap().iter().enumerate() {
            for (e, f) in brute_force([4, 4], links, rules.max_len, rules.edges) {
                let translations = counts.entry((language, pivot[row][f].to_vec())).or_default();
                *translations.entry(source[row][e].to_vec()).or_default() += 1.0;
            }
        }
    }
    counts
}

fn naive_paraphrases<'a>(
    counts: &'a Counts,
    phrase: &Phrase,
    scope: &Scope,
) -> BTreeMap<&'a Phrase, f64> {
    let pivots = || {
        counts
            .iter()
            .filter(|((language, _), all)| scope.in_use[*language] && all.contains_key(phrase))
    };
    let mut totals = [0.0; 2];
    pivots().for_each(|((language, _), translations)| totals[*language] += translations[phrase]);
    let mut sums = BTreeMap::new();
    for ((language, _), translations) in pivots() {
        let total = match scope.combine {
            Combine::Pooled => totals[0] + totals[1],
            Combine::Mean => {
                totals[*language] * scope.in_use.iter().filter(|&&used| used).count() as f64
            }
        };
        let weight = translations[phrase] / total / translations.values().sum::<f64>();
        for (other, count) in translations.iter().filter(|(other, _)| *other != phrase) {
            *sums.entry(other).or_default() += weight * count;
        }
    }
    sums
}

#[test]
fn the_pruned_join_equals_the_full_one() {
    for (seed, edges, memory) in [(1, Edges::Loose, usize::MAX), (2, Edges::Tight, 0)] {
        let (corpora, rules) =
            (random_corpora(seed), Rules { max_len: 3, edges, keeps_punctuation: true });
        let mut sections = Sections::default();
        let pairs =
            count(&corpora, rules, &Scratch::new(memory, std::env::temp_dir()), &(), &mut sections)
                .unwrap();
        let counts = naive_counts(&corpora, rules);
        assert_eq!(pairs as usize, counts.values().map(BTreeMap::len).sum::<usize>());

        let (graph, keys) = (Graph::open(&sections).unwrap(), Keys::open(&sections).unwrap());
        assert!(
            (0..graph.pivot_count() as u32)
                .any(|pivot| graph.pivot(pivot).unwrap().runner_up > 0.0)
        );
        let scopes = [(true, Combine::Pooled), (true, Combine::Mean), (false, Combine::Pooled)];
        let phrases = counts.values().flat_map(BTreeMap::keys).unique().step_by(3);
        for (phrase, (with_german, combine)) in iproduct!(phrases, scopes) {
            let scope = Scope { in_use: vec![with_german, true], combine };
            let expected = naive_paraphrases(&counts, phrase, &scope);
            let key = phrase.iter().map(|word| format!("w{}", word.rank())).join(" ");
            let Some(id) = keys.find(&key).unwrap() else {
                assert!(expected.is_empty(), "{key} is missing");
                continue;
            };
            let (mut join, mut list) = (Join::default(), Vec::new());
            join.load(&graph, id, graph.phrases.get(id).unwrap(), &scope).unwrap();
            for top in [1, 7, 500] {
                join.by_probability(top, &mut list);
                let is_close =
                    |found: f32, expected: f64| (f64::from(found) / expected - 1.0).abs() < 1e-5;
                for row in &list {
                    let other: Phrase = graph.phrases.get(row.phrase).unwrap().words.collect();
                    assert!(is_close(row.probability, expected[&other]), "{key}");
                }
                let best = expected.values().sorted_by(|a, b| b.total_cmp(a)).take(top);
                for (place, &probability) in
                    best.take_while(|&&probability| probability >= 0.001).enumerate()
                {
                    assert!(
                        is_close(list[place].probability, probability),
                        "{key}, row {place} of {top}"
                    );
                }
            }
        }
    }
}
