//! The text that the language model learns from.

use std::ops::Range;
use std::path::Path;

use hashbrown::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::batch::Encoder;
use super::corpora::PivotLanguage;
use super::draft::{DraftBatch, DraftSpool};
use super::filter::peak_bytes;
use super::numbering::Language;
use super::request::Job;
use super::style::TextKind;
use crate::Result;
use crate::corpus::{BadLines, EMPTY, LineBlock, LineReader, Skips};
use crate::index::CorpusReport;
use crate::lang::WordId;
use crate::parallel::{ROWS_PER_TASK, chunks_of, map_in_order};
use crate::store::{Ragged, RaggedSpool};

/// Adds a draft of the lines of a text file that are not blank.
pub(super) fn read_monolingual(
    path: &Path,
    language: &mut Language,
    job: Job,
) -> Result<CorpusReport> {
    let Job { request, scratch, progress } = job;
    let kind = if request.verbatim { TextKind::FinalTokens } else { TextKind::Sentences };
    let mut lines = LineReader::open(path, request.options.encoding)?;
    let read = |encoder: &mut Encoder, block: Result<LineBlock>| {
        let (mut batch, mut bad_lines, mut blanks) = <(DraftBatch, BadLines, Skips)>::default();
        for (number, line) in block?.lines() {
            let Some(line) = bad_lines.admit(number, line) else { continue };
            encoder.tokenize(line);
            if encoder.tokens.is_empty() {
                blanks.note(number, EMPTY);
            } else {
                encoder.keep(&mut batch);
            }
        }
        Ok((batch, bad_lines, blanks))
    };
    let mut spool = DraftSpool::new(scratch);
    let (mut bad_lines, mut blanks, mut used) = <(BadLines, Skips, u64)>::default();
    let sink = |(batch, bad, blank): (DraftBatch, _, _)| {
        progress.step(batch.words.len() as u64)?;
        used += batch.words.len() as u64;
        bad_lines.merge(&bad);
        blanks.merge(&blank);
        spool.append(&batch, 0..batch.words.len())?;
        scratch.require(language.lexicon_bytes())
    };
    map_in_order(lines.blocks(), || Encoder::new(language, kind), read, sink)?;
    spool.end_corpus(kind);
    language.drafts.push(spool.finish()?);
    Ok(CorpusReport {
        name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        language: request.source.to_owned(),
        format: "text for the language model".to_owned(),
        path: Some(path.to_owned()),
        ..CorpusReport::counted(bad_lines.report(path)?, blanks, used)
    })
}

/// Each source sentence once, however many languages it is translated into, and then all of the
/// `monolingual` text. With `verbatim`, a corpus' own repeats stay.
pub(super) fn gather(
    pivots: &[PivotLanguage],
    monolingual: impl Iterator<Item = Ragged<WordId>>,
    Job { request, scratch, progress }: Job,
) -> Result<Ragged<WordId>> {
    let verbatim = request.verbatim;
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
            rows.retain(|&(_, it)| if verbatim { !seen.contains(&it) } else { seen.insert(it) });
            rows.into_iter().try_for_each(|(row, _)| gathered.push(&text[row]))?;
            scratch.require(peak_bytes(&seen))
        };
        map_in_order(chunks_of(rows.clone(), ROWS_PER_TASK), || (), hash_rows, append_new)?;
        if verbatim {
            seen.extend(rows.map(|row| hash(&text[row])));
        }
    }
    for text in monolingual {
        progress.step(0)?;
        text.iter().try_for_each(|sentence| gathered.push(sentence))?;
    }
    gathered.finish()
}
