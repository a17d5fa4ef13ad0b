//! Parses the links of a record, checks them, and merges two directions into one set.

use itertools::Itertools;

use super::records::{LinkSource, Record};
use crate::corpus::file::BadLines;
use crate::corpus::links::{
    Convention, GIZA_RECORD_LINES, Link, Symmetrization, Symmetrizer, WrittenLink, count_fields,
};

const TOO_MANY_WORDS: &str = "too long";

/// How a corpus' links are read.
#[derive(Default)]
pub(super) struct Linker {
    /// None, one, or one for each direction.
    pub sources: Vec<(LinkSource, Convention)>,
    /// Whether the second source is the one to be merged first.
    pub swap_directions: bool,
    pub symmetrization: Symmetrization,
}

/// Buffers that are reused from one sentence pair to the next.
#[derive(Default)]
pub(super) struct LinkBuffers {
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

    /// The links of the record with this `number`, or the reason to skip it.
    pub fn links<'a>(
        &self,
        number: u64,
        record: &Record,
        buffers: &'a mut LinkBuffers,
        bad_lines: &mut [BadLines],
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
            let links = &mut buffers.directions[at ^ usize::from(self.swap_directions)];
            let line = if source.is_giza { number * GIZA_RECORD_LINES as u64 } else { number };
            (record.links[at].map_or(Ok(()), |text| text.parse(&mut buffers.written)))
                .and_then(|()| convention.apply(&buffers.written, lengths, links))
                .inspect_err(|reason| bad_lines[source.file].note(line, reason))?;
        }
        Ok(Some(match self.sources.len() {
            1 => &buffers.directions[0],
            _ => buffers.symmetrizer.merge(self.symmetrization, &buffers.directions, lengths),
        }))
    }
}
