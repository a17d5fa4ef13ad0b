//! Co-training: known pairs choose contexts, and those contexts enclose new pairs.

use std::cmp::Reverse;

use itertools::Itertools;

use super::contexts::Context;
use super::examples::{Examples, Label, Tally};
use crate::lang::IndexSet;

/// The contexts of each label that a round adds.
const CONTEXTS_PER_ROUND: usize = 10;
/// The share of a context's examples that must have its label.
const MIN_STRENGTH: f64 = 0.95;
/// Tags leave a long tail of rare contexts, which add next to nothing.
const MAX_ROUNDS: usize = 50;

/// A context that co-training chose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    pub context: Context,
    pub label: Label,
    pub strength: f64,
}

/// What co-training learned.
pub(super) struct Classifier {
    /// In the order they were chosen.
    pub rules: Vec<Rule>,
    /// For each context of the examples, the first rule that matches it.
    verdicts: Vec<Option<usize>>,
    pub rounds: usize,
}

impl Classifier {
    pub fn train(examples: &Examples) -> Self {
        let mut candidates = IndexSet::default();
        let matching = |context: &Context| {
            context
                .generalisations()
                .map(|general| candidates.insert_full(general).0 as u32)
                .collect_vec()
        };
        let matches = examples.contexts.iter().map(matching).collect_vec();
        let mut trainer = Trainer {
            examples,
            candidates,
            matches,
            labels: vec![None; examples.pairs.len()],
            classifier: Self {
                rules: Vec::new(),
                verdicts: vec![None; examples.seeds.len()],
                rounds: 0,
            },
        };
        while trainer.classifier.rounds < MAX_ROUNDS && trainer.choose_contexts() {
            trainer.label_pairs();
            trainer.classifier.rounds += 1;
        }
        trainer.classifier
    }

    /// The number of the positive rule that matches a context of the examples.
    pub fn accepting(&self, context: u32) -> Option<usize> {
        self.verdicts[context as usize].filter(|&rule| self.rules[rule].label == Label::Positive)
    }
}

struct Trainer<'a> {
    examples: &'a Examples,
    /// Every context that could become a rule.
    candidates: IndexSet<Context>,
    /// For each context of the examples, the candidates that match it.
    matches: Vec<Vec<u32>>,
    /// For each pair, what it has been learned to be.
    labels: Vec<Option<Label>>,
    classifier: Classifier,
}

/// What is known of a context.
#[derive(Clone, Copy, Default)]
struct Record {
    labelled: Tally,
    /// Those of them that no rule matches yet.
    fresh: Tally,
    /// The sites of pairs without a label.
    unlabelled: u64,
}

impl Trainer<'_> {
    /// Adds the most frequent strong contexts that enclose something new, if there are any.
    fn choose_contexts(&mut self) -> bool {
        let records = self.records();
        let Classifier { rules, verdicts, .. } = &mut self.classifier;
        let contexts = &self.candidates;
        let old_rules = rules.len();
        let mut rule_of = vec![None; records.len()];
        for label in [Label::Positive, Label::Negative] {
            let strength = |record: &Record| {
                record.labelled[label as usize] as f64 / record.labelled.iter().sum::<u64>() as f64
            };
            let is_strong = |context| {
                let number = contexts.get_index_of(&context);
                number.is_some_and(|number| strength(&records[number]) > MIN_STRENGTH)
            };
            // A strong context makes its special cases redundant.
            let is_broadest = |context: Context| {
                context.generalisations().all(|other| is_strong(other) == (other == context))
            };
            let strong = records.iter().enumerate().filter(|&(number, record)| {
                record.unlabelled > 0
                    && strength(record) > MIN_STRENGTH
                    && is_broadest(contexts[number])
            });
            let rank = |&(number, record): &(usize, &Record)| {
                (Reverse(record.fresh[label as usize]), number)
            };
            for (number, record) in strong.k_smallest_by_key(CONTEXTS_PER_ROUND, rank) {
                rule_of[number] = Some(rules.len());
                rules.push(Rule { context: contexts[number], label, strength: strength(record) });
            }
        }
        for (verdict, matches) in verdicts.iter_mut().zip(&self.matches) {
            *verdict =
                verdict.or_else(|| matches.iter().filter_map(|&at| rule_of[at as usize]).min());
        }
        rules.len() > old_rules
    }

    /// A pair that any positive context encloses is positive, wherever it stands.
    fn label_pairs(&mut self) {
        for site in &self.examples.sites {
            let label = &mut self.labels[site.pair as usize];
            if let Some(rule) = self.classifier.verdicts[site.context as usize]
                && *label != Some(Label::Positive)
            {
                *label = Some(self.classifier.rules[rule].label);
            }
        }
    }

    /// The record of each candidate.
    fn records(&self) -> Vec<Record> {
        let mut tallies = self.examples.seeds.iter().map(|&seeds| (seeds, 0)).collect_vec();
        for site in &self.examples.sites {
            let (labelled, unlabelled) = &mut tallies[site.context as usize];
            match self.labels[site.pair as usize] {
                Some(label) => labelled[label as usize] += 1,
                None => *unlabelled += 1,
            }
        }
        let mut records = vec![Record::default(); self.candidates.len()];
        for (context, (labelled, unlabelled)) in tallies.into_iter().enumerate() {
            let is_fresh = self.classifier.verdicts[context].is_none();
            for &candidate in &self.matches[context] {
                let record = &mut records[candidate as usize];
                record.unlabelled += unlabelled;
                for (label, count) in labelled.into_iter().enumerate() {
                    record.labelled[label] += count;
                    record.fresh[label] += count * u64::from(is_fresh);
                }
            }
        }
        records
    }
}
