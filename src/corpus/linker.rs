//! From the links that a record writes to those that it means: in range, and merged into one set.

use itertools::Itertools;

use super::bad_lines::Tally;
use super::convention::Convention;
use super::links::{GIZA_RECORD_LINES, WrittenLink, count_fields};
use super::records::{LinkSource, Record};
use super::symmetrize::Symmetrizer;
use super::{Link, Symmetrization};

const TOO_MANY_WORDS: &str = "too long";

/// How a corpus' links are read.
pub(super) struct Linker {
    /// None, one, or one for each direction.
    pub sources: Vec<(LinkSource, Convention)>,
    /// Whether the second source is the one to be merged first.
    pub swap_directions: bool,
    pub symmetrization: Symmetrization,
}

/// The room that reading links needs. Reuse it.
#[derive(Default)]
pub(super) struct LinkSpace {
    written: Vec<WrittenLink>,
    directions: [Vec<Link>; 2],
    symmetrizer: Symmetrizer,
}

impl Linker {
    /// A phrase for the summary, if there are links.
    pub fn describe(&self) -> Option<String> {
        let describe = |(source, convention): &(LinkSource, Convention)| match source.is_giza {
            true => format!("GIZA++, {}", convention.order),
            false => convention.to_string(),
        };
        match &self.sources.iter().map(describe).collect_vec()[..] {
            [one] => Some(format!("read as {one}")),
            [one, other] => {
                Some(format!("symmetrised by {} ({one}; {other})", self.symmetrization))
            }
            _ => None,
        }
    }

    /// The links of the record with this `number`, or the reason to skip it, which `tally` notes.
    pub fn links<'a>(
        &self,
        number: u64,
        record: &Record,
        space: &'a mut LinkSpace,
        tally: &mut Tally,
    ) -> Result<Option<&'a [Link]>, &'static str> {
        if self.sources.is_empty() {
            return Ok(None);
        }
        let lengths = record.sentences().map(count_fields);
        if lengths.contains(&0) {
            return Ok(Some(&[]));
        }
        if lengths.iter().any(|&len| len > usize::from(u16::MAX)) {
            return Err(TOO_MANY_WORDS);
        }
        for (at, (source, convention)) in self.sources.iter().enumerate() {
            let links = &mut space.directions[at ^ usize::from(self.swap_directions)];
            let line = if source.is_giza { number * GIZA_RECORD_LINES as u64 } else { number };
            (record.links[at].parse(&mut space.written))
                .and_then(|()| convention.apply(&space.written, lengths, links))
                .inspect_err(|reason| tally.files[source.file].note(line, reason))?;
        }
        Ok(Some(match self.sources.len() {
            1 => &space.directions[0],
            _ => space.symmetrizer.merge(self.symmetrization, &space.directions, lengths),
        }))
    }
}
