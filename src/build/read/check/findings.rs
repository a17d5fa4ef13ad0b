//! The symptoms of a misread corpus, and how many of each it takes.

use std::borrow::Cow;

use indexmap::IndexMap;
use indicatif::HumanCount;

use super::languages::Mismatch;
use crate::build::read::filter::{UNEVEN, UNTRANSLATED};
use crate::build::read::labels::LABEL;
use crate::build::read::warning::Warning;
use crate::corpus::{Corpus, EMPTY, Kind};
use crate::{Error, Result};

/// The fault of a pair with an entity that could not be decoded. It may still have been used.
pub(in crate::build::read) const HAS_ENTITY: &str = "entity";

/// Fewer pairs with a fault than this are ignored in a corpus of any size.
const MIN_FAULTS: u64 = 5;

/// With this share of its passages swapped, a corpus is refused.
const REFUSED_SHARE: f64 = 0.25;

/// Below this share, a symptom is ignored.
const MIN_SHARE: f64 = 0.02;

/// A side is in another language if this share of its passages is, and at least this many. It takes
/// more on the pivot side, which does less harm, and where catalogues keep some of the source.
const OTHER_LANGUAGE_SHARE: f64 = 0.75;
const MIN_PASSAGES: [u64; 2] = [3, 8];

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Symptom {
    Passage(Mismatch),
    /// The reason why a pair was skipped, or [`HAS_ENTITY`].
    Pair(Cow<'static, str>),
}

#[derive(Clone, Copy)]
pub(super) struct FileLine<'a> {
    pub corpus: &'a Corpus,
    pub line: u64,
}

/// What one corpus shows, or several small ones together.
#[derive(Default)]
pub(super) struct Findings<'a> {
    pub pairs: u64,
    pub passages: u64,
    /// The corpora that have been merged into it.
    merged: u64,
    /// How often each symptom was seen, and where first.
    symptoms: IndexMap<Symptom, (u64, FileLine<'a>)>,
}

impl<'a> Findings<'a> {
    pub fn note(&mut self, symptom: Symptom, count: u64, first: FileLine<'a>) {
        self.symptoms.entry(symptom).or_insert((0, first)).0 += count;
    }

    pub fn merge(&mut self, other: Self) {
        self.pairs += other.pairs;
        self.passages += other.passages;
        self.merged += 1;
        other.symptoms.into_iter().for_each(|(it, (count, first))| self.note(it, count, first));
    }

    /// The warnings that the symptoms raise. Swapped sides are an error.
    pub fn judge(&self, source: &str) -> Result<Vec<Warning>> {
        let mut warnings = Vec::from_iter(self.most_pairs_lost());
        for (symptom, &(count, first)) in &self.symptoms {
            let problem = match symptom {
                Symptom::Passage(mismatch) => {
                    self.wrong_language(*mismatch, count, first, source)?
                }
                Symptom::Pair(fault) if fault == HAS_ENTITY => self.undecoded_entities(count),
                Symptom::Pair(_) => None,
            };
            warnings.extend(problem.map(|problem| self.warning(first, problem)));
        }
        Ok(warnings)
    }

    fn most_pairs_lost(&self) -> Option<Warning> {
        let faults = self.symptoms.iter().filter_map(|(symptom, &(count, first))| match symptom {
            Symptom::Pair(reason) if reason != HAS_ENTITY => Some((count, first, &**reason)),
            _ => None,
        });
        let lost: u64 = faults.clone().map(|(count, ..)| count).sum();
        let (_, first, reason) = faults.max_by_key(|&(count, ..)| count)?;
        let remedy = match reason {
            EMPTY => "check that both sides have their text, on the same lines",
            UNTRANSLATED => "check that one side is no copy of the other",
            UNEVEN | LABEL => "check that the files or columns are translations of each other",
            _ => "split the text into sentences, one a line",
        };
        let [lost_pairs, pairs] = [lost, self.pairs].map(HumanCount);
        let problem = format!(
            "{lost_pairs} of {pairs} pairs were skipped (commonest reason: {reason}); {remedy}"
        );
        (lost >= MIN_FAULTS && 2 * lost > self.pairs).then(|| self.warning(first, problem))
    }

    fn wrong_language(
        &self,
        mismatch: Mismatch,
        count: u64,
        FileLine { corpus, line }: FileLine,
        source: &str,
    ) -> Result<Option<String>> {
        let (pivot, share) = (&corpus.pivot, count as f64 / self.passages as f64);
        let remedy = match corpus.kind() {
            Kind::PhraseTable { .. } => "name the other order with `link_order`",
            Kind::Text | Kind::LinkedText => "exchange them",
        };
        let swap = format!(
            "the sides are swapped: the {source} side looks like {pivot}, and the {pivot} side like \
             {source}; {remedy}, or correct the language codes"
        );
        let (side, language, min_passages) = match mismatch {
            Mismatch::Swapped if share >= REFUSED_SHARE => {
                return Err(Error::input(&corpus.path(), Some(line), swap));
            }
            Mismatch::Swapped => {
                let is_common = count >= MIN_PASSAGES[0] && share >= MIN_SHARE;
                let percent = 100.0 * share;
                return Ok(is_common.then(|| format!("in about {percent:.0}% of the text {swap}")));
            }
            Mismatch::Confirmed(language) => (0, language, 1),
            Mismatch::Language(side, language) => (side, language, MIN_PASSAGES[side]),
        };
        Ok((count >= min_passages && share >= OTHER_LANGUAGE_SHARE).then(|| {
            let (code, name) = ([source, pivot][side], language.eng_name());
            format!("the {code} side looks like {name}; check the language codes")
        }))
    }

    fn undecoded_entities(&self, pairs: u64) -> Option<String> {
        (pairs >= MIN_FAULTS && pairs as f64 >= MIN_SHARE * self.pairs as f64).then(|| {
            format!(
                "{} pairs have HTML entities that were cut into tokens or escaped twice, so they \
                 are skipped or misread; decode the text before it is tokenised",
                HumanCount(pairs)
            )
        })
    }

    fn warning(&self, FileLine { corpus, line }: FileLine, problem: String) -> Warning {
        let problem = match self.merged {
            0 | 1 => problem,
            corpora => format!("of {} small corpora together, {problem}", HumanCount(corpora)),
        };
        Warning { path: corpus.path(), line: Some(line), problem }
    }
}
