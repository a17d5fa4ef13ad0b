//! Meteor's paraphrase table: a probability, a phrase and a paraphrase, on a line each.

mod normaliser;

use hashbrown::HashSet;

use self::normaliser::Normaliser;
use super::layout::Layout;
use crate::lang::Tokenizer;
use crate::{Entries, Manifest, Paraphrase, Result};

pub(super) struct Meteor {
    normaliser: Normaliser,
    /// The dump's own, to look up the other direction of a pair.
    entries: Entries,
    /// The entry's phrase as Meteor spells it.
    normalised: String,
}

impl Meteor {
    pub fn new(manifest: &Manifest, entries: Entries) -> Self {
        let is_verbatim = manifest.pivoting.as_ref().is_some_and(|pivoting| pivoting.verbatim);
        let tokenizer = Tokenizer::new(&manifest.language, is_verbatim);
        let normaliser = Normaliser::new(&manifest.language, tokenizer);
        Self { normaliser, entries, normalised: String::new() }
    }
}

impl Layout for Meteor {
    fn takes(&mut self, phrase: &str) -> bool {
        self.normaliser.normalise(phrase).clone_into(&mut self.normalised);
        !self.normalised.is_empty()
    }

    fn write(&mut self, out: &mut Vec<u8>, phrase: &str, rows: &[Paraphrase]) -> Result<usize> {
        let Self { normaliser, entries, normalised } = self;
        let mut seen = HashSet::<_>::from([String::new(), normalised.clone()]);
        let (mut number, mut written) = (zmij::Buffer::new(), 0);
        for row in rows {
            let paraphrase = normaliser.normalise(&row.text);
            let is_word_for_word = !normalised.contains(' ') && !paraphrase.contains(' ');
            if !seen.insert(paraphrase.to_owned())
                || is_word_for_word && is_written_reversed(entries, phrase, row)?
            {
                continue;
            }
            for line in [number.format(row.probability), normalised, paraphrase] {
                out.extend_from_slice(line.as_bytes());
                out.push(b'\n');
            }
            written += 1;
        }
        Ok(written)
    }
}

/// Whether the dump has the pair the other way round too, and more probably so.
///
/// Meteor uses an entry in both directions. Given two words in both orders, it matches them only
/// beside other matches, so such a pair is written once.
fn is_written_reversed(entries: &mut Entries, phrase: &str, row: &Paraphrase) -> Result<bool> {
    let merit = |row: &Paraphrase| (row.probability, row.text.to_lowercase());
    Ok(entries.get(&row.text)?.iter().any(|back| back.text == phrase && merit(back) > merit(row)))
}
