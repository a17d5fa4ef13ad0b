//! Sentences of the corpus that show a phrase and its paraphrases in use.

use std::ops::{ControlFlow, Range};

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::shared::Shared;
use crate::index::Tables;
use crate::index::examples::{Match, Written};
use crate::index::graph::{PhraseId, Pivot};
use crate::store::{Checked, Damaged};

/// Examples are chosen among this many times as many sentences: the first in the corpus.
const CANDIDATES_PER_EXAMPLE: usize = 8;

/// A sentence of this many words shows how a phrase is used, and is quick to read.
const IDEAL_WORDS: usize = 12;

/// The pivots that are tried for a paraphrase, beyond one for each example.
const SPARE_PIVOTS: usize = 4;

/// A sentence pair of the corpus in which a phrase is translated by a pivot.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Example {
    /// The sentence as its file has it.
    pub text: String,
    /// The bytes of `text` that are the phrase.
    pub span: Range<usize>,
    /// Its translation as the file has it.
    pub translation: String,
    /// The bytes of `translation` that are the pivot.
    pub translation_span: Range<usize>,
    /// The code of the translation's language.
    pub language: String,
    /// The pivot, in the corpus' usual spelling.
    pub pivot: String,
    /// The file, as named below the folder that the build was given.
    pub file: String,
    /// The line in that file, counted from 1. In a file without lines, the number of the entry.
    pub line: u64,
    /// The context or key of a catalogue's message, or the id of a memory's unit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

/// Finds examples for the paraphrases of one phrase.
pub(super) struct ExampleFinder<'a> {
    tables: &'a Tables,
    phrase: PhraseId,
    limit: usize,
    /// The phrase's own examples by pivot, which its paraphrases often share.
    of_phrase: HashMap<usize, Vec<Example>>,
}

impl<'a> ExampleFinder<'a> {
    pub fn new(tables: &'a Tables, phrase: PhraseId, limit: usize) -> Self {
        Self { tables, phrase, limit, of_phrase: HashMap::new() }
    }

    /// The phrase's examples and those of `paraphrase`, from the weightiest of their `shared` pivots.
    pub fn find(&mut self, paraphrase: PhraseId, shared: &[Shared]) -> Checked<[Vec<Example>; 2]> {
        let (mut of_phrase, mut own) = (Vec::new(), Vec::new());
        for Shared { number, pivot, counts, .. } in shared.iter().take(self.limit + SPARE_PIVOTS) {
            if own.len() == self.limit {
                break;
            }
            let find = |id, count| examples(self.tables, id, pivot, count, self.limit);
            let beside = match self.of_phrase.entry(*number) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(find(self.phrase, counts[0])?),
            };
            // A pivot that came from a phrase table has no sentences.
            if !beside.is_empty() {
                let added = add_new(&mut own, find(paraphrase, counts[1])?, self.limit);
                let limit = of_phrase.len() + added;
                add_new(&mut of_phrase, beside.iter().cloned(), limit);
            }
        }
        Ok([of_phrase, own])
    }
}

/// Fills `examples` up to `limit` with those of `more` whose sentences it lacks, and returns how
/// many it took.
pub(crate) fn add_new(
    examples: &mut Vec<Example>,
    more: impl IntoIterator<Item = Example>,
    limit: usize,
) -> usize {
    let before = examples.len();
    for example in more {
        if examples.len() < limit && examples.iter().all(|known| known.text != example.text) {
            examples.push(example);
        }
    }
    examples.len() - before
}

/// Up to `limit` different sentences in which `pivot` translates `phrase`, as it does `count` times.
pub(crate) fn examples(
    tables: &Tables,
    phrase: PhraseId,
    pivot: &Pivot,
    count: f32,
    limit: usize,
) -> Checked<Vec<Example>> {
    let sentences = tables.sentences.as_ref().ok_or(Damaged)?;
    let phrase = tables.phrasebook.phrases.get(phrase)?;
    let rarer = usize::from(pivot.total < phrase.count()?);
    // With the last match found, the rest of the corpus need not be searched.
    let enough = (CANDIDATES_PER_EXAMPLE * limit).min(count.ceil() as usize);
    let mut matches = Vec::new();
    sentences.search(pivot.language, [phrase.words, pivot.words], rarer, |found| {
        matches.push(found);
        if matches.len() < enough { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    matches.sort_by_key(|found| found.words[0].len().abs_diff(IDEAL_WORDS));

    let (language, pivot_text) = tables.spell_pivot(pivot)?;
    let vocabularies = [tables.vocabulary(), tables.vocabulary_of(pivot)?];
    let describe = |Match { words, spans, details }: &Match| {
        let restore = |side: usize| {
            let words: Vec<_> =
                words[side].iter().map(|&id| vocabularies[side].word(id)).try_collect()?;
            Written::restore(&words, &details.edits[side])
        };
        let (source, translation) = (restore(0)?, restore(1)?);
        Ok(Example {
            span: source.span(&spans[0]),
            text: source.text,
            translation_span: translation.span(&spans[1]),
            translation: translation.text,
            language: language.to_owned(),
            pivot: pivot_text.clone(),
            file: sentences.file(details.file)?.to_owned(),
            line: details.line,
            key: (!details.key.is_empty()).then(|| details.key.clone()),
        })
    };
    matches.iter().unique_by(|found| &found.words[0]).take(limit).map(describe).collect()
}
