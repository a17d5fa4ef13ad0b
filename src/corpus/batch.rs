//! A worker's share of reading: splitting lines into sentence pairs and their links.

use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::bad_lines::{NOT_UTF8, Tally};
use super::columns::Columns;
use super::convention::Convention;
use super::links::{LinkText, WrittenLink, count_fields};
use super::symmetrize::Symmetrizer;
use super::units::Unit;
use super::{LineBlock, Link, Symmetrization};
use crate::Result;
use crate::parallel::lock;

const TOO_MANY_WORDS: &str = "too long";

/// A sentence and its translation, as the file has them. Either may be blank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<'a> {
    pub source: &'a str,
    pub pivot: &'a str,
    /// Over the sentences' [`fields`](super::fields): in range, sorted and distinct.
    /// `None` throughout a corpus without links.
    pub links: Option<&'a [Link]>,
}

/// About a thousand consecutive pairs. Where a batch ends depends on the text alone.
pub(crate) struct PairBatch {
    pub(super) raw: Raw,
    pub(super) plan: Arc<Plan>,
}

pub(super) enum Raw {
    /// As many records from each file: those with text, then those with links.
    Blocks(Vec<LineBlock>),
    Units(Vec<Unit>),
}

/// What all batches of a corpus share.
pub(super) struct Plan {
    pub layout: Layout,
    /// One for each source of links.
    pub conventions: Vec<Convention>,
    /// Whether the second source of links is the one to be merged first.
    pub swap_directions: bool,
    pub symmetrization: Symmetrization,
    pub tally: Mutex<Tally>,
}

/// Where in the files a pair's parts are.
pub(super) struct Layout {
    /// Set if the first file has both sentences.
    pub columns: Option<Columns>,
    pub text_is_giza: bool,
    pub links: Vec<LinkSource>,
}

pub(super) struct LinkSource {
    pub file: usize,
    pub is_giza: bool,
}

/// A pair whose links are still text.
pub(super) struct Record<'a> {
    pub sentences: [&'a str; 2],
    pub links: [LinkText<'a>; 2],
}

type Records<'a> = Vec<(u64, Result<Record<'a>, &'static str>)>;

#[derive(Default)]
struct LinkSpace {
    written: Vec<WrittenLink>,
    directions: [Vec<Link>; 2],
    symmetrizer: Symmetrizer,
}

impl PairBatch {
    /// Calls `visit` with each line's number and its pair, or the reason why it has none.
    /// The reader counts those reasons itself.
    pub fn for_each(
        self,
        mut visit: impl FnMut(u64, Result<Pair<'_>, &'static str>) -> Result<()>,
    ) -> Result<()> {
        let mut tally = Tally::new(lock(&self.plan.tally).files.len());
        let mut space = LinkSpace::default();
        for (line, record) in self.plan.layout.records(&self.raw, &mut tally) {
            let pair = record.and_then(|record| {
                let links = self.plan.links(line, &record, &mut space, &mut tally)?;
                Ok(Pair { source: record.sentences[0], pivot: record.sentences[1], links })
            });
            tally.count(line, pair.err());
            visit(line, pair)?;
        }
        lock(&self.plan.tally).merge(&tally);
        Ok(())
    }
}

impl Plan {
    pub fn describe_links(&self) -> Option<String> {
        let describe = |(source, convention): (&LinkSource, &Convention)| match source.is_giza {
            true => format!("GIZA++, {}", convention.order),
            false => convention.to_string(),
        };
        match &self.layout.links.iter().zip(&self.conventions).map(describe).collect_vec()[..] {
            [one] => Some(format!("read as {one}")),
            [one, other] => {
                Some(format!("symmetrised by {} ({one}; {other})", self.symmetrization))
            }
            _ => None,
        }
    }

    fn links<'a>(
        &self,
        line: u64,
        record: &Record,
        space: &'a mut LinkSpace,
        tally: &mut Tally,
    ) -> Result<Option<&'a [Link]>, &'static str> {
        if self.conventions.is_empty() {
            return Ok(None);
        }
        let lengths = record.sentences.map(count_fields);
        if lengths.contains(&0) {
            return Ok(Some(&[]));
        }
        if lengths.iter().any(|&len| len > usize::from(u16::MAX)) {
            return Err(TOO_MANY_WORDS);
        }
        for (at, (source, convention)) in
            self.layout.links.iter().zip(&self.conventions).enumerate()
        {
            let links = &mut space.directions[at ^ usize::from(self.swap_directions)];
            let line = if source.is_giza { line * 3 } else { line };
            (record.links[at].parse(&mut space.written))
                .and_then(|()| convention.apply(&space.written, lengths, links))
                .inspect_err(|reason| tally.files[source.file].note(line, reason))?;
        }
        Ok(Some(match self.conventions.len() {
            1 => &space.directions[0],
            _ => space.symmetrizer.merge(self.symmetrization, &space.directions, lengths),
        }))
    }
}

impl Layout {
    pub fn records<'a>(&self, raw: &'a Raw, tally: &mut Tally) -> Records<'a> {
        match raw {
            Raw::Blocks(blocks) => self.split_blocks(blocks, tally),
            Raw::Units(units) => {
                let record = |unit: &'a Unit| {
                    let sentences = unit.sentences(&mut tally.files[0]);
                    (unit.line, sentences.map(Record::without_links))
                };
                units.iter().map(record).collect()
            }
        }
    }

    fn split_blocks<'a>(&self, blocks: &'a [LineBlock], tally: &mut Tally) -> Records<'a> {
        let files = blocks.iter().zip(&mut tally.files).map(|(block, bad_lines)| {
            block.lines().map(|(number, line)| (number, bad_lines.admit(number, line))).collect()
        });
        let files: Vec<Vec<(u64, Option<&str>)>> = files.collect();
        let record_lines = if self.text_is_giza { 3 } else { 1 };
        let text = |file: usize, at: usize| files[file][at].1.ok_or(NOT_UTF8);

        let mut split = |at: usize, line: u64| {
            let mut record = match &self.columns {
                Some(columns) => {
                    let record = columns.split(text(0, at)?);
                    record.inspect_err(|reason| tally.files[0].note(line, reason))?
                }
                None if self.text_is_giza => {
                    Record::without_links([text(0, at * 3 + 1)?, text(1, at * 3 + 1)?])
                }
                None => Record::without_links([text(0, at)?, text(1, at)?]),
            };
            for (links, source) in record.links.iter_mut().zip(&self.links) {
                match *source {
                    LinkSource { file: 0, .. } => {}
                    LinkSource { file, is_giza: false } => {
                        *links = LinkText::Pairs(text(file, at)?)
                    }
                    LinkSource { file, is_giza: true } => {
                        let (sentence, annotated) =
                            (text(file, at * 3 + 1)?, text(file, at * 3 + 2)?);
                        *links = LinkText::Giza { sentence, annotated };
                    }
                }
            }
            Ok(record)
        };
        let numbers = files[0].iter().step_by(record_lines).map(|(number, _)| *number);
        let lines = numbers.map(|number| number.div_ceil(record_lines as u64));
        lines.enumerate().map(|(at, line)| (line, split(at, line))).collect()
    }
}

impl<'a> Record<'a> {
    pub fn without_links(sentences: [&'a str; 2]) -> Self {
        Self { sentences, links: [LinkText::Pairs(""); 2] }
    }
}
