//! The text that the language model learns from.

use std::ops::Range;
use std::path::Path;

use hashbrown::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::draft::{Content, DraftPart, DraftSpool};
use super::filter::peak_bytes;
use super::numbering::Language;
use super::worker::SideReader;
use super::{CorpusReport, PivotLanguage, Request};
use crate::corpus::{BadLines, EMPTY, LineBlock, LineReader, Skips};
use crate::lang::WordId;
use crate::parallel::{ROWS_PER_TASK, chunks_of, map_in_order};
use crate::store::{Ragged, RaggedSpool, Scratch};
use crate::{Progress, Result};

/// Adds a draft of the lines of a text file that are not blank.
pub(super) fn read_monolingual(
    path: &Path,
    request: Request,
    language: &mut Language,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<CorpusReport> {
    let content = if request.verbatim { Content::Settled } else { Content::Sentences };
    let mut lines = LineReader::open(path, request.options.encoding)?;
    let read = |side: &mut SideReader, block: Result<LineBlock>| {
        let (mut part, mut bad_lines, mut blanks) = <(DraftPart, BadLines, Skips)>::default();
        for (number, line) in block?.lines() {
            let Some(line) = bad_lines.admit(number, line) else { continue };
            side.tokenize(line);
            if side.tokens.is_empty() {
                blanks.note(number, EMPTY);
            } else {
                side.keep(&mut part);
            }
        }
        Ok((part, bad_lines, blanks))
    };
    let mut spool = DraftSpool::new(scratch);
    let (mut bad_lines, mut blanks, mut used) = <(BadLines, Skips, u64)>::default();
    map_in_order(
        lines.blocks(),
        || SideReader::new(language, content),
        read,
        |(part, bad, blank)| {
            progress.advance(part.len() as u64);
            used += part.len() as u64;
            bad_lines.merge(&bad);
            blanks.merge(&blank);
            spool.append(&part, 0..part.len())?;
            scratch.require(language.lexicon_bytes())
        },
    )?;
    let reading = bad_lines.report(path)?;
    spool.end_corpus(content);
    language.drafts.push(spool.finish()?);
    Ok(CorpusReport::monolingual(path, request.source, reading, blanks, used))
}

/// Each source sentence once, however many languages it is translated into, and then all of the
/// `monolingual` text. With `verbatim`, a corpus' own repeats stay.
pub(super) fn gather(
    pivots: &[PivotLanguage],
    monolingual: impl Iterator<Item = Ragged<WordId>>,
    verbatim: bool,
    scratch: &Scratch,
) -> Result<Ragged<WordId>> {
    let bitexts = pivots.iter().flat_map(|language| &language.bitexts);
    let mut seen =
        HashSet::with_capacity(bitexts.clone().map(|it| it.source.len()).max().unwrap_or(0));
    let mut gathered = RaggedSpool::new(scratch);
    let hash = |sentence: &[WordId]| xxh3_64(bytemuck::cast_slice(sentence));
    let corpora = bitexts.flat_map(|bitext| {
        bitext.origins.corpora().iter().map(|corpus| (&bitext.source, corpus.rows.clone()))
    });
    for (text, rows) in corpora {
        let hash_rows = |(): &mut (), rows: Range<usize>| {
            Ok(rows.map(|row| (row, hash(&text[row]))).collect::<Vec<_>>())
        };
        let append_new = |mut rows: Vec<(usize, u64)>| {
            // In a loop of their own, the set's cache misses overlap.
            rows.retain(
                |&(_, hash)| if verbatim { !seen.contains(&hash) } else { seen.insert(hash) },
            );
            rows.into_iter().try_for_each(|(row, _)| gathered.push(&text[row]))?;
            scratch.require(peak_bytes(&seen))
        };
        map_in_order(chunks_of(rows.clone(), ROWS_PER_TASK), || (), hash_rows, append_new)?;
        if verbatim {
            seen.extend(rows.map(|row| hash(&text[row])));
        }
    }
    for text in monolingual {
        text.iter().try_for_each(|sentence| gathered.push(sentence))?;
    }
    gathered.finish()
}
