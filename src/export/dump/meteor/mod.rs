//! Meteor's paraphrase table: a probability, a phrase and a paraphrase, on a line each.

mod normaliser;

use self::normaliser::Normaliser;
use super::Dump;
use super::layout::{Entry, Layout, Repeats};
use crate::Result;
use crate::index::graph::PhraseId;
use crate::query::{Lookup, Paraphrase, Searcher};
use crate::store::{Checked, Damaged};

pub(super) struct Meteor<'a> {
    normaliser: Normaliser,
    repeats: Repeats,
    mirrors: Mirrors<'a>,
    phrase: String,
}

impl<'a> Meteor<'a> {
    pub fn new(dump: &'a Dump) -> Result<Self> {
        let index = dump.index;
        let (lookup, searcher) = (Lookup::new(index), index.searcher(&dump.query)?);
        Ok(Self {
            normaliser: Normaliser::new(&index.manifest().language, index.tokenizer),
            repeats: Repeats::default(),
            mirrors: Mirrors { dump, lookup, searcher },
            phrase: String::new(),
        })
    }
}

impl Layout for Meteor<'_> {
    fn takes(&mut self, phrase: &str) -> bool {
        self.normaliser.normalise(phrase).clone_into(&mut self.phrase);
        !self.phrase.is_empty()
    }

    fn write(&mut self, out: &mut Vec<u8>, entry: Entry) -> Checked<usize> {
        let (mut number, mut written) = (zmij::Buffer::new(), 0);
        for row in entry.paraphrases {
            let (phrase, paraphrase) = (&*self.phrase, self.normaliser.normalise(&row.text));
            if paraphrase.is_empty()
                || paraphrase == phrase
                || !self.repeats.is_new(entry.id, paraphrase)
            {
                continue;
            }
            let is_word_for_word = !phrase.contains(' ') && !paraphrase.contains(' ');
            if is_word_for_word && self.mirrors.is_written_reversed(entry.id, row)? {
                continue;
            }
            for line in [number.format(row.probability), phrase, paraphrase] {
                out.extend_from_slice(line.as_bytes());
                out.push(b'\n');
            }
            written += 1;
        }
        Ok(written)
    }
}

/// Meteor uses an entry in both directions. Given two words in both orders, it matches them only
/// beside other matches, so such a pair is written once.
struct Mirrors<'a> {
    dump: &'a Dump<'a>,
    lookup: Lookup<'a>,
    searcher: Searcher<'a>,
}

impl Mirrors<'_> {
    /// Whether the dump has the pair the other way round too, and more probably so.
    fn is_written_reversed(&mut self, phrase: PhraseId, row: &Paraphrase) -> Checked<bool> {
        let Self { dump, lookup, searcher } = self;
        if !dump.selection.contains(row.id) || !dump.finds(lookup, &row.text, row.id)? {
            return Ok(false);
        }
        Ok(searcher.answer_for(row.id).map_err(|_| Damaged)?.iter().any(|back| {
            back.id == phrase
                && dump.filter.admits_pair(back)
                && (back.probability, phrase) > (row.probability, row.id)
        }))
    }
}
