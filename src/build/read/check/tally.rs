//! The signs of a misread corpus, and how many of each it takes.

use std::borrow::Cow;

use indicatif::HumanCount;

use super::languages::Mismatch;
use crate::build::read::Doubt;
use crate::build::read::filter::{UNEVEN, UNTRANSLATED};
use crate::build::read::stand_ins::STAND_IN;
use crate::corpus::{Corpus, EMPTY, Kind};
use crate::{Error, Result};

/// Fewer pairs with a fault are strays in a corpus of any size.
const MIN_FAULTS: u64 = 5;

/// With this share of its passages swapped, a corpus is refused.
const REFUSED_SHARE: f64 = 0.25;

/// Below this share, a sign is a stray.
const STRAY_SHARE: f64 = 0.02;

/// A side is in another language if this share of its passages is, and so many of them. It takes
/// more on the pivot side, which does less harm, and where catalogues keep some of the source.
const OTHER_LANGUAGE_SHARE: f64 = 0.75;
const MIN_PASSAGES: [u64; 2] = [3, 8];

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Sign {
    /// Of a passage.
    Mismatch(Mismatch),
    /// Of a pair: why it was skipped.
    Fault(Cow<'static, str>),
    /// Of a pair.
    Entity,
}

#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub corpus: &'a Corpus,
    pub line: u64,
}

struct Seen<'a> {
    sign: Sign,
    count: u64,
    first: Place<'a>,
}

/// What one corpus shows, or several small ones together.
#[derive(Default)]
pub(super) struct Tally<'a> {
    pub pairs: u64,
    pub passages: u64,
    /// The corpora that have been merged into it.
    merged: u64,
    seen: Vec<Seen<'a>>,
}

impl<'a> Tally<'a> {
    pub fn note(&mut self, sign: Sign, count: u64, first: Place<'a>) {
        match self.seen.iter_mut().find(|seen| seen.sign == sign) {
            Some(seen) => seen.count += count,
            None => self.seen.push(Seen { sign, count, first }),
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.pairs += other.pairs;
        self.passages += other.passages;
        self.merged += 1;
        other.seen.into_iter().for_each(|seen| self.note(seen.sign, seen.count, seen.first));
    }

    /// The doubts that the signs raise. Swapped sides are an error.
    pub fn judge(&self, source: &str) -> Result<Vec<Doubt>> {
        let mut doubts = Vec::from_iter(self.most_pairs_lost());
        for seen in &self.seen {
            let problem = match seen.sign {
                Sign::Mismatch(mismatch) => self.wrong_language(mismatch, seen, source)?,
                Sign::Entity => self.undecoded_entities(seen.count),
                Sign::Fault(_) => None,
            };
            doubts.extend(problem.map(|problem| self.doubt(seen.first, problem)));
        }
        Ok(doubts)
    }

    fn most_pairs_lost(&self) -> Option<Doubt> {
        let faults = self.seen.iter().filter_map(|seen| match &seen.sign {
            Sign::Fault(reason) => Some((seen, &**reason)),
            _ => None,
        });
        let lost: u64 = faults.clone().map(|(seen, _)| seen.count).sum();
        let (commonest, reason) = faults.max_by_key(|(seen, _)| seen.count)?;
        let remedy = match reason {
            EMPTY => "check that both sides have their text, on the same lines",
            UNTRANSLATED => "check that one side is no copy of the other",
            UNEVEN | STAND_IN => "check that the files or columns are translations of each other",
            _ => "split the text into sentences, one a line",
        };
        let [lost_pairs, pairs] = [lost, self.pairs].map(HumanCount);
        let problem =
            format!("{lost_pairs} of {pairs} pairs were skipped, most of them {reason}; {remedy}");
        (lost >= MIN_FAULTS && 2 * lost > self.pairs).then(|| self.doubt(commonest.first, problem))
    }

    fn wrong_language(
        &self,
        mismatch: Mismatch,
        seen: &Seen,
        source: &str,
    ) -> Result<Option<String>> {
        let (Place { corpus, line }, pivot) = (seen.first, &seen.first.corpus.pivot);
        let share = seen.count as f64 / self.passages as f64;
        let remedy = match corpus.kind() {
            Kind::PhraseTable { .. } => "name the other order with --link-order",
            Kind::Text | Kind::LinkedText => "exchange them",
        };
        let swap = format!(
            "the sides are swapped: the {source} side looks like {pivot}, and the {pivot} side like \
             {source}; {remedy}, or correct the language codes"
        );
        let (side, found, min_passages) = match mismatch {
            Mismatch::Swapped if share >= REFUSED_SHARE => {
                return Err(Error::input(&corpus.path(), Some(line), swap));
            }
            Mismatch::Swapped => {
                let is_no_stray = seen.count >= MIN_PASSAGES[0] && share >= STRAY_SHARE;
                let percent = 100.0 * share;
                return Ok(
                    is_no_stray.then(|| format!("in about {percent:.0}% of the text {swap}"))
                );
            }
            Mismatch::Confirmed(found) => (0, found, 1),
            Mismatch::Language { side, found } => (side, found, MIN_PASSAGES[side]),
        };
        Ok((seen.count >= min_passages && share >= OTHER_LANGUAGE_SHARE).then(|| {
            let (code, name) = ([source, pivot][side], found.eng_name());
            format!("the {code} side looks like {name}; check the language codes")
        }))
    }

    fn undecoded_entities(&self, pairs: u64) -> Option<String> {
        (pairs >= MIN_FAULTS && pairs as f64 >= STRAY_SHARE * self.pairs as f64).then(|| {
            format!(
                "{} pairs have HTML entities that were cut into tokens or escaped twice, so they \
                 are skipped or misread; decode the text before it is tokenised",
                HumanCount(pairs)
            )
        })
    }

    fn doubt(&self, Place { corpus, line }: Place, problem: String) -> Doubt {
        let problem = match self.merged {
            0 | 1 => problem,
            corpora => format!("of {} small corpora together, {problem}", HumanCount(corpora)),
        };
        Doubt { path: corpus.path(), line: Some(line), problem }
    }
}
