//! Counting and the pruned join, held to brute force.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, iproduct};

use super::extract::tests::brute_force;
use super::{Edges, Rules, count, negation};
use crate::build::read::{Bitext, Corpora, PivotLanguage};
use crate::build::work::Work;
use crate::corpus::Link;
use crate::index::graph::{Graph, Keys};
use crate::lang::function_words::MAX_RANK;
use crate::lang::{Vocabulary, WordId};
use crate::rank::pair::{Combine, Join, Scope};
use crate::store::Scratch;

type Phrase = Vec<WordId>;

/// c(e,f) by language, pivot and phrase.
type Counts = BTreeMap<(usize, Phrase), BTreeMap<Phrase, f64>>;

/// The rank of the negation in every language, and of the comma.
const NEGATION: u32 = 2;
const COMMA: u32 = 3;

/// Few pivot words and many source words, so that pivots get long lists.
fn random_corpora(seed: u64) -> Corpora {
    let mut random = fastrand::Rng::with_seed(seed);
    let vocabulary = |negation: &str| {
        let mut words = (0..150).map(|number| format!("w{number}")).collect_vec();
        (words[NEGATION as usize], words[COMMA as usize]) = (negation.into(), ",".into());
        Vocabulary::from_words(&words.iter().map(String::as_str).collect_vec())
    };
    let mut language = |code: &str, negation: &str| {
        let mut text = |ranks: &[u32]| -> Vec<Phrase> {
            let mut word = || ranks[(random.f32().powi(4) * ranks.len() as f32) as usize];
            (0..120).map(|_| (0..4).map(|_| WordId::with_rank(word())).collect()).collect()
        };
        let source = text(&(0..150).collect_vec());
        let pivot = text(&[0, MAX_RANK, NEGATION, MAX_RANK - 1, COMMA, 149]);
        let mut link = || Link { source: random.u16(..4), pivot: random.u16(..4) };
        let links = source.iter().map(|_| [link(), link(), link()]).collect();
        let bitexts =
            vec![Bitext::linked(links, source.into_iter().collect(), pivot.into_iter().collect())];
        PivotLanguage {
            code: code.into(),
            vocabulary: vocabulary(negation),
            bitexts,
            tables: Vec::new(),
        }
    };
    let pivots = vec![language("de", "nicht"), language("fr", "pas")];
    Corpora {
        language: "en".into(),
        source: vocabulary("not"),
        source_text: pivots[0].bitexts[0].source.clone(),
        pivots,
        reports: Vec::new(),
        warnings: Vec::new(),
    }
}

/// Punctuation is filtered only with mixed edges, as in a default build.
fn naive_counts(corpora: &Corpora, Rules { max_len, edges, .. }: Rules) -> Counts {
    let (mut counts, is_mixed) = (Counts::new(), edges == Edges::Mixed);
    let (mut occurrences, mut ever_tight) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeSet::new());
    for (language, pivots) in corpora.pivots.iter().enumerate() {
        let Bitext { source, pivot, links: given, .. } = &pivots.bitexts[0];
        for (row, given) in given.as_ref().unwrap().iter().enumerate() {
            let (source, pivot, mut links) = (&source[row], &pivot[row], Vec::new());
            let negations = |words: &[WordId]| {
                (0..4)
                    .filter(|&at| is_mixed && words[usize::from(at)].rank() == NEGATION)
                    .collect_vec()
            };
            negation::complete(&negations(source), &negations(pivot), given, &mut links);
            let is_linked = |at: usize| links.iter().any(|link| usize::from(link.source) == at);
            let may_be_edge = |at: usize| {
                let is_linked = links.iter().any(|link| usize::from(link.pivot) == at);
                pivot[at].rank() != COMMA && (is_linked || pivot[at].rank() >= MAX_RANK)
            };
            for (e, f) in brute_force([4, 4], &links, max_len, edges) {
                let phrase = source[e.clone()].to_vec();
                let has_comma = phrase.contains(&WordId::with_rank(COMMA));
                if is_mixed && (has_comma || !may_be_edge(f.start) || !may_be_edge(f.end - 1)) {
                    continue;
                }
                occurrences.entry(phrase.clone()).or_default().insert((language, row, e.start));
                ever_tight
                    .extend((is_linked(e.start) && is_linked(e.end - 1)).then(|| phrase.clone()));
                *counts
                    .entry((language, pivot[f].to_vec()))
                    .or_default()
                    .entry(phrase)
                    .or_default() += 1.0;
            }
        }
    }
    for translations in counts.values_mut().filter(|_| is_mixed) {
        translations
            .retain(|phrase, _| ever_tight.contains(phrase) || occurrences[phrase].len() >= 3);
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
    for (seed, edges, memory) in
        [(1, Edges::Loose, usize::MAX), (2, Edges::Tight, 0), (3, Edges::Mixed, 0)]
    {
        let (corpora, rules) = (
            random_corpora(seed),
            Rules { max_len: 3, edges, keeps_punctuation: edges != Edges::Mixed },
        );
        let scratch = Scratch::new(memory, std::env::temp_dir());
        let (sections, pairs) = count(&corpora, rules, &Work::new(&scratch, &(), None)).unwrap();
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
            let mut key = String::new();
            corpora.source.key(phrase.iter().copied(), &mut key).unwrap();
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
                for (row, &probability) in
                    best.take_while(|&&probability| probability >= 0.001).enumerate()
                {
                    assert!(
                        is_close(list[row].probability, probability),
                        "{key}, row {row} of {top}"
                    );
                }
            }
        }
    }
}
