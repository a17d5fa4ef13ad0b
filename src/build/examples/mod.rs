//! Keeps the linked sentence pairs as examples. [`crate::index::examples`] reads them.

mod edits;

use std::io::Write;
use std::ops::Range;

use flate2::Compression;
use flate2::write::DeflateEncoder;

use self::edits::Editor;
use super::read::{Bitext, Corpora, WrittenPair};
use crate::index::examples::{Details, section};
use crate::index::graph::{Code, LanguageId};
use crate::lang::Vocabulary;
use crate::parallel::{chunks, map_in_order};
use crate::store::{RecordsSpool, Scratch, Sections, varint};
use crate::{Progress, Result, Stage};

/// Larger blocks compress better, and take longer to inflate for one pair.
const PAIRS_PER_BLOCK: usize = 128;

/// Adds every pair that has links and was read with its text, and returns how many those are.
pub(super) fn write(
    corpora: &Corpora,
    scratch: &Scratch,
    progress: &dyn Progress,
    sections: &mut Sections,
) -> Result<u64> {
    let (mut tasks, mut files) = (Vec::new(), RecordsSpool::new(scratch));
    for (pivot, language) in corpora.pivots.iter().zip(0..=LanguageId::MAX) {
        for bitext in pivot.bitexts.iter().filter(|bitext| bitext.written.is_some()) {
            let (vocabularies, first_file) = ([&corpora.source, &pivot.vocabulary], files.len());
            let task = |rows| Task { language, vocabularies, bitext, first_file, rows };
            tasks.extend(chunks(bitext.source.len(), PAIRS_PER_BLOCK).map(task));
            bitext.origins.corpora().iter().try_for_each(|it| files.push(it.file.as_bytes()))?;
        }
    }
    if tasks.is_empty() {
        return Ok(0);
    }
    progress.stage(Stage::KeepingExamples, Some(tasks.len() as u64));
    sections.insert(section::LANGUAGES, Vec::from_iter(tasks.iter().map(|task| task.language)));
    let spool = || RecordsSpool::new(scratch);
    let (mut tables, mut pairs) = ([spool(), spool(), spool()], 0);
    map_in_order(tasks.into_iter(), Editor::default, block, |(records, kept)| {
        pairs += kept;
        tables.iter_mut().zip(records).try_for_each(|(table, record)| table.push(&record))?;
        progress.step(1)
    })?;
    let names = [section::SIDES[0], section::SIDES[1], section::DETAILS, section::FILES];
    for (table, name) in tables.into_iter().chain([files]).zip(names) {
        table.finish(sections, name)?;
    }
    Ok(pairs)
}

/// The rows of a bitext that make one block.
struct Task<'a> {
    language: LanguageId,
    vocabularies: [&'a Vocabulary; 2],
    bitext: &'a Bitext,
    /// The number of the bitext's first file.
    first_file: usize,
    rows: Range<usize>,
}

/// A block's record for each side and for the details, and the number of its pairs.
fn block(editor: &mut Editor, task: Task) -> Result<([Vec<u8>; 3], u64)> {
    let Task { vocabularies, bitext, first_file, rows, .. } = task;
    let (mut records, mut pairs) = <([Vec<u8>; 3], u64)>::default();
    let (Some(links), Some(written)) = (&bitext.links, &bitext.written) else {
        return Ok((records, pairs));
    };
    let (mut details, mut buffer, mut words) = (Details::default(), Vec::new(), Vec::new());
    for row in rows.filter(|&row| !links[row].is_empty()) {
        let WrittenPair { texts, key } = WrittenPair::read(&written[row])?;
        for (side, ids) in [&bitext.source[row], &bitext.pivot[row]].into_iter().enumerate() {
            buffer.clear();
            Code::push(&mut buffer, ids);
            varint::put_bytes(&mut records[side], &buffer);
            words.clear();
            for &id in ids {
                words.push(vocabularies[side].word(id)?);
            }
            editor.edit(
                vocabularies[side].tokenizer(),
                &words,
                texts[side],
                &mut details.edits[side],
            );
        }
        let line_before = details.line;
        details.file = first_file + bitext.origins.corpus_number(row);
        details.line = bitext.origins.locate(row).1;
        key.clone_into(&mut details.key);
        details.links.clear();
        details.links.extend(links[row].iter().map(|link| [link.source, link.pivot]));
        details.write(line_before, &mut buffer, &mut records[2]);
        pairs += 1;
    }
    let mut deflater = DeflateEncoder::new(Vec::new(), Compression::new(3));
    let deflated = deflater.write_all(&records[2]).and_then(|()| deflater.finish());
    records[2] = deflated.expect("memory can always be written to");
    Ok((records, pairs))
}
