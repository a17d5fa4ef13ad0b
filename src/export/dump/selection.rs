//! Which phrases a dump visits: all of them, or those on the user's list.

use super::{DumpOptions, DumpReport};
use crate::Result;
use crate::corpus::{BadLines, LineBlock, LineReader};
use crate::index::Index;
use crate::index::graph::PhraseId;
use crate::parallel::map_in_order;
use crate::query::Lookup;

/// Phrases in order of key, each once.
pub(super) enum Selection {
    All(usize),
    Listed(Listed),
}

/// What the lines of a list came to.
#[derive(Default)]
pub(super) struct Listed {
    phrases: Vec<PhraseId>,
    unknown_lines: u64,
    bad_lines: BadLines,
}

impl Selection {
    pub fn new(index: &Index, options: &DumpOptions) -> Result<Self> {
        let Some(path) = &options.phrases else { return Ok(Self::All(index.graph.phrases.len())) };
        let mut lines = LineReader::open(path, options.encoding)?;
        let mut all = Listed::default();
        map_in_order(
            lines.blocks(),
            || Lookup::new(index),
            |lookup, block| index.while_unchanged(|| Listed::find(index, lookup, &block?)),
            |part| {
                all.phrases.extend(part.phrases);
                all.unknown_lines += part.unknown_lines;
                all.bad_lines.merge(&part.bad_lines);
                Ok(())
            },
        )?;
        all.bad_lines.check(lines.path())?;
        all.phrases.sort_unstable();
        all.phrases.dedup();
        Ok(Self::Listed(all))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::All(count) => *count,
            Self::Listed(listed) => listed.phrases.len(),
        }
    }

    #[inline]
    pub fn phrase(&self, place: usize) -> PhraseId {
        match self {
            Self::All(_) => place as PhraseId,
            Self::Listed(listed) => listed.phrases[place],
        }
    }

    pub fn contains(&self, phrase: PhraseId) -> bool {
        match self {
            Self::All(_) => true,
            Self::Listed(listed) => listed.phrases.binary_search(&phrase).is_ok(),
        }
    }

    /// The report of a dump that has written nothing yet.
    pub fn report(&self) -> DumpReport {
        let Self::Listed(listed) = self else { return DumpReport::default() };
        DumpReport {
            unknown_lines: listed.unknown_lines,
            skipped_lines: listed.bad_lines.skips().as_slice().to_vec(),
            ..DumpReport::default()
        }
    }
}

impl Listed {
    /// As in a batch of queries, a line's phrase ends at a tab.
    fn find(index: &Index, lookup: &mut Lookup, block: &LineBlock) -> Result<Self> {
        let mut listed = Self::default();
        for (number, line) in block.lines() {
            let Some(line) = listed.bad_lines.admit(number, line) else { continue };
            let phrase = line.split_once('\t').map_or(line, |(phrase, _)| phrase);
            match index.checked(lookup.find_query(phrase))? {
                Some(id) => listed.phrases.push(id),
                None => listed.unknown_lines += u64::from(!line.trim().is_empty()),
            }
        }
        Ok(listed)
    }
}
