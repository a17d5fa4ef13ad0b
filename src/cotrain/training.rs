//! Co-training: known pairs choose contexts, and those contexts enclose new pairs.

use std::cmp::Reverse;

use itertools::Itertools;

use super::contexts::Context;
use super::examples::{Examples, Label, LabelCounts};
use crate::Result;
use crate::lang::IndexSet;
use crate::parallel::checkpoint;
use crate::store::Rows;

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
    first_rules: Vec<Option<usize>>,
    pub rounds: usize,
}

impl Classifier {
    pub fn train(examples: &Examples) -> Result<Self> {
        let (mut candidates, mut matches) = (IndexSet::default(), Rows::default());
        for context in &examples.contexts {
            matches.push(context.generalisations().map(|it| candidates.insert_full(it).0 as u32));
        }
        let (labels, first_rules) = (vec![None; examples.pairs.len()], vec![None; matches.len()]);
        let classifier = Self { rules: Vec::new(), first_rules, rounds: 0 };
        let mut trainer = Trainer { examples, candidates, matches, labels, classifier };
        while trainer.classifier.rounds < MAX_ROUNDS && trainer.choose_contexts() {
            checkpoint()?;
            trainer.label_pairs();
            trainer.classifier.rounds += 1;
        }
        Ok(trainer.classifier)
    }

    /// The number of the positive rule that matches a context of the examples.
    pub fn accepting(&self, context: u32) -> Option<usize> {
        self.first_rules[context as usize].filter(|&rule| self.rules[rule].label == Label::Positive)
    }
}

struct Trainer<'a> {
    examples: &'a Examples,
    /// Every context that could become a rule.
    candidates: IndexSet<Context>,
    /// For each context of the examples, the candidates that match it.
    matches: Rows<u32>,
    /// The label that each pair has been given so far.
    labels: Vec<Option<Label>>,
    classifier: Classifier,
}

/// The examples that a context matches.
#[derive(Clone, Copy, Default)]
struct Matched {
    labelled: LabelCounts,
    /// The labelled ones that no rule matches yet.
    uncovered: LabelCounts,
    /// The instances of pairs without a label.
    unlabelled: u64,
}

impl Trainer<'_> {
    /// Adds the most frequent strong contexts that enclose something new, if there are any.
    fn choose_contexts(&mut self) -> bool {
        let matched = self.matched();
        let Classifier { rules, first_rules, .. } = &mut self.classifier;
        let contexts = &self.candidates;
        let old_rules = rules.len();
        let mut rule_of = vec![None; matched.len()];
        for label in [Label::Positive, Label::Negative] {
            let strength = |found: &Matched| {
                found.labelled[label as usize] as f64 / found.labelled.iter().sum::<u64>() as f64
            };
            let is_strong = |context| {
                let number = contexts.get_index_of(&context);
                number.is_some_and(|number| strength(&matched[number]) > MIN_STRENGTH)
            };
            // A strong context makes its special cases redundant.
            let is_broadest = |context: Context| {
                context.generalisations().all(|other| is_strong(other) == (other == context))
            };
            let strong = matched.iter().enumerate().filter(|&(number, found)| {
                found.unlabelled > 0
                    && strength(found) > MIN_STRENGTH
                    && is_broadest(contexts[number])
            });
            let rank = |&(number, found): &(usize, &Matched)| {
                (Reverse(found.uncovered[label as usize]), number)
            };
            for (number, found) in strong.k_smallest_by_key(CONTEXTS_PER_ROUND, rank) {
                rule_of[number] = Some(rules.len());
                rules.push(Rule { context: contexts[number], label, strength: strength(found) });
            }
        }
        for (rule, matches) in first_rules.iter_mut().zip(self.matches.iter()) {
            *rule = rule.or_else(|| matches.iter().filter_map(|&at| rule_of[at as usize]).min());
        }
        rules.len() > old_rules
    }

    /// A pair that any positive context encloses is positive, wherever it stands.
    fn label_pairs(&mut self) {
        for instance in &self.examples.instances {
            let label = &mut self.labels[instance.pair as usize];
            if let Some(rule) = self.classifier.first_rules[instance.context as usize]
                && *label != Some(Label::Positive)
            {
                *label = Some(self.classifier.rules[rule].label);
            }
        }
    }

    /// What each candidate matches.
    fn matched(&self) -> Vec<Matched> {
        let mut counts = self.examples.seeds.iter().map(|&seeds| (seeds, 0)).collect_vec();
        for instance in &self.examples.instances {
            let (labelled, unlabelled) = &mut counts[instance.context as usize];
            match self.labels[instance.pair as usize] {
                Some(label) => labelled[label as usize] += 1,
                None => *unlabelled += 1,
            }
        }
        let mut matched = vec![Matched::default(); self.candidates.len()];
        for (context, (labelled, unlabelled)) in counts.into_iter().enumerate() {
            let is_uncovered = self.classifier.first_rules[context].is_none();
            for &candidate in &self.matches[context] {
                let found = &mut matched[candidate as usize];
                found.unlabelled += unlabelled;
                for (label, count) in labelled.into_iter().enumerate() {
                    found.labelled[label] += count;
                    found.uncovered[label] += count * u64::from(is_uncovered);
                }
            }
        }
        matched
    }
}
