//! The words of an ARPA file, numbered from the likeliest down.

use std::path::Path;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::arpa::{ArpaReader, Block, Entry, Problem, quoted};
use crate::corpus::BadLines;
use crate::index::lm::Word;
use crate::index::lm::layout::{MAX_NGRAMS, WORD_LIST};
use crate::lang::{Tokenizer, Vocabulary};
use crate::store::Sections;
use crate::{Error, Result};

pub(super) struct Unigrams {
    ids: HashMap<Box<[u8]>, Word>,
    /// By word.
    pub entries: Vec<Entry>,
    /// The probability of the least likely word that is possible at all.
    pub rarest: f32,
}

impl Unigrams {
    /// Reads up to the first block that has longer n-grams too, and returns that as well.
    pub fn read(reader: &mut ArpaReader, path: &Path) -> Result<(Self, Option<Block>)> {
        let mut unigrams = Vec::new();
        let mut bad_lines = BadLines::default();
        let mut last_block = None;
        while last_block.is_none()
            && let Some(block) = reader.next_block()?
        {
            for (number, _, line) in block.ngrams().filter(|(_, order, _)| *order == 1) {
                // A stray word that isn't UTF-8 stays in the model, where no token can match it.
                bad_lines.admit(number, str::from_utf8(line).map_err(|_| line));
                let mut spelling = Box::default();
                let entry = Entry::parse(line, 1, |word| {
                    spelling = word.into();
                    Ok(())
                });
                let entry = entry.map_err(|problem| Error::input(path, Some(number), problem))?;
                unigrams.push((spelling, entry));
            }
            if unigrams.len() > MAX_NGRAMS {
                return Err(Error::input(path, None, format!("more than {MAX_NGRAMS} words")));
            }
            let has_longer = block.ngrams().any(|(_, order, _)| order > 1);
            last_block = has_longer.then_some(block);
        }
        bad_lines.check(path)?;
        Ok((Self::number(unigrams), last_block))
    }

    fn number(mut unigrams: Vec<(Box<[u8]>, Entry)>) -> Self {
        unigrams.sort_by(|(_, a), (_, b)| b.probability.total_cmp(&a.probability));
        let possible =
            unigrams.iter().map(|(_, entry)| entry).rfind(|entry| !entry.is_impossible());
        let rarest = possible.map_or(1.0, |entry| entry.probability);

        let reserved = [
            ("<unk>", Word::UNKNOWN),
            ("<UNK>", Word::UNKNOWN),
            ("<s>", Word::BEGIN),
            ("</s>", Word::END),
        ];
        let mut ids: HashMap<Box<[u8]>, _> =
            reserved.into_iter().map(|(name, word)| (name.as_bytes().into(), word)).collect();
        let mut entries = vec![None; Word::RESERVED];
        for (spelling, entry) in unigrams {
            let word = *ids.entry(spelling).or_insert_with(|| {
                entries.push(None);
                Word(entries.len() as u32 - 1)
            });
            entries[word.index()].get_or_insert(entry);
        }
        // A closed vocabulary has no `<unk>`. Users' sentences have unknown words all the same.
        let missing = Entry { probability: rarest, backoff: 1.0 };
        let entries = entries.into_iter().map(|entry| entry.unwrap_or(missing)).collect();
        Self { ids, entries, rarest }
    }

    /// Reads a longer n-gram's line, and leaves its words in `ngram`.
    pub fn parse(
        &self,
        line: &[u8],
        order: usize,
        ngram: &mut Vec<Word>,
    ) -> Result<Entry, Problem> {
        ngram.clear();
        Entry::parse(line, order, |spelling| {
            let missing = || format!("{} is in a {order}-gram, but is no 1-gram", quoted(spelling));
            ngram.push(*self.ids.get(spelling).ok_or_else(missing)?);
            Ok(())
        })
    }

    /// Stores the ordinary words, in order, as `tokenizer` would spell them.
    pub fn store_words(&self, tokenizer: Tokenizer, sections: &mut Sections) -> Result<()> {
        let ordinary = self.ids.iter().filter(|(_, word)| !word.is_reserved());
        let mut taken = HashSet::new();
        let mut words = Vec::new();
        for (spelling, _) in ordinary.sorted_unstable_by_key(|(_, word)| **word) {
            let mut token = String::new();
            tokenizer.cased_key(str::from_utf8(spelling).unwrap_or_default(), &mut token);
            // Of "'s" and "&apos;s" the likelier is found. The other only keeps its number, under a
            // name that no token has.
            if token.is_empty() || !taken.insert(token.clone()) {
                token = format!(" {}", words.len());
            }
            words.push(token);
        }
        let falling_counts = (0..words.len() as u64).rev();
        let (list, _) =
            Vocabulary::new(tokenizer, words.iter().map(String::as_str).zip(falling_counts))?;
        list.store(sections, WORD_LIST);
        Ok(())
    }
}
