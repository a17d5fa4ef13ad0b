//! Reads sentence pairs in batches, doing as little as it can before a batch reaches a worker.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::background::Background;
use super::bad_lines::Tally;
use super::batch::{Layout, LinkSource, PairBatch, Plan, Raw};
use super::convention::Evidence;
use super::tracks::{Track, next_blocks};
use super::units::{self, Unit};
use super::{LinkBase, LinkFile, LinkOrder, Location, ReadOptions, ReadReport, Text};
use crate::parallel::lock;
use crate::{Error, Result};

/// Batches that are kept while links are examined. If it takes more, the files are read again.
const BATCHES_KEPT: usize = 16;

/// Yields the batches of a corpus. Draw them through `&mut`, then call [`Self::finish`].
pub(crate) struct PairReader {
    examined: VecDeque<Raw>,
    feed: Feed,
    plan: Arc<Plan>,
    locations: Vec<Location>,
    failure: Option<Error>,
}

enum Feed {
    Tracks(Vec<Track>),
    Units(Background<Vec<Unit>, Error>),
}

impl PairReader {
    pub(super) fn open(text: &Text, links: &[LinkFile], options: &ReadOptions) -> Result<Self> {
        let link_locations = links.iter().map(|file| &file.location);
        let locations = text.locations().iter().chain(link_locations).cloned().collect_vec();
        let mut feed = Feed::open(text, links, options)?;
        let layout = feed.layout(text);

        let mut evidence = expectations(text, links, &layout, &locations, options);
        let mut examined = VecDeque::new();
        let mut batches = 0;
        while !evidence.is_empty()
            && (batches == 0 || !evidence.iter().all(Evidence::is_settled))
            && let Some(raw) = feed.next()?
        {
            let records = layout.records(&raw, &mut Tally::new(locations.len()));
            for record in records.into_iter().filter_map(|(_, record)| record.ok()) {
                for (evidence, &links) in evidence.iter_mut().zip(&record.links) {
                    evidence.observe(record.sentences, links);
                }
            }
            batches += 1;
            examined.extend((batches <= BATCHES_KEPT).then_some(raw));
        }
        if batches > BATCHES_KEPT {
            if let Some(pipe) = locations.iter().find(|it| !it.can_be_read_twice()) {
                let problem = "a pipe cannot be read twice, and the first links do not show how \
                               to read them; pass --link-order and --link-base";
                return Err(Error::input(&pipe.path(), None, problem));
            }
            examined.clear();
            feed = Feed::open(text, links, options)?;
        }

        let mut conventions = Vec::new();
        for (evidence, source) in evidence.iter().zip(&layout.links) {
            let undecided = |problem| Error::input(&locations[source.file].path(), None, problem);
            conventions.push(evidence.verdict().map_err(undecided)?);
        }
        let swap_directions = !evidence.iter().is_sorted_by_key(Evidence::direction_rank);
        let plan = Plan {
            layout,
            conventions,
            swap_directions,
            symmetrization: options.symmetrization,
            tally: Mutex::new(Tally::new(locations.len())),
        };
        Ok(Self { examined, feed, plan: Arc::new(plan), locations, failure: None })
    }

    /// Call it once every batch has been visited. It fails if reading did, if the files are
    /// unequal in length, or if one has too many bad lines.
    pub fn finish(self) -> Result<ReadReport> {
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        lock(&self.plan.tally).report(&self.locations, self.plan.describe_links())
    }
}

impl Iterator for PairReader {
    type Item = PairBatch;

    fn next(&mut self) -> Option<PairBatch> {
        let raw = match self.examined.pop_front() {
            Some(raw) => raw,
            None if self.failure.is_some() => return None,
            None => self.feed.next().map_err(|error| self.failure = Some(error)).ok()??,
        };
        Some(PairBatch { raw, plan: Arc::clone(&self.plan) })
    }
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
        let mut tracks: Vec<Track> = match text {
            Text::Units(location, markup, languages) => {
                let batches = units::batches(location, *markup, languages, options.encoding);
                return Ok(Self::Units(batches));
            }
            Text::Rows(location, columns) => {
                vec![Track::lines(open(location)?, columns.header_lines)?]
            }
            Text::Sides(sides) => {
                sides.iter().map(|it| Track::lines(open(it)?, 0)).try_collect()?
            }
            Text::GizaSides(sides) => {
                sides.iter().map(|it| open(it).map(Track::giza)).try_collect()?
            }
        };
        for file in links {
            tracks.push(Track::links(open(&file.location)?)?);
        }
        Ok(Self::Tracks(tracks))
    }

    fn layout(&self, text: &Text) -> Layout {
        let tracks = match self {
            Self::Tracks(tracks) => tracks.as_slice(),
            Self::Units(_) => &[],
        };
        let first_link_file = if text.has_links() { 0 } else { text.locations().len() };
        let sources = tracks.iter().enumerate().skip(first_link_file);
        Layout {
            columns: if let Text::Rows(_, columns) = text { Some(*columns) } else { None },
            text_is_giza: matches!(text, Text::GizaSides(_)),
            links: sources.map(|(file, it)| LinkSource { file, is_giza: it.is_giza() }).collect(),
        }
    }

    fn next(&mut self) -> Result<Option<Raw>> {
        Ok(match self {
            Self::Tracks(tracks) => next_blocks(tracks)?.map(Raw::Blocks),
            Self::Units(batches) => batches.next().transpose()?.map(Raw::Units),
        })
    }
}
