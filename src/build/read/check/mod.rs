//! Whether the pairs are translations in the stated languages, as far as reading can tell.
//!
//! Lines that are out of step show only once words are aligned. `docs/checks.md` has the rules.

mod languages;
mod sample;
mod tally;

use self::languages::{Languages, MIN_DETECTED_LEN, Mismatch};
use self::sample::Passage;
pub(super) use self::sample::Sample;
use self::tally::{Place, Sign, Tally};
use super::Doubt;
use crate::Result;
use crate::corpus::Corpus;

/// A corpus with fewer pairs is judged again with the other small ones.
const MIN_PAIRS_ALONE: u64 = 200;

/// The passages in a row that are taken to be like the one before: one for so many of the streak,
/// and so many at most.
const STREAK_PER_GAP: u64 = 16;
const MAX_GAP: u64 = 255;

/// Judges the corpora of one pivot language while they are read.
pub(super) struct Check<'a> {
    source: &'a str,
    languages: Languages,
    current: Tally<'a>,
    small: Tally<'a>,
    streak: Streak,
    /// Text that is too short to judge, and where it began. The next such text is added to it.
    short: Option<(Place<'a>, Passage)>,
    doubts: Vec<Doubt>,
}

/// Passages with the same verdict. The longer it lasts, the fewer of them are examined.
#[derive(Default)]
struct Streak {
    verdict: Option<Mismatch>,
    len: u64,
    to_pass_over: u64,
}

impl<'a> Check<'a> {
    pub fn new(source: &'a str, pivot: &str) -> Self {
        let (current, small, streak, short, doubts) = Default::default();
        let languages = Languages::new([source, pivot]);
        Self { source, languages, current, small, streak, short, doubts }
    }

    /// Adds the next batch of `corpus`.
    pub fn add(&mut self, corpus: &'a Corpus, sample: Sample) {
        let place = |line| Place { corpus, line };
        self.current.pairs += sample.pairs;
        for fault in sample.faults.as_slice() {
            let sign = Sign::Fault(fault.reason.clone());
            self.current.note(sign, fault.count, place(fault.first_line));
        }
        if let Some(&line) = sample.entity_lines.first() {
            self.current.note(Sign::Entity, sample.entity_lines.len() as u64, place(line));
        }
        for passage in sample.passages {
            if passage.len() >= MIN_DETECTED_LEN {
                self.examine(place(passage.line), &passage);
            } else if self.current.passages == 0 {
                let (_, short) =
                    self.short.get_or_insert((place(passage.line), Passage::default()));
                short.append(&passage);
            }
        }
        if let Some((place, passage)) = self.short.take_if(|(_, passage)| passage.is_full()) {
            self.examine(place, &passage);
        }
    }

    /// Judges the corpus that has just been read.
    pub fn end_corpus(&mut self) -> Result<()> {
        let tally = std::mem::take(&mut self.current);
        let doubts = tally.judge(self.source)?;
        if doubts.is_empty() && tally.pairs < MIN_PAIRS_ALONE {
            self.small.merge(tally);
        }
        self.doubts.extend(doubts);
        self.streak = Streak::default();
        Ok(())
    }

    /// Judges the small corpora together, and returns all doubts.
    pub fn finish(mut self) -> Result<Vec<Doubt>> {
        self.current = std::mem::take(&mut self.small);
        if let Some((place, passage)) = self.short.take() {
            self.examine(place, &passage);
        }
        self.doubts.extend(self.current.judge(self.source)?);
        Ok(self.doubts)
    }

    fn examine(&mut self, place: Place<'a>, passage: &Passage) {
        let streak = &mut self.streak;
        if streak.to_pass_over > 0 {
            streak.to_pass_over -= 1;
        } else {
            let verdict = self.languages.examine(passage.texts());
            let len = if verdict == streak.verdict { streak.len } else { 0 };
            *streak = Streak { verdict, len, to_pass_over: (len / STREAK_PER_GAP).min(MAX_GAP) };
        }
        streak.len += 1;
        self.current.passages += 1;
        if let Some(mismatch) = streak.verdict {
            self.current.note(Sign::Mismatch(mismatch), 1, place);
        }
    }
}
