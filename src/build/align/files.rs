//! The aligner on its own: two line-aligned files in, links out.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use fearless_simd::Level;
use itertools::Itertools;

use super::{Aligned, Aligner, ParallelText, Settings, Sides};
use crate::corpus::{Encoding, LengthLimit, Pair, PairReader, Skipped, Skips};
use crate::lang::{LexiconCache, SharedInterner, WordId, fields};
use crate::parallel::{ROWS_PER_TASK, cancellable, chunks, map_in_order};
use crate::store::{Ragged, RaggedSpool, Rows, Scratch};
use crate::{Error, Progress, Result, Stage};

/// Text and links past so many bytes wait on the disk.
const MAX_HELD: usize = 128 << 20;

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
    if !(0.0..1.0).contains(&settings.threshold) {
        return Err(Error::Request("`threshold` must be from 0 to below 1".into()));
    }
    let reader = PairReader::line_aligned([first.as_ref(), second.as_ref()], encoding)?;
    cancellable(progress, || align_pairs(reader, settings, progress))
}

fn align_pairs(
    reader: PairReader,
    settings: Settings,
    progress: &dyn Progress,
) -> Result<Alignment> {
    progress.stage(Stage::Reading("the corpus"), None);
    let scratch = Scratch::holding(MAX_HELD);
    let mut spools = [(); 2].map(|()| RaggedSpool::new(&scratch));
    let (lexicons, mut skips) = (Sides::<SharedInterner>::default(), Skips::default());
    let append = |batch: Batch| {
        progress.advance(batch.sides[0].len() as u64);
        skips.merge(&batch.skips);
        batch.sides.iter().zip(&mut spools).try_for_each(|(rows, spool)| spool.append(rows))
    };
    let report = reader.scan(|| lexicons.each_ref().map(LexiconCache::new), add_pair, append)?;
    skips.merge(&report.skips);

    let [source, pivot] = spools.map(RaggedSpool::finish);
    let sentences = [source?, pivot?];
    let lexicons = lexicons.map(SharedInterner::into_inner);
    let words = lexicons.each_ref().map(|side| side.words().collect::<Vec<_>>());
    let texts = [ParallelText::new(sentences.clone())];
    let aligner = Aligner::train(&texts, [&words[0], &words[1]], Level::new(), &scratch, progress)?;
    progress.stage(Stage::LinkingWords, Some(texts[0].len() as u64));
    let aligned = aligner.link(&texts[0], settings, &scratch, progress)?;
    Ok(Alignment { aligned, sentences, skips })
}

impl Alignment {
    /// What to tell the user, if the files seem shuffled, shifted or no translations at all.
    pub fn warning(&self) -> Option<String> {
        let verdict = self.aligned.verdicts.first().filter(|verdict| verdict.is_alarming())?;
        Some(verdict.warning(verdict.first_bad_row()? as u64 + 1))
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
        map_in_order(chunks(links.len(), ROWS_PER_TASK), || (), format, write)?;
        out.flush().map_err(Error::Output)
    }
}

/// The pairs of one batch, in word numbers.
#[derive(Default)]
struct Batch {
    sides: Sides<Rows<WordId>>,
    skips: Skips,
}

/// A bad line becomes an empty pair, so that the output stays in step with the input.
fn add_pair(
    lexicons: &mut Sides<LexiconCache>,
    line: u64,
    pair: Result<Pair, &'static str>,
    batch: &mut Batch,
) {
    let texts = pair.map_or([""; 2], |pair| [pair.source, pair.pivot]);
    for (rows, lexicon, text) in itertools::izip!(&mut batch.sides, lexicons, texts) {
        rows.push(fields(text).map(|token| WordId::from_index(lexicon.id(token) as usize)));
    }
    let fits = |rows: &Rows<WordId>| LengthLimit::TO_ALIGN.check(rows[rows.len() - 1].len());
    if pair.is_ok()
        && let Err(reason) = batch.sides.iter().try_for_each(fits)
    {
        batch.skips.note(line, reason);
    }
}
