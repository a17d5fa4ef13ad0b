//! Reads sentence pairs in batches, doing as little as it can before a batch reaches a worker.

use std::path::Path;

use itertools::Itertools;

use super::background::Background;
use super::bad_lines::Tally;
use super::columns::TableReader;
use super::convention::Evidence;
use super::linker::{LinkSpace, Linker};
use super::records::{Batch, Layout, LinkSource};
use super::spread::Share;
use super::tracks::{Track, next_blocks, next_rows};
use super::units::{self, Unit};
use super::{
    Encoding, Link, LinkBase, LinkFile, LinkOrder, Location, ReadOptions, ReadReport, Text,
};
use crate::{Error, Result};

/// Batches that are kept while links are examined. If it takes more, the files are read again.
const BATCHES_KEPT: usize = 16;

/// A sentence and its translation, as the file has them. Either may be blank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<'a> {
    pub source: &'a str,
    pub pivot: &'a str,
    /// Over the sentences' [`fields`](crate::lang::fields): in range, sorted and distinct.
    /// `None` throughout a corpus without links.
    pub links: Option<&'a [Link]>,
}

/// Sentence pairs whose files are open, and whose links are understood.
pub(crate) struct PairReader {
    /// The batches that have been drawn from `feed` already.
    examined: Vec<Batch>,
    feed: Feed,
    layout: Layout,
    linker: Linker,
    /// Those with text, then those with links.
    locations: Vec<Location>,
}

enum Feed {
    Tracks(Vec<Track>),
    /// A table, and the files of its links.
    Rows(Box<TableReader>, Vec<Track>),
    Units(Background<Vec<Unit>, Error>),
}

impl PairReader {
    /// Two line-aligned files in any languages. The first takes the place of the source.
    pub fn line_aligned(paths: [&Path; 2], encoding: Option<Encoding>) -> Result<Self> {
        let text = Text::Sides(paths.map(|path| Location::File(path.to_owned())));
        Self::open(&text, &[], &ReadOptions { encoding, ..ReadOptions::default() })
    }

    pub(super) fn shared(share: &Share, options: &ReadOptions) -> Self {
        Self {
            examined: Vec::new(),
            feed: Feed::Units(share.batches(options.encoding)),
            layout: Layout { columns: None, text_is_giza: false, links: Vec::new() },
            linker: Linker {
                sources: Vec::new(),
                swap_directions: false,
                symmetrization: options.symmetrization,
            },
            locations: vec![share.location().clone()],
        }
    }

    pub(super) fn open(text: &Text, links: &[LinkFile], options: &ReadOptions) -> Result<Self> {
        let link_locations = links.iter().map(|file| &file.location);
        let locations = text.locations().iter().chain(link_locations).cloned().collect_vec();
        let mut feed = Feed::open(text, links, options)?;
        let layout = feed.layout(text);

        let mut evidence = expectations(text, links, &layout, &locations, options);
        let examined = examine_links(&mut feed, &layout, locations.len(), &mut evidence)?;
        if examined.is_none() {
            if let Some(pipe) = locations.iter().find(|it| !it.can_be_read_twice()) {
                let problem = "a pipe cannot be read twice, and the first links do not show how \
                               to read them; pass --link-order and --link-base";
                return Err(Error::input(&pipe.path(), None, problem));
            }
            feed = Feed::open(text, links, options)?;
        }

        let decide = |(&source, evidence): (&LinkSource, &Evidence)| match evidence.verdict() {
            Ok(convention) => Ok((source, convention)),
            Err(problem) => Err(Error::input(&locations[source.file].path(), None, problem)),
        };
        let linker = Linker {
            sources: layout.links.iter().zip(&evidence).map(decide).try_collect()?,
            swap_directions: !evidence.iter().is_sorted_by_key(Evidence::direction_rank),
            symmetrization: options.symmetrization,
        };
        Ok(Self { examined: examined.unwrap_or_default(), feed, layout, linker, locations })
    }

    /// Has `visit` add each line's number and its pair, or the reason why it has none, to a result
    /// for its batch, on all threads. Each thread has its own state from `init`, and `sink` gets
    /// the results in order. The report counts those reasons.
    ///
    /// It fails if the files are unequal in length, or if one has too many bad lines.
    pub fn scan<S, U: Default + Send>(
        self,
        init: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, u64, Result<Pair, &'static str>, &mut U) + Sync,
        sink: impl FnMut(U) -> Result<()> + Send,
    ) -> Result<ReadReport> {
        let Self { examined, mut feed, layout, linker, locations } = self;
        let rest = std::iter::from_fn(|| feed.next().transpose());
        let work = |state: &mut S, batch: Batch, tally: &mut Tally| {
            let (mut space, mut result) = (LinkSpace::default(), U::default());
            for (line, record) in &layout.records(&batch, tally) {
                let pair = record.as_ref().map_err(|&reason| reason).and_then(|record| {
                    let [source, pivot] = record.sentences();
                    let links = linker.links(*line, record, &mut space, tally)?;
                    Ok(Pair { source, pivot, links })
                });
                tally.count(*line, pair.err());
                visit(state, *line, pair, &mut result);
            }
            result
        };
        let batches = examined.into_iter().map(Ok).chain(rest);
        let report = Tally::over(&locations, batches, init, work, sink)?;
        Ok(ReadReport { reading: linker.describe(), ..report })
    }
}

/// Reads until `evidence` shows how to read the links. Returns the batches that this took, unless
/// they were too many to keep.
fn examine_links(
    feed: &mut Feed,
    layout: &Layout,
    files: usize,
    evidence: &mut [Evidence],
) -> Result<Option<Vec<Batch>>> {
    let mut kept = Some(Vec::new());
    let mut is_settled = evidence.is_empty();
    while !is_settled && let Some(batch) = feed.next()? {
        let records = layout.records(&batch, &mut Tally::new(files));
        for record in records.into_iter().filter_map(|(_, record)| record.ok()) {
            for (evidence, &links) in evidence.iter_mut().zip(&record.links) {
                evidence.observe(record.sentences(), links);
            }
        }
        is_settled = evidence.iter().all(Evidence::is_settled);
        kept = kept.filter(|kept| kept.len() < BATCHES_KEPT);
        if let Some(kept) = &mut kept {
            kept.push(batch);
        }
    }
    Ok(kept)
}

/// What is known of each source of links before any is read.
fn expectations(
    text: &Text,
    links: &[LinkFile],
    layout: &Layout,
    locations: &[Location],
    options: &ReadOptions,
) -> Vec<Evidence> {
    let in_rows = match text {
        Text::Rows(_, columns) if columns.has_links() => Some(Some(columns.order())),
        _ => None,
    };
    let presumed = in_rows.into_iter().chain(links.iter().map(|file| file.presumed));
    let expect = |(source, presumed): (&LinkSource, Option<LinkOrder>)| {
        let (order, base) = match locations[source.file] {
            Location::Memory { .. } => (presumed, Some(LinkBase::Zero)),
            _ if source.is_giza => (None, Some(LinkBase::Zero)),
            _ => (options.link_order, options.link_base),
        };
        Evidence::new(order, base, presumed)
    };
    layout.links.iter().zip(presumed).map(expect).collect()
}

impl Feed {
    fn open(text: &Text, links: &[LinkFile], options: &ReadOptions) -> Result<Self> {
        let open = |location: &Location| location.lines(options.encoding);
        let mut table = None;
        let mut tracks: Vec<Track> = match text {
            Text::Units(location, markup, languages) => {
                let batches = units::batches(location, *markup, languages, options.encoding);
                return Ok(Self::Units(batches));
            }
            Text::Rows(location, columns) => {
                table = columns.rows(location, options.encoding, &columns.needed())?;
                if table.is_some() { Vec::new() } else { vec![Track::lines(open(location)?)] }
            }
            Text::Sides(sides) => {
                sides.iter().map(|it| open(it).map(Track::lines)).try_collect()?
            }
            Text::GizaSides(sides) => {
                sides.iter().map(|it| open(it).map(Track::giza)).try_collect()?
            }
        };
        for file in links {
            tracks.push(Track::links(open(&file.location)?)?);
        }
        Ok(match table {
            Some(table) => Self::Rows(Box::new(table), tracks),
            None => Self::Tracks(tracks),
        })
    }

    fn layout(&self, text: &Text) -> Layout {
        let (first_track, tracks) = match self {
            Self::Tracks(tracks) => (0, tracks.as_slice()),
            Self::Rows(_, tracks) => (1, tracks.as_slice()),
            Self::Units(_) => (0, [].as_slice()),
        };
        let first_link_file = if text.has_links() { 0 } else { text.locations().len() };
        let sources = (first_track..).zip(tracks).filter(|&(file, _)| file >= first_link_file);
        Layout {
            columns: if let Text::Rows(_, columns) = text { Some(columns.clone()) } else { None },
            text_is_giza: matches!(text, Text::GizaSides(_)),
            links: sources.map(|(file, it)| LinkSource { file, is_giza: it.is_giza() }).collect(),
        }
    }

    fn next(&mut self) -> Result<Option<Batch>> {
        Ok(match self {
            Self::Tracks(tracks) => next_blocks(tracks)?.map(Batch::Blocks),
            Self::Rows(table, tracks) => {
                next_rows(table, tracks)?.map(|(rows, blocks)| Batch::Rows(rows, blocks))
            }
            Self::Units(batches) => batches.next().transpose()?.map(Batch::Units),
        })
    }
}
