//! Which rows of a query's answer go into a table that is used unread.

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use super::answer::Speller;
use crate::index::graph::PhraseId;
use crate::index::lists::Ranked;
use crate::index::words::{Word, WordFlags};
use crate::index::{Contents, Index, Method, Phrasebook, Relation};
use crate::lang::Tokens;
use crate::rank::{Cutoff, QueryOptions, Rank};
use crate::store::Checked;
use crate::{Error, Result};

/// Search synonyms that [keep the subject](keeps_subject) reach down to this score.
const MIN_SCORE_FOR_SUBJECT: f32 = 0.25;

/// Which [`Entries`](crate::Entries) to give. Set what you need, and take the rest from
/// `..Default::default()`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EntryOptions {
    /// How each phrase's list is made. Its `all` and `min_score` lift [`Self::DEFAULT_MIN_SCORE`].
    pub query: QueryOptions,
    /// Leave out rows with a lower probability.
    pub min_probability: Option<f32>,
    /// Leave out rows with more words on either side.
    pub max_words: Option<usize>,
    /// Leave out rows with a side that is rarer, by its count c(e) over all pivot languages.
    pub min_count: Option<u32>,
    /// Give only these phrases' entries.
    pub phrases: Option<Vec<String>>,
    /// The rows are for a search engine, which does not mind grammar. So by default keep less
    /// likely ones too, if they stay on the phrase's subject.
    pub for_search: bool,
    /// Give each paraphrase its [`reverse_probability`](crate::Paraphrase::reverse_probability).
    pub both_directions: bool,
}

impl EntryOptions {
    /// A table is used unread, so by default it has only rows that are very likely right.
    ///
    /// The floor applies where a score is such a chance: to [`Rank::Best`] on an index made by
    /// pivoting. From `dirt` and `cotrain`, a table takes the rows that they hold to be equivalent.
    pub const DEFAULT_MIN_SCORE: f32 = 0.75;
}

/// What a row needs if the user has set no floor.
#[derive(Clone, Copy)]
enum DefaultFloor {
    /// It comes before this cut-off.
    Score(Cutoff),
    /// That, or it [keeps the subject](keeps_subject).
    ScoreOrSubject(Cutoff),
    /// It is equivalent, by a method whose scores are not chances.
    SameMeaning,
}

/// Applies the limits of [`EntryOptions`].
pub(super) struct Filter {
    default_floor: DefaultFloor,
    min_probability: f32,
    max_words: Option<usize>,
    min_count: Option<u32>,
    pub both_directions: bool,
    /// The rows so far that only the default floor has kept out.
    pub held_back: u64,
    text: String,
    tokens: Tokens,
}

impl Filter {
    pub fn new(index: &Index, options: &EntryOptions) -> Result<Self> {
        let &EntryOptions { ref query, max_words, min_count, both_directions, .. } = options;
        let (manifest, min_probability) =
            (index.manifest(), options.min_probability.unwrap_or(0.0));
        if !(0.0..=1.0).contains(&min_probability) {
            let problem =
                format!("`min_probability` is {min_probability}, and must be from 0 to 1");
            return Err(Error::Request(problem));
        }
        if max_words == Some(0) {
            return Err(Error::Request("`max_words` is 0, and must be 1 or more".into()));
        }
        if min_count.is_some() && manifest.pivoting.as_ref().is_some_and(|it| !it.has_counts) {
            let problem = "`min_count` needs counts, and a phrase table of this index had none";
            return Err(Error::Unsupported(problem.into()));
        }
        let very_likely = Cutoff::MinScore(EntryOptions::DEFAULT_MIN_SCORE);
        let default_floor = match manifest.method {
            _ if query.all || query.min_score.is_some() || query.rank == Rank::Probability => {
                DefaultFloor::Score(Cutoff::NONE)
            }
            Method::Pivot if options.for_search => DefaultFloor::ScoreOrSubject(very_likely),
            Method::Pivot => DefaultFloor::Score(very_likely),
            Method::Dirt | Method::Cotrain => DefaultFloor::SameMeaning,
        };
        let (held_back, text, tokens) = Default::default();
        Ok(Self {
            default_floor,
            min_probability,
            max_words,
            min_count,
            both_directions,
            held_back,
            text,
            tokens,
        })
    }

    /// The same limits, with nothing held back yet.
    pub fn fork(&self) -> Self {
        Self { held_back: 0, text: String::new(), tokens: Tokens::default(), ..*self }
    }

    /// Whether a phrase may stand on either side of a row.
    #[inline]
    pub fn admits_phrase(&mut self, phrasebook: &Phrasebook, phrase: PhraseId) -> Checked<bool> {
        if let Some(max) = self.max_words
            && self.count_words(phrasebook, phrase)? > max
        {
            return Ok(false);
        }
        let Some(min) = self.min_count else { return Ok(true) };
        Ok(phrasebook.phrases.get(phrase)?.count()? >= min as f32)
    }

    /// Replaces the contents of `kept` with those `rows` of the list of `phrase` that pass.
    #[inline]
    pub fn apply(
        &mut self,
        index: &Index,
        speller: &mut Speller,
        phrase: PhraseId,
        rows: &[Ranked],
        kept: &mut Vec<Ranked>,
    ) -> Checked<()> {
        kept.clear();
        let likely = match self.default_floor {
            DefaultFloor::Score(cutoff) | DefaultFloor::ScoreOrSubject(cutoff) => {
                cutoff.apply(rows).len()
            }
            DefaultFloor::SameMeaning => 0,
        };
        for (at, &row) in rows.iter().enumerate() {
            if row.probability < self.min_probability
                || !self.admits_phrase(index.phrasebook(), row.phrase)?
            {
                continue;
            }
            let passes = match self.default_floor {
                _ if at < likely => true,
                DefaultFloor::Score(_) => false,
                DefaultFloor::ScoreOrSubject(_) => {
                    row.score >= MIN_SCORE_FOR_SUBJECT
                        && (speller.relation(phrase, row)? == Relation::Spelling
                            || keeps_subject(index, [phrase, row.phrase])?)
                }
                DefaultFloor::SameMeaning => speller.relation(phrase, row)? == Relation::Equivalent,
            };
            kept.extend(passes.then_some(row));
            self.held_back += u64::from(!passes);
        }
        Ok(())
    }

    /// Words as people count them: "e-mail" is one. In Chinese or Thai, each token is one.
    fn count_words(&mut self, phrasebook: &Phrasebook, phrase: PhraseId) -> Checked<usize> {
        let Self { text, tokens, .. } = self;
        text.clear();
        phrasebook.spell(phrase, text)?;
        if text.is_ascii() {
            return Ok(text.split_ascii_whitespace().count());
        }
        let is_caseless = |c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
        phrasebook.tokenizer.tokenize(text, tokens);
        let begins_word = |&start: &usize| {
            start == 0 || text[..start].ends_with(' ') || text[start..].starts_with(is_caseless)
        };
        Ok(tokens.iter().map(|token| token.span.start).filter(begins_word).count())
    }
}

/// Whether a search for one phrase is unlikely to stray if it takes in the other. A single word
/// brings its other senses along, but "batch rename" stays close to "bulk rename".
fn keeps_subject(index: &Index, phrases: [PhraseId; 2]) -> Checked<bool> {
    let Contents::Pivoted(tables) = index.contents() else { return Ok(false) };
    let content = |id| -> Checked<Vec<Word>> {
        let words = tables.phrasebook.phrases.get(id)?.words;
        let words = words.map(|word| tables.words.traits.get(word));
        words.filter_ok(|word| !word.is(WordFlags::PUNCTUATION) && !is_small(word)).collect()
    };
    let (old, new) = (content(phrases[0])?, content(phrases[1])?);
    Ok(old.len().min(new.len()) > 1 && iproduct!(&old, &new).any(|(a, b)| a.stem == b.stem))
}

/// Such as "the" or "of". In a product's own text, "file" is as frequent as they are.
fn is_small(word: &Word) -> bool {
    word.is(WordFlags::FUNCTION) && word.letters <= 3
}
