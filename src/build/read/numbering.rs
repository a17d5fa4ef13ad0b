//! From one language's drafts to its vocabulary and its text in final numbers.

use std::sync::Mutex;

use super::casing::Truecaser;
use super::compounds::find_compounds;
use super::draft::{Compound, Draft};
use super::request::Job;
use crate::Result;
use crate::lang::{Interner, Symbol, Tokenizer, Vocabulary, WordId, base_language};
use crate::parallel::lock;
use crate::store::{Ragged, RaggedSpool, Rows};

/// What has been read of one language.
pub(super) struct Language {
    pub code: String,
    pub tokenizer: Tokenizer,
    pub lexicon: Mutex<Interner>,
    pub drafts: Vec<Draft>,
}

/// What a draft becomes.
pub(super) struct NumberedText {
    pub words: Ragged<WordId>,
    /// The compounds that were joined, which links must follow.
    pub compounds: Option<Ragged<Compound>>,
}

impl Language {
    pub fn new(code: &str, verbatim: bool) -> Self {
        let tokenizer = Tokenizer::new(code, verbatim);
        Self { code: code.to_owned(), tokenizer, lexicon: Mutex::default(), drafts: Vec::new() }
    }

    /// Its code, without a region or script.
    pub fn base(&self) -> String {
        base_language(&self.code)
    }

    /// The memory that its words take so far.
    pub fn lexicon_bytes(&self) -> usize {
        lock(&self.lexicon).heap_size()
    }

    /// Decides compounds and case from all drafts together, and renumbers each in turn.
    pub fn number(self, job: Job) -> Result<(Vocabulary, std::vec::IntoIter<NumberedText>)> {
        let Self { tokenizer, lexicon, mut drafts, .. } = self;
        let mut lexicon = std::mem::take(&mut *lock(&lexicon));
        find_compounds(tokenizer, &mut lexicon, &mut drafts, job)?;
        let truecaser = Truecaser::learn(tokenizer, &lexicon, &drafts, job)?;

        let mut counts = vec![0; lexicon.len()];
        for draft in &drafts {
            truecaser.scan(draft, job, std::convert::identity, |rows| {
                rows.items.iter().for_each(|&form| counts[form as usize] += 1);
                Ok(())
            })?;
        }
        let used = || (0..lexicon.len()).filter(|&id| counts[id] > 0);
        let words = used().map(|id| (lexicon.word(id as Symbol), counts[id]));
        let (vocabulary, ranks) = Vocabulary::new(tokenizer, words)?;
        let mut final_ids = vec![WordId::NONE; lexicon.len()];
        used().zip(ranks).for_each(|(id, rank)| final_ids[id] = rank);

        let mut texts = Vec::new();
        for draft in drafts {
            let mut spool = RaggedSpool::new(job.scratch);
            let append = |rows: Rows<WordId>| spool.append(&rows);
            truecaser.scan(&draft, job, |form| final_ids[form as usize], append)?;
            texts.push(NumberedText { words: spool.finish()?, compounds: draft.compounds });
        }
        Ok((vocabulary, texts.into_iter()))
    }
}
