//! The aligner on its own: two line-aligned files in, links out.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use itertools::Itertools;

use super::{Aligned, Corpus, MAX_SENTENCE_WORDS, Settings, Sides, align};
use crate::corpus::{self, Encoding, PairBatch, ReadOptions, Reader, Skipped, Skips};
use crate::parallel::{chunks, map_in_order};
use crate::store::{Ragged, RaggedSpool, Scratch};
use crate::text::{Interner, WordId, fields};
use crate::{Error, Progress, Result};

const EMPTY: &str = "an empty side";
const TOO_LONG: &str = "a sentence of over 500 tokens";
const _: () = assert!(MAX_SENTENCE_WORDS == 500);

/// With this budget, text and links past 128 MB wait on the disk.
const MEMORY: usize = 1 << 30;

/// The lines that one task formats.
const TASK: usize = 4096;

/// The links between the space-separated tokens of two files.
pub struct Alignment {
    pub(super) aligned: Aligned,
    pub(super) sentences: Sides<Ragged<WordId>>,
    skips: Skips,
}

/// Aligns two files whose lines translate each other.
///
/// The files may be compressed, and must have equally many lines. Tokens are what ASCII spaces and
/// tabs separate, and their case does not matter.
///
/// ```
/// use pivot::align::{Settings, align_files};
///
/// let (english, german) = ("fixtures/sample/sample.en", "fixtures/sample/sample.de");
/// let alignment = align_files(english, german, None, Settings::default(), &())?;
///
/// // "The situation is now under control." and "Die Lage ist jetzt unter Kontrolle."
/// let first_line: Vec<_> = alignment.links().next().unwrap().collect();
/// assert_eq!(first_line[..3], [(0, 0), (1, 1), (2, 2)]);
/// # Ok::<(), pivot::Error>(())
/// ```
pub fn align_files(
    first: impl AsRef<Path>,
    second: impl AsRef<Path>,
    encoding: Option<Encoding>,
    settings: Settings,
    progress: &dyn Progress,
) -> Result<Alignment> {
    let options = ReadOptions { encoding, ..ReadOptions::default() };
    let Reader::Pairs(mut reader) =
        corpus::Corpus::line_aligned(first.as_ref(), second.as_ref()).open(&options)?
    else {
        unreachable!("line-aligned files hold sentence pairs");
    };
    progress.stage("Reading", None);
    let scratch = Scratch::new(MEMORY, std::env::temp_dir());
    let mut spools = [(); 2].map(|()| RaggedSpool::new(&scratch));
    let (mut words, mut skips) = (Sides::<Interner>::default(), Skips::default());
    let append = |(mut sides, skipped): (Sides<Lines>, Skips)| {
        progress.advance(sides[0].ends.len() as u64);
        skips.merge(&skipped);
        (0..2).try_for_each(|side| sides[side].append_to(&mut words[side], &mut spools[side]))
    };
    map_in_order(&mut reader, || (), |(), batch| number_words(batch), append)?;
    skips.merge(&reader.finish()?.skips);

    let [source, pivot] = spools.map(RaggedSpool::finish);
    let sentences = [source?, pivot?];
    let words = words.each_ref().map(|side| side.words().collect::<Vec<_>>());
    let corpus = Corpus { source: &sentences[0], pivot: &sentences[1], needs_links: true };
    let mut aligned = align(&[corpus], [&words[0], &words[1]], settings, &scratch, progress)?;
    let aligned = aligned.pop().flatten().expect("the corpus needs links");
    Ok(Alignment { aligned, sentences, skips })
}

impl Alignment {
    /// What to tell the user, if the files seem shuffled, shifted or no translations at all.
    pub fn warning(&self) -> Option<String> {
        self.aligned.verdict.warning()
    }

    /// The line pairs that could not be aligned, by reason.
    pub fn skipped(&self) -> &[Skipped] {
        self.skips.as_slice()
    }

    /// For each line pair, its links in order: a position in the first file, then in the second.
    pub fn links(&self) -> impl ExactSizeIterator<Item = impl Iterator<Item = (usize, usize)>> {
        let rows = self.aligned.links.iter();
        rows.map(|row| row.iter().map(|link| (link.source.into(), link.pivot.into())))
    }

    /// Writes a line such as `0-0 1-2 2-1` for each line pair.
    pub fn write(&self, mut out: impl Write + Send) -> Result<()> {
        let links = &self.aligned.links;
        let format = |(): &mut (), rows: Range<usize>| {
            let mut text = Vec::new();
            for row in rows {
                let line = links[row].iter().format_with(" ", |link, write| {
                    write(&format_args!("{}-{}", link.source, link.pivot))
                });
                writeln!(text, "{line}").map_err(Error::Output)?;
            }
            Ok(text)
        };
        let write = |text: Vec<u8>| out.write_all(&text).map_err(Error::Output);
        map_in_order(chunks(links.len(), TASK), || (), format, write)?;
        out.flush().map_err(Error::Output)
    }
}

/// One side of a batch, with word numbers of its own.
#[derive(Default)]
struct Lines {
    words: Interner,
    ids: Vec<WordId>,
    ends: Vec<usize>,
}

impl Lines {
    fn push(&mut self, line: &str) {
        self.ids.extend(fields(line).map(|token| self.words.intern(token)));
        self.ends.push(self.ids.len());
    }

    fn append_to(&mut self, words: &mut Interner, spool: &mut RaggedSpool<WordId>) -> Result<()> {
        let numbers: Vec<_> = self.words.words().map(|word| words.intern(word)).collect();
        self.ids.iter_mut().for_each(|id| *id = numbers[*id as usize]);
        let mut start = 0;
        self.ends
            .iter()
            .try_for_each(|&end| spool.push(&self.ids[std::mem::replace(&mut start, end)..end]))
    }

    fn last_len(&self) -> usize {
        self.ids.len() - self.ends.iter().nth_back(1).unwrap_or(&0)
    }
}

/// A bad line becomes an empty pair, so that the output stays in step with the input.
fn number_words(batch: PairBatch) -> Result<(Sides<Lines>, Skips)> {
    let (mut sides, mut skips) = (Sides::<Lines>::default(), Skips::default());
    batch.for_each(|line, pair| {
        let texts = pair.map_or([""; 2], |pair| [pair.source, pair.pivot]);
        sides.iter_mut().zip(texts).for_each(|(side, text)| side.push(text));
        let lens = sides.each_ref().map(Lines::last_len);
        if pair.is_ok() && lens.contains(&0) {
            skips.note(line, EMPTY);
        } else if lens.iter().any(|&len| len > MAX_SENTENCE_WORDS) {
            skips.note(line, TOO_LONG);
        }
        Ok(())
    })?;
    Ok((sides, skips))
}
