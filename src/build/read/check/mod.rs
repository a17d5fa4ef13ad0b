//! Whether the pairs are translations in the stated languages, as far as reading can tell.
//!
//! Lines that are out of step show only once words are aligned. `docs/checks.md` has the rules.

mod findings;
mod languages;
mod sample;

pub(super) use self::findings::HAS_ENTITY;
use self::findings::{FileLine, Findings, Symptom};
use self::languages::{Languages, MIN_DETECTED_LEN, Mismatch};
use self::sample::Passage;
pub(super) use self::sample::Sample;
use super::warning::Warning;
use crate::Result;
use crate::corpus::{Corpus, Skipped};

/// A corpus with fewer pairs is judged again with the other small ones.
const MIN_PAIRS_ALONE: u64 = 200;

/// After each passage of a streak, some are skipped and assumed to be alike: one for every 16 that
/// the streak has had or for every 256 of the corpus so far, and 255 at most.
const STREAK_PER_GAP: u64 = 16;
const PASSAGES_PER_GAP: u64 = 256;
const MAX_GAP: u64 = 255;

/// Judges the corpora of one pivot language while they are read.
pub(super) struct Check<'a> {
    source: &'a str,
    languages: Languages,
    current: Findings<'a>,
    small: Findings<'a>,
    streak: Streak,
    /// Text that is too short to judge, and where it began. The next such text is added to it.
    short: Option<(FileLine<'a>, Passage)>,
    warnings: Vec<Warning>,
}

/// A run of passages with the same verdict. The longer it lasts, the fewer of them are examined.
#[derive(Default)]
struct Streak {
    verdict: Option<Mismatch>,
    len: u64,
    to_skip: u64,
}

impl<'a> Check<'a> {
    pub fn new(source: &'a str, pivot: &str) -> Self {
        let (current, small, streak, short, warnings) = Default::default();
        let languages = Languages::new([source, pivot]);
        Self { source, languages, current, small, streak, short, warnings }
    }

    /// Adds the next batch of `corpus`.
    pub fn add(&mut self, corpus: &'a Corpus, sample: Sample) {
        let at = |line| FileLine { corpus, line };
        self.current.pairs += sample.pairs;
        for Skipped { reason, count, first_line } in sample.faults.as_slice() {
            self.current.note(Symptom::Pair(reason.clone()), *count, at(*first_line));
        }
        for passage in sample.passages {
            if passage.len() >= MIN_DETECTED_LEN {
                self.examine(at(passage.line), &passage);
            } else if self.current.passages == 0 {
                let (_, short) = self.short.get_or_insert((at(passage.line), Passage::default()));
                short.append(&passage);
            }
        }
        if let Some((at, passage)) = self.short.take_if(|(_, passage)| passage.is_full()) {
            self.examine(at, &passage);
        }
    }

    /// Judges the corpus that has just been read.
    pub fn end_corpus(&mut self) -> Result<()> {
        let findings = std::mem::take(&mut self.current);
        let warnings = findings.judge(self.source)?;
        if warnings.is_empty() && findings.pairs < MIN_PAIRS_ALONE {
            self.small.merge(findings);
        }
        self.warnings.extend(warnings);
        self.streak = Streak::default();
        Ok(())
    }

    /// Judges the small corpora together, and returns all warnings.
    pub fn finish(mut self) -> Result<Vec<Warning>> {
        self.current = std::mem::take(&mut self.small);
        if let Some((at, passage)) = self.short.take() {
            self.examine(at, &passage);
        }
        self.warnings.extend(self.current.judge(self.source)?);
        Ok(self.warnings)
    }

    fn examine(&mut self, at: FileLine<'a>, passage: &Passage) {
        let streak = &mut self.streak;
        if streak.to_skip > 0 {
            streak.to_skip -= 1;
        } else {
            let verdict = self.languages.examine(passage.texts());
            let len = if verdict == streak.verdict { streak.len } else { 0 };
            let gap = (len / STREAK_PER_GAP).max(self.current.passages / PASSAGES_PER_GAP);
            *streak = Streak { verdict, len, to_skip: gap.min(MAX_GAP) };
        }
        streak.len += 1;
        self.current.passages += 1;
        if let Some(mismatch) = streak.verdict {
            self.current.note(Symptom::Passage(mismatch), 1, at);
        }
    }
}
