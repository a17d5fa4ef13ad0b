//! Reads sentence pairs in batches, doing as little as it can before a batch reaches a worker.

use std::path::Path;

use itertools::Itertools;

use super::content::{LinkFile, Text};
use super::linker::{LinkBuffers, Linker};
use super::lockstep::Lockstep;
use super::records::{Batch, Layout, LinkSource};
use super::report::{ReadCounts, ReadReport};
use crate::corpus::file::{Background, BadLines, Encoding, Location};
use crate::corpus::links::{ConventionEvidence, GIZA_HEADER, GIZA_RECORD_LINES, Link, LinkBase};
use crate::corpus::options::ReadOptions;
use crate::corpus::units::Unit;
use crate::parallel::checkpoint;
use crate::{Error, Result};

/// Batches that are kept while links are examined. If it takes more, the files are read again.
const BATCHES_KEPT: usize = 16;

/// A sentence and its translation, as the file has them. Either may be blank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<'a> {
    pub source: &'a str,
    pub pivot: &'a str,
    /// The source's and the pivot's text with any markup, as in `Cannot open %s`.
    pub written: [&'a str; 2],
    /// A message's context, or else its id or key. It is empty if there is none.
    pub key: &'a str,
    /// Over the sentences' [`fields`](crate::lang::fields): in range, sorted and distinct.
    /// `None` throughout a corpus without links.
    pub links: Option<&'a [Link]>,
}

/// Sentence pairs whose files are open, and whose links are understood.
pub(crate) struct PairReader {
    batches: Batches,
    layout: Layout,
    linker: Linker,
    /// The files with text, then those with links.
    locations: Vec<Location>,
}

type Batches = Box<dyn Iterator<Item = Result<Batch>> + Send>;

impl PairReader {
    /// Two line-aligned files in any languages. The first takes the place of the source.
    pub fn line_aligned(paths: [&Path; 2], encoding: Option<Encoding>) -> Result<Self> {
        let text = Text::Sides(paths.map(|path| Location::File(path.to_owned())));
        Self::open(&text, &[], &ReadOptions { encoding, ..ReadOptions::default() })
    }

    pub(super) fn of_units(location: &Location, units: Background<Vec<Unit>, Error>) -> Self {
        let (batches, locations) = (Box::new(units.map_ok(Batch::Units)), vec![location.clone()]);
        Self { batches, layout: Layout::default(), linker: Linker::default(), locations }
    }

    pub(super) fn open(text: &Text, links: &[LinkFile], options: &ReadOptions) -> Result<Self> {
        if let Text::Units(location, format, selection) = text {
            let units = selection.batches(location, *format, options.encoding);
            return Ok(Self::of_units(location, units));
        }
        let link_locations = links.iter().map(|file| &file.location);
        let locations = text.locations().iter().chain(link_locations).cloned().collect_vec();
        let (layout, mut batches) = open_files(text, links, options.encoding)?;

        let prior = |&LinkSource { file, is_giza, presumed }: &LinkSource| match locations[file] {
            Location::Supplied { .. } => {
                ConventionEvidence::new(presumed, Some(LinkBase::Zero), presumed)
            }
            _ if is_giza => ConventionEvidence::new(None, Some(LinkBase::Zero), presumed),
            _ => ConventionEvidence::new(options.link_order, options.link_base, presumed),
        };
        let mut evidence = layout.links.iter().map(prior).collect_vec();
        if let Some(read) = examine_links(&mut batches, &layout, locations.len(), &mut evidence)? {
            batches = Box::new(read.into_iter().map(Ok).chain(batches));
        } else if let Some(pipe) = locations.iter().find(|it| !it.can_be_read_twice()) {
            let problem = "a pipe cannot be read twice, and the first links do not show how to \
                           read them; set `link_order` and `link_base`";
            return Err(Error::input(&pipe.path(), None, problem));
        } else {
            batches = open_files(text, links, options.encoding)?.1;
        }

        let decide =
            |(&source, evidence): (&LinkSource, &ConventionEvidence)| match evidence.verdict() {
                Ok(convention) => Ok((source, convention)),
                Err(problem) => Err(Error::input(&locations[source.file].path(), None, problem)),
            };
        let linker = Linker {
            sources: layout.links.iter().zip(&evidence).map(decide).try_collect()?,
            swap_directions: !evidence.iter().is_sorted_by_key(ConventionEvidence::direction_rank),
            symmetrization: options.symmetrization,
        };
        Ok(Self { batches, layout, linker, locations })
    }

    /// Reads on all threads, each with its own state from `init`. `visit` gets a line's number and
    /// its pair, or the reason why it has none, and adds to a result for the batch. `sink` gets
    /// those results in order.
    ///
    /// It fails if the files are unequal in length, or if one has too many bad lines.
    pub fn scan<S, U: Default + Send>(
        self,
        init: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, u64, Result<Pair, &'static str>, &mut U) + Sync,
        sink: impl FnMut(U) -> Result<()> + Send,
    ) -> Result<ReadReport> {
        let Self { batches, layout, linker, locations } = self;
        let work = |state: &mut S, batch: Batch, counts: &mut ReadCounts| {
            let (mut buffers, mut result) = (LinkBuffers::default(), U::default());
            for (line, record) in &layout.records(&batch, &mut counts.files) {
                let pair = record.as_ref().map_err(|&reason| reason).and_then(|record| {
                    let [source, pivot] = record.sentences();
                    let written = record.written.as_ref().unwrap_or(&record.sentences);
                    let written = written.each_ref().map(|text| &**text);
                    let links = linker.links(*line, record, &mut buffers, &mut counts.files)?;
                    Ok(Pair { source, pivot, written, key: &record.key, links })
                });
                counts.count(*line, pair.err());
                visit(state, *line, pair, &mut result);
            }
            result
        };
        let report = ReadCounts::over(&locations, batches, init, work, sink)?;
        Ok(ReadReport { reading: linker.describe(), ..report })
    }
}

/// Opens a text that has a record on each line or row, and its files of links.
fn open_files(
    text: &Text,
    links: &[LinkFile],
    encoding: Option<Encoding>,
) -> Result<(Layout, Batches)> {
    let record_lines = |is_giza| if is_giza { GIZA_RECORD_LINES } else { 1 };
    let mut layout =
        Layout { text_is_giza: matches!(text, Text::GizaSides(_)), ..Layout::default() };
    let mut lockstep = Lockstep::default();
    if let Text::Rows(location, columns) = text {
        lockstep.table = columns.rows(location, encoding, &columns.needed())?;
        layout.columns = Some(columns.clone());
        let column = LinkSource { file: 0, is_giza: false, presumed: Some(columns.order()) };
        layout.links.extend(columns.has_links().then_some(column));
    }
    if lockstep.table.is_none() {
        for location in text.locations() {
            lockstep.files.push((location.lines(encoding)?, record_lines(layout.text_is_giza)));
        }
    }
    for (file, LinkFile { location, presumed }) in (text.locations().len()..).zip(links) {
        let mut lines = location.lines(encoding)?;
        let is_giza = lines.peek(0)?.starts_with(GIZA_HEADER.as_bytes());
        lockstep.files.push((lines, record_lines(is_giza)));
        layout.links.push(LinkSource { file, is_giza, presumed: *presumed });
    }
    Ok((layout, Box::new(lockstep.map_ok(|(rows, blocks)| Batch::Lines(rows, blocks)))))
}

/// Reads until `evidence` shows how to read the links. Returns the batches that this took, unless
/// they were too many to keep.
fn examine_links(
    batches: &mut Batches,
    layout: &Layout,
    files: usize,
    evidence: &mut [ConventionEvidence],
) -> Result<Option<Vec<Batch>>> {
    let mut kept = Some(Vec::new());
    let mut is_settled = evidence.is_empty();
    while !is_settled && let Some(batch) = batches.next().transpose()? {
        checkpoint()?;
        let records = layout.records(&batch, &mut vec![BadLines::default(); files]);
        for record in records.into_iter().filter_map(|(_, record)| record.ok()) {
            for (evidence, &links) in evidence.iter_mut().zip(record.links.iter().flatten()) {
                evidence.observe(record.sentences(), links);
            }
        }
        is_settled = evidence.iter().all(ConventionEvidence::is_settled);
        kept = kept.filter(|kept| kept.len() < BATCHES_KEPT);
        if let Some(kept) = &mut kept {
            kept.push(batch);
        }
    }
    Ok(kept)
}
