//! Which rows of a query's answer a dump keeps.

use std::borrow::Cow;

use itertools::{Itertools, iproduct};

use super::{DumpFormat, DumpOptions};
use crate::index::Index;
use crate::index::graph::PhraseId;
use crate::index::words::{Word, WordFlags};
use crate::lang::Tokens;
use crate::query::{Paraphrase, Rank};
use crate::store::Checked;
use crate::{Error, Relation, Result};

/// The least score of a search synonym that [keeps the subject](Filter::keeps_subject).
const MIN_SCORE_FOR_SUBJECT: f32 = 0.25;

/// What a row needs when the user has asked for no floor.
#[derive(Clone, Copy)]
enum Standard {
    Anything,
    LikelyScore,
    /// That, or [`Filter::keeps_subject`]. A search engine does not mind grammar.
    SameSubject,
    /// For the methods whose scores are not chances.
    SameMeaning,
}

/// The limits on rows, but for [`DumpOptions::min_score`], which is the query's. Each task has a clone.
#[derive(Clone)]
pub(super) struct Filter<'a> {
    index: &'a Index,
    standard: Standard,
    min_probability: f32,
    max_words: Option<usize>,
    min_count: Option<u32>,
    /// The rows so far that only the standard has kept out.
    pub held_back: u64,
    tokens: Tokens,
}

impl<'a> Filter<'a> {
    pub fn new(index: &'a Index, options: &DumpOptions) -> Result<Self> {
        let &DumpOptions { all, rank, min_score, min_probability, max_words, min_count, .. } =
            options;
        let pivoting = index.manifest().pivoting.as_ref();
        if min_count.is_some() && pivoting.is_some_and(|it| !it.has_counts) {
            let problem = "--min-count needs counts, and a phrase table of this index had none";
            return Err(Error::Request(problem.into()));
        }
        let standard = match pivoting {
            _ if all || min_score.is_some() || rank == Rank::Probability => Standard::Anything,
            Some(_) if options.format == DumpFormat::Solr => Standard::SameSubject,
            Some(_) => Standard::LikelyScore,
            None => Standard::SameMeaning,
        };
        Ok(Self {
            index,
            standard,
            min_probability: min_probability.unwrap_or(0.0),
            max_words,
            min_count,
            held_back: 0,
            tokens: Tokens::default(),
        })
    }

    /// Whether a phrase may stand on either side of a row.
    #[inline]
    pub fn admits_phrase(&mut self, id: PhraseId, text: &str) -> Checked<bool> {
        if self.max_words.is_some_and(|max| self.count_words(text) > max) {
            return Ok(false);
        }
        let Some(min) = self.min_count else { return Ok(true) };
        Ok(self.index.graph.phrases.get(id)?.count()? >= min as f32)
    }

    /// Whether a row between two admitted phrases is kept.
    #[inline]
    pub fn admits_pair(&self, row: &Paraphrase) -> bool {
        row.probability >= self.min_probability
            && match self.standard {
                Standard::Anything => true,
                Standard::LikelyScore | Standard::SameSubject => {
                    row.score >= DumpOptions::DEFAULT_MIN_SCORE
                }
                Standard::SameMeaning => row.relation == Relation::Equivalent,
            }
    }

    /// The rows that pass. Most often they are the first ones, and need no copy.
    pub fn apply<'r>(
        &mut self,
        phrase: PhraseId,
        rows: &'r [Paraphrase],
    ) -> Checked<Cow<'r, [Paraphrase]>> {
        let mut kept = Cow::Borrowed(&rows[..0]);
        for (at, row) in rows.iter().enumerate() {
            match self.admits_row(phrase, row)? {
                true if kept.len() == at => kept = Cow::Borrowed(&rows[..=at]),
                true => kept.to_mut().push(row.clone()),
                false => {}
            }
        }
        Ok(kept)
    }

    fn admits_row(&mut self, phrase: PhraseId, row: &Paraphrase) -> Checked<bool> {
        if row.probability < self.min_probability || !self.admits_phrase(row.id, &row.text)? {
            return Ok(false);
        }
        let is_admitted = self.admits_pair(row)
            || matches!(self.standard, Standard::SameSubject) && self.keeps_subject(phrase, row)?;
        self.held_back += u64::from(!is_admitted);
        Ok(is_admitted)
    }

    /// Whether a search for the row is unlikely to stray. A single word brings its other senses
    /// along, but another spelling has none, and "batch rename" stays close to "bulk rename".
    fn keeps_subject(&self, phrase: PhraseId, row: &Paraphrase) -> Checked<bool> {
        if row.score < MIN_SCORE_FOR_SUBJECT || row.relation == Relation::Spelling {
            return Ok(row.score >= MIN_SCORE_FOR_SUBJECT);
        }
        let content = |id| -> Checked<Vec<Word>> {
            let words = self.index.graph.phrases.get(id)?.words;
            let words = words.map(|word| self.index.words.traits.get(word));
            words.filter_ok(|word| !word.is(WordFlags::PUNCTUATION) && !is_small(word)).collect()
        };
        let (old, new) = (content(phrase)?, content(row.id)?);
        Ok(old.len().min(new.len()) > 1 && iproduct!(&old, &new).any(|(a, b)| a.stem == b.stem))
    }

    /// Words as people count them: "e-mail" is one. In Chinese or Thai, each token is one.
    fn count_words(&mut self, text: &str) -> usize {
        if text.is_ascii() {
            return text.split_ascii_whitespace().count();
        }
        let is_caseless = |c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
        self.index.tokenizer.tokenize(text, &mut self.tokens);
        let begins_word = |&start: &usize| {
            start == 0 || text[..start].ends_with(' ') || text[start..].starts_with(is_caseless)
        };
        (0..self.tokens.len()).map(|at| self.tokens.get(at).span.start).filter(begins_word).count()
    }
}

/// Such as "the" or "of". In a product's own text, "file" is as frequent as they are.
fn is_small(word: &Word) -> bool {
    word.is(WordFlags::FUNCTION) && word.letters <= 3
}
