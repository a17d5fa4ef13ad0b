//! The phrases of a sheet, each in its sentence.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use hashbrown::HashMap;
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::gold::{Gold, Judgments};
use super::table::{Table, cell};
use crate::corpus::{BadLines, LineBlock, LineReader};
use crate::lang::{Finder, Occurrence};
use crate::parallel::map_in_order;
use crate::{Error, Foreign, Index, Result};

/// Phrases in sentences, for [`Index::write_sheet`].
#[derive(Debug)]
pub struct Places {
    pub(super) list: Vec<PlacedPhrase>,
    /// The file of the sentences, and the number of its last line that counts.
    source: (PathBuf, u64),
    absent: Vec<String>,
}

#[derive(Debug)]
pub(super) struct PlacedPhrase {
    pub phrase: String,
    pub sentence: String,
    /// Where the phrase lies in the sentence.
    pub bytes: Range<usize>,
    pub translations: Vec<Foreign>,
    line: u64,
}

impl PlacedPhrase {
    fn new(phrase: &str, found: Occurrence, line: u64) -> Self {
        let sentence = [found.before, found.phrase, found.after].concat();
        Self {
            phrase: phrase.into(),
            sentence,
            bytes: found.bytes(),
            translations: Vec::new(),
            line,
        }
    }
}

impl Places {
    /// The rows of a file of gold substitutes that have a context.
    pub fn from_gold(index: &Index, gold: LineReader) -> Result<Self> {
        let table = Table::read(gold)?;
        let (path, last_line) = (table.path.clone(), table.rows.last().map_or(0, |row| row.line));
        let gold =
            (table.chooser().first_row().len() > 1).then(|| Gold::from_table(table)).transpose()?;
        let mut list = Vec::new();
        if let Some(Gold { judgments: Judgments::Substitutes(items), .. }) = gold {
            for item in items.iter().filter(|item| !item.context.is_empty()) {
                let found =
                    Occurrence::find(&index.manifest().language, &item.phrase, &item.context);
                let found = found.map_err(|error| error.on_line(&path, item.line))?;
                list.push(PlacedPhrase::new(&item.phrase, found, item.line));
            }
        }
        if list.is_empty() {
            let problem =
                "the file gives no phrase a sentence; name a text to draw them from as `sentences`";
            return Err(Error::input(&path, None, problem));
        }
        Ok(Self { list, source: (path, last_line), absent: Vec::new() })
    }

    /// Draws up to `per_phrase` distinct sentences for each phrase. `phrases` has one on each line,
    /// or in its column of phrases. The draw depends on the seed and the sentences, and not on the index.
    pub fn draw(
        index: &Index,
        phrases: LineReader,
        mut sentences: LineReader,
        per_phrase: usize,
        seed: u64,
    ) -> Result<Self> {
        let table = Table::read(phrases)?;
        let column = table.phrase_column();
        let phrases = table.rows.iter().map(|row| cell(row, column)).unique().collect_vec();

        // For each phrase, the sentences with the lowest hashes so far.
        let mut drawn = phrases.iter().map(|_| BTreeMap::new()).collect_vec();
        let mut bad_lines = BadLines::default();
        let finder = Finder::new(&index.manifest().language, &phrases);
        map_in_order(
            sentences.blocks(),
            || finder.clone(),
            |finder, block| Ok(search(finder, &phrases, &block?)),
            |(places, bad)| {
                bad_lines.merge(&bad);
                for (phrase, place) in places {
                    let hash = xxh3_64_with_seed(place.sentence.as_bytes(), seed);
                    drawn[phrase].entry(hash).or_insert(place);
                    if drawn[phrase].len() > per_phrase {
                        drawn[phrase].pop_last();
                    }
                }
                Ok(())
            },
        )?;
        bad_lines.check(sentences.path())?;

        let absent = phrases.into_iter().zip(&drawn).filter(|(_, places)| places.is_empty());
        let absent = absent.map(|(phrase, _)| phrase).collect();
        let list = drawn.into_iter().flat_map(BTreeMap::into_values).collect_vec();
        if list.is_empty() {
            let problem = format!("no line has any of the phrases in {}", table.path.display());
            return Err(Error::input(sentences.path(), None, problem));
        }
        Ok(Self { list, source: (sentences.path().to_owned(), sentences.lines_read()), absent })
    }

    /// Gives each sentence its translation, so that only the pivots in that count. `text` is
    /// aligned line by line with the file that the sentences came from.
    pub fn add_translations(&mut self, language: &str, text: LineReader) -> Result<()> {
        let (path, mut lines) = (text.path().to_owned(), 0);
        let mut by_line = HashMap::<_, Vec<_>>::new();
        self.list.iter_mut().for_each(|place| by_line.entry(place.line).or_default().push(place));
        text.for_each_line(|line, text| {
            for place in by_line.remove(&line).into_iter().flatten() {
                place
                    .translations
                    .push(Foreign { language: Some(language.into()), text: text.into() });
            }
            lines = line;
            Ok(())
        })?;
        let (source, source_lines) = &self.source;
        if lines != *source_lines {
            let source = source.display();
            let problem = format!(
                "it has {lines} lines and {source} has {source_lines}; they must match line by line"
            );
            return Err(Error::input(&path, None, problem));
        }
        Ok(())
    }

    /// The phrases that no sentence has.
    pub fn absent(&self) -> &[String] {
        &self.absent
    }
}

/// The first place of each phrase in each line, with the phrase's number.
fn search(
    finder: &mut Finder,
    phrases: &[String],
    block: &LineBlock,
) -> (Vec<(usize, PlacedPhrase)>, BadLines) {
    let (mut places, mut bad_lines) = (Vec::new(), BadLines::default());
    for (line, text) in block.lines() {
        let Some(sentence) = bad_lines.admit(line, text) else { continue };
        let mut firsts = BTreeMap::new();
        finder.find_all(sentence, |phrase, found| _ = firsts.entry(phrase).or_insert(found));
        for (phrase, found) in firsts {
            places.push((phrase, PlacedPhrase::new(&phrases[phrase], found, line)));
        }
    }
    (places, bad_lines)
}
