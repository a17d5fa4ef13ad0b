//! Writes the tables that every index of finished lists alone has.

use itertools::Itertools;

use crate::Result;
use crate::index::Relation;
use crate::index::graph::{Code, KeyPart, KeyPrefix, KeysSpool, Phrase, PhraseId, table};
use crate::index::listings::RELATIONS;
use crate::index::lists::{self, Extent, List, Ranked};
use crate::index::phrasebook::SOURCE_WORDS;
use crate::index::spelling::write_spelling;
use crate::lang::{Vocabulary, WordId};
use crate::store::{RecordsSpool, Scratch, Sections};

/// A look-up checks the whole of the part that its key lies in.
const KEYS_PER_PART: usize = 1 << 15;

/// Takes phrases in order of key, and numbers them from 0.
pub(super) struct ListingsSpool {
    phrases: RecordsSpool,
    lists: RecordsSpool,
    relations: RecordsSpool,
}

impl ListingsSpool {
    pub fn new() -> Self {
        let new = || RecordsSpool::new(&Scratch::unlimited());
        Self { phrases: new(), lists: new(), relations: new() }
    }

    /// `has_variant` says that the next phrase has the same key. The `rows` are best first.
    pub fn push(
        &mut self,
        words: &[WordId],
        count: f32,
        has_variant: bool,
        rows: impl Iterator<Item = (Ranked, Relation)>,
    ) -> Result<()> {
        let (mut code, mut phrase, mut list) = (Vec::new(), Vec::new(), Vec::new());
        Code::push(&mut code, words);
        Phrase::write(&mut phrase, Code(&code), 0, [(0, count)].into_iter());
        if has_variant {
            Phrase::mark_variant(&mut phrase);
        }
        let (rows, relations): (Vec<_>, Vec<_>) = rows.map(|(row, it)| (row, it as u8)).unzip();
        List { extent: Extent::All, has_only_other_words: false, rows: &rows[..] }.write(&mut list);
        self.phrases.push(&phrase)?;
        self.lists.push(&list)?;
        self.relations.push(&relations)
    }

    /// `keys` ascend, each with the phrase that it finds.
    pub fn finish(self, vocabulary: &Vocabulary, keys: &[(String, PhraseId)]) -> Result<Sections> {
        let mut sections = Sections::default();
        let (mut spool, mut part, mut len) =
            (KeysSpool::new(&Scratch::unlimited()), KeyPart::new(), 0);
        for (_, group) in &keys.iter().chunk_by(|(key, _)| KeyPrefix::of(key.as_bytes())) {
            if len >= KEYS_PER_PART {
                spool.append(std::mem::replace(&mut part, KeyPart::new()))?;
                len = 0;
            }
            for (key, phrase) in group {
                part.insert(key.as_bytes(), *phrase)?;
                len += 1;
            }
        }
        spool.append(part)?;
        spool.finish(&mut sections)?;
        vocabulary.store(&mut sections, SOURCE_WORDS);
        write_spelling(vocabulary, &mut sections)?;
        self.phrases.finish(&mut sections, table::PHRASES)?;
        self.lists.finish(&mut sections, lists::TABLE)?;
        self.relations.finish(&mut sections, RELATIONS)?;
        Ok(sections)
    }
}
