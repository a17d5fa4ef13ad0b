//! From one language's drafts to its vocabulary and its text in final numbers.

use serde::{Deserialize, Serialize};

use super::casing::Truecaser;
use super::compounds::find_compounds;
use super::draft::{Compound, Draft};
use super::request::Job;
use crate::Result;
use crate::lang::{SharedInterner, Symbol, Tokenizer, Vocabulary, WordId, base_language};
use crate::store::{Ragged, RaggedSpool, Rows};

/// What has been read of one language.
#[derive(Serialize, Deserialize)]
pub(super) struct Language {
    pub code: String,
    verbatim: bool,
    #[serde(with = "super::saved::lexicon")]
    pub lexicon: SharedInterner,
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
        Self { code: code.to_owned(), verbatim, lexicon: <_>::default(), drafts: Vec::new() }
    }

    pub fn tokenizer(&self) -> Tokenizer {
        Tokenizer::new(&self.code, self.verbatim)
    }

    /// Takes over the words and drafts of another reading of this language.
    pub fn merge(&mut self, mut other: Self, job: Job) -> Result<()> {
        if self.lexicon.read().len() == 0 {
            self.lexicon = other.lexicon;
        } else {
            let words = other.lexicon.into_inner();
            let symbols: Vec<_> = words.words().map(|word| self.lexicon.intern(word)).collect();
            for draft in &mut other.drafts {
                let mut spool = RaggedSpool::new(job.scratch);
                let renumber = |(): &mut (), _, words: &[Symbol], rows: &mut Rows<Symbol>| {
                    rows.push(words.iter().map(|&word| symbols[word as usize]));
                };
                draft.scan(|| (), renumber, |rows| spool.append(&rows))?;
                draft.words = spool.finish()?;
            }
        }
        self.drafts.append(&mut other.drafts);
        Ok(())
    }

    /// Its code, without a region or script.
    pub fn base(&self) -> String {
        base_language(&self.code)
    }

    /// The memory that its words take so far.
    pub fn lexicon_bytes(&self) -> usize {
        self.lexicon.read().heap_size()
    }

    /// Decides compounds and case from all drafts together, and renumbers each in turn.
    pub fn number(self, job: Job) -> Result<(Vocabulary, std::vec::IntoIter<NumberedText>)> {
        let tokenizer = self.tokenizer();
        let Self { lexicon, mut drafts, .. } = self;
        let mut lexicon = lexicon.into_inner();
        find_compounds(tokenizer, &mut lexicon, &mut drafts, job)?;
        let truecaser = Truecaser::learn(tokenizer, &lexicon, &drafts)?;

        let counts = truecaser.count_forms(&drafts)?;
        let used = || (0..lexicon.len()).filter(|&id| counts[id] > 0);
        let words = used().map(|id| (lexicon.word(id as Symbol), counts[id]));
        let (vocabulary, ranks) = Vocabulary::new(tokenizer, words)?;
        let mut final_ids = vec![WordId::NONE; lexicon.len()];
        used().zip(ranks).for_each(|(id, rank)| final_ids[id] = rank);

        let mut texts = Vec::new();
        for draft in drafts {
            let mut spool = RaggedSpool::new(job.scratch);
            let append = |rows: Rows<WordId>| spool.append(&rows);
            truecaser.scan(&draft, |form| final_ids[form as usize], append)?;
            texts.push(NumberedText { words: spool.finish()?, compounds: draft.compounds });
        }
        Ok((vocabulary, texts.into_iter()))
    }
}
