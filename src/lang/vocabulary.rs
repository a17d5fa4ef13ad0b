//! A language's words by number, for building and querying alike.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::slice::ParallelSliceMut;
use xxhash_rust::xxh3::xxh3_64;

use super::pages::Pages;
use super::profile::orthography_with_id;
use super::spacing::Spacing;
use super::{Kind, Tokenizer, Tokens, WordId};
use crate::Result;
use crate::store::{Checked, Damaged, Records, Section, Sections};
#[cfg(feature = "build")]
use crate::store::{RecordsSpool, Scratch};

const WORDS: &str = "words";
const RULES: &str = "rules";
const COUNTS: &str = "counts";
const SLOTS: &str = "slots";

/// An immutable set of words, ranked by falling count and then by text. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Vocabulary(Arc<Tables>);

struct Tables {
    tokenizer: Tokenizer,
    /// For each word a byte of [`Kind`], a byte of [`Spacing`], and its text.
    words: Records,
    pages: Pages,
    counts: Section,
    /// A hash table of ids with linear probing. It hashes words in folded case and is filled
    /// in order of rank, so all cases of a word share a probe sequence, the most frequent first.
    slots: Section,
    sections: Sections,
}

impl Vocabulary {
    /// Numbers distinct words with their counts. Also returns their ids, in the order given.
    #[cfg(feature = "build")]
    pub fn new<'a>(
        tokenizer: Tokenizer,
        words: impl IntoIterator<Item = (&'a str, u64)>,
    ) -> Result<(Self, Vec<WordId>)> {
        let numbered = words.into_iter().enumerate();
        let mut ranked: Vec<_> = numbered.map(|(at, (word, n))| (Reverse(n), word, at)).collect();
        ranked.par_sort_unstable();

        let mut ids = vec![WordId::NONE; ranked.len()];
        let mut slots = vec![WordId::NONE; (2 * ranked.len()).next_power_of_two()];
        let mut records = RecordsSpool::new(&Scratch::unlimited());
        let mut record = Vec::new();
        for (id, &(_, word, at)) in (0..).map(WordId::with_rank).zip(&ranked) {
            ids[at] = id;
            record.clear();
            record.extend([tokenizer.kind(word) as u8, tokenizer.spacing(word).bits()]);
            record.extend(word.as_bytes());
            records.push(&record)?;
            let free =
                probes(tokenizer, word, slots.len()).find(|&slot| slots[slot] == WordId::NONE);
            slots[free.expect("half of the slots stay empty")] = id;
        }

        let mut sections = Sections::default();
        records.finish(&mut sections, WORDS)?;
        sections.insert(RULES, vec![tokenizer.orthography.id, u8::from(tokenizer.verbatim)]);
        sections.insert(COUNTS, ranked.iter().map(|(count, ..)| count.0).collect::<Vec<_>>());
        sections.insert(SLOTS, slots);
        Ok((Self::from_sections(sections)?, ids))
    }

    /// English words whose ranks are their positions in `words`.
    #[cfg(test)]
    pub fn from_words(words: &[&str]) -> Self {
        let counts = (1..=words.len() as u64).rev();
        Self::new(Tokenizer::new("en", false), words.iter().copied().zip(counts)).unwrap().0
    }

    /// Adds everything to `sections`, under names that begin with `name` and a dot.
    pub fn store(&self, sections: &mut Sections, name: &str) {
        self.store_except(&[], sections, name);
    }

    /// As [`Self::store`], for a vocabulary that will not be asked to find or count words.
    pub fn store_without_lookup(&self, sections: &mut Sections, name: &str) {
        self.store_except(&[COUNTS, SLOTS], sections, name);
    }

    /// Reads no word yet, so it takes the same time at any size.
    pub fn open(sections: &Sections, name: &str) -> Checked<Self> {
        let mut own = Sections::default();
        for (full_name, section) in sections.iter() {
            if let Some(part) = full_name.strip_prefix(name).and_then(|end| end.strip_prefix('.')) {
                own.insert(part, section.clone());
            }
        }
        Self::from_sections(own)
    }

    /// The tokeniser that made these words.
    pub fn tokenizer(&self) -> Tokenizer {
        self.0.tokenizer
    }

    pub fn len(&self) -> usize {
        self.0.words.len()
    }

    /// All words, the most frequent first.
    pub fn ids(
        &self,
    ) -> impl ExactSizeIterator<Item = WordId> + DoubleEndedIterator + Clone + use<> {
        (0..self.len()).map(WordId::from_index)
    }

    #[inline]
    pub fn word(&self, id: WordId) -> Checked<&str> {
        Ok(self.entry(id)?.1)
    }

    /// How often the corpus has the word.
    #[inline]
    pub fn count(&self, id: WordId) -> Checked<u64> {
        self.0.counts.item(id.index())
    }

    #[inline]
    pub fn kind(&self, id: WordId) -> Checked<Kind> {
        self.0.words.get(id.index())?.first().copied().and_then(Kind::from_repr).ok_or(Damaged)
    }

    /// The id of exactly this word.
    pub fn find(&self, word: &str) -> Checked<Option<WordId>> {
        self.find_where(word, |form| form == word)
    }

    /// The id of the most frequent word that differs from this one in case at most.
    pub fn find_usual(&self, word: &str) -> Checked<Option<WordId>> {
        self.find_where(word, |form| self.0.tokenizer.same_but_for_case(form, word))
    }

    /// The id for a token of a user's sentence. Its case counts, unless the token has a capital
    /// only because it starts the sentence, or the corpus has it only in another case.
    pub fn find_token(&self, token: &str, starts_sentence: bool) -> Checked<Option<WordId>> {
        let tokenizer = self.0.tokenizer;
        let own = if starts_sentence && !tokenizer.verbatim && token.starts_with(char::is_uppercase)
        {
            self.find_where(token, |form| {
                form.chars().skip(1).eq(token.chars().skip(1))
                    && tokenizer.same_but_for_case(form, token)
            })?
        } else {
            self.find(token)?
        };
        if own.is_some() { Ok(own) } else { self.find_usual(token) }
    }

    /// Replaces the contents of `ids` with [`Self::find_token`] for each token of a sentence.
    pub fn find_sentence(&self, tokens: &Tokens, ids: &mut Vec<Option<WordId>>) -> Checked<()> {
        ids.clear();
        let mut at_start = true;
        for token in tokens.texts() {
            ids.push(self.find_token(token, at_start)?);
            at_start = matches!(token, "." | "!" | "?")
                || at_start && !token.contains(char::is_alphanumeric);
        }
        Ok(())
    }

    /// Appends a phrase as people write it.
    pub fn spell(&self, ids: impl IntoIterator<Item = WordId>, text: &mut String) -> Checked<()> {
        let (start, mut before, mut in_quotes) = (text.len(), Spacing::START, false);
        let mut ids = ids.into_iter().peekable();
        while let Some(id) = ids.next() {
            let (mut spacing, word) = self.entry(id)?;
            if spacing.contains(Spacing::QUOTE) {
                let is_possessive = word == "'" && text[start..].ends_with('s');
                let closes = in_quotes || is_possessive || ids.peek().is_none();
                spacing |= if closes { Spacing::LEANS_LEFT } else { Spacing::LEANS_RIGHT };
                in_quotes = !closes;
            }
            if before.text_has_space_before(spacing) {
                text.push(' ');
            }
            text.push_str(word);
            before = spacing;
        }
        Ok(())
    }

    /// Appends a phrase's key, which is [`Tokenizer::key`] of its spelling.
    pub fn key(&self, ids: impl IntoIterator<Item = WordId>, key: &mut String) -> Checked<()> {
        let start = key.len();
        if self.join_for_key(ids, key)? {
            self.0.tokenizer.fold_from(start, key);
        }
        Ok(())
    }

    /// Appends [`Tokenizer::cased_key`] of a phrase's spelling.
    pub fn cased_key(
        &self,
        ids: impl IntoIterator<Item = WordId>,
        key: &mut String,
    ) -> Checked<()> {
        self.join_for_key(ids, key).map(drop)
    }

    /// Appends a cased key, and returns whether folding would change it.
    fn join_for_key(
        &self,
        ids: impl IntoIterator<Item = WordId>,
        key: &mut String,
    ) -> Checked<bool> {
        let (mut before, mut needs_folding) = (Spacing::START, false);
        for id in ids {
            let (spacing, word) = self.entry(id)?;
            if before.key_has_space_before(spacing) {
                key.push(' ');
            }
            key.push_str(word);
            needs_folding |= spacing.contains(Spacing::NEEDS_FOLDING);
            before = spacing;
        }
        Ok(needs_folding)
    }

    fn from_sections(sections: Sections) -> Checked<Self> {
        let &[id, verbatim] = sections.get(RULES)?.all::<u8>()? else { return Err(Damaged) };
        let orthography = orthography_with_id(id).ok_or(Damaged)?;
        let words = Records::open(&sections, WORDS)?;
        Ok(Self(Arc::new(Tables {
            tokenizer: Tokenizer { orthography, verbatim: verbatim != 0 },
            pages: Pages::new(&words),
            words,
            counts: sections.get(COUNTS).unwrap_or_default(),
            slots: sections.get(SLOTS).unwrap_or_default(),
            sections,
        })))
    }

    fn store_except(&self, left_out: &[&str], sections: &mut Sections, name: &str) {
        for (part, section) in self.0.sections.iter().filter(|(part, _)| !left_out.contains(part)) {
            sections.insert(format!("{name}.{part}"), section.clone());
        }
    }

    #[inline]
    fn entry(&self, id: WordId) -> Checked<(Spacing, &str)> {
        self.0.pages.word(&self.0.words, id)
    }

    /// The first word in the probe sequence of `word` that passes `test`.
    fn find_where(&self, word: &str, test: impl Fn(&str) -> bool) -> Checked<Option<WordId>> {
        for slot in probes(self.0.tokenizer, word, self.0.slots.count::<WordId>()) {
            match self.0.slots.item(slot)? {
                WordId::NONE => return Ok(None),
                id if test(self.word(id)?) => return Ok(Some(id)),
                _ => {}
            }
        }
        Err(Damaged)
    }
}

/// The slots to try for `word`, in a table whose size is a power of two.
fn probes(tokenizer: Tokenizer, word: &str, slots: usize) -> impl Iterator<Item = usize> + use<> {
    let hash = if tokenizer.is_folded(word) {
        xxh3_64(word.as_bytes())
    } else {
        let mut folded = String::new();
        tokenizer.fold(word, &mut folded);
        xxh3_64(folded.as_bytes())
    };
    (0..slots).map(move |step| (hash as usize).wrapping_add(step) & (slots - 1))
}
