//! From one language's drafts to its vocabulary and its text in final numbers.

use std::sync::Mutex;

use super::casing::Casing;
use super::compounds::join_compounds;
use super::draft::{Draft, Joins};
use crate::Result;
use crate::lang::Symbol;
use crate::lang::{Interner, Tokenizer, Vocabulary, WordId, base_language};
use crate::parallel::lock;
use crate::store::{Ragged, RaggedSpool, Rows, Scratch};

/// What has been read of one language.
pub(super) struct Language {
    /// Its code, without a region or script.
    pub base: String,
    pub tokenizer: Tokenizer,
    pub lexicon: Mutex<Interner>,
    pub drafts: Vec<Draft>,
}

/// What a draft becomes.
pub(super) struct Side {
    pub words: Ragged<WordId>,
    /// The joins that were made, for links to follow.
    pub joins: Joins,
}

impl Language {
    pub fn new(code: &str, verbatim: bool) -> Self {
        let tokenizer = Tokenizer::new(code, verbatim);
        Self { base: base_language(code), tokenizer, lexicon: Mutex::default(), drafts: Vec::new() }
    }

    /// The memory that its words take so far.
    pub fn lexicon_bytes(&self) -> usize {
        lock(&self.lexicon).heap_size()
    }

    /// Settles compounds and case on the evidence of all drafts, and renumbers each in turn.
    pub fn number(self, scratch: &Scratch) -> Result<(Vocabulary, Vec<Side>)> {
        let Self { tokenizer, lexicon, mut drafts, .. } = self;
        let mut lexicon = std::mem::take(&mut *lock(&lexicon));
        join_compounds(tokenizer, &mut lexicon, &mut drafts, scratch)?;
        let casing = Casing::learn(tokenizer, &lexicon, &drafts)?;

        let counts = count_forms(&casing, &drafts, lexicon.len())?;
        let used = || (0..lexicon.len()).filter(|&id| counts[id] > 0);
        let words = used().map(|id| (lexicon.word(id as Symbol), counts[id]));
        let (vocabulary, ranks) = Vocabulary::new(tokenizer, words)?;
        let mut final_ids = vec![WordId::NONE; lexicon.len()];
        used().zip(ranks).for_each(|(id, rank)| final_ids[id] = rank);

        let sides = drafts.into_iter().map(|draft| renumber(draft, &casing, &final_ids, scratch));
        Ok((vocabulary, sides.collect::<Result<_>>()?))
    }
}

fn count_forms(casing: &Casing, drafts: &[Draft], words: usize) -> Result<Vec<u64>> {
    let mut counts = vec![0; words];
    for draft in drafts {
        draft.scan(
            |buffers, style, words, forms: &mut Vec<Symbol>| {
                forms.extend(casing.recase(style, words, buffers))
            },
            |forms| {
                forms.iter().for_each(|&form| counts[form as usize] += 1);
                Ok(())
            },
        )?;
    }
    Ok(counts)
}

fn renumber(
    draft: Draft,
    casing: &Casing,
    final_ids: &[WordId],
    scratch: &Scratch,
) -> Result<Side> {
    let mut spool = RaggedSpool::new(scratch);
    draft.scan(
        |buffers, style, words, rows: &mut Rows<WordId>| {
            let forms = casing.recase(style, words, buffers);
            rows.push(forms.iter().map(|&form| final_ids[form as usize]));
        },
        |rows| spool.append(&rows),
    )?;
    Ok(Side { words: spool.finish()?, joins: draft.joins })
}
