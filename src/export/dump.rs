//! The whole table, in order of key.

use std::io::Write;

use super::AnswerFormat;
use crate::graph::PhraseId;
use crate::index::Index;
use crate::parallel::{chunks, map_in_order};
use crate::query::{Lookup, QueryOptions};
use crate::store::Checked;
use crate::{Error, Result};

const PHRASES_PER_TASK: usize = 4096;

impl Index {
    /// Writes every phrase that has an answer, with the answer that a query for it gets.
    pub fn dump(
        &self,
        options: &QueryOptions,
        format: AnswerFormat,
        mut out: impl Write + Send,
    ) -> Result<()> {
        self.searcher(options)?;
        map_in_order(
            chunks(self.graph.phrase_count(), PHRASES_PER_TASK),
            || (self.searcher(options).expect("the options were checked above"), Lookup::new(self)),
            |(searcher, lookup), phrases| {
                let (mut bytes, mut text) = (Vec::new(), String::new());
                for phrase in phrases.start as PhraseId..phrases.end as PhraseId {
                    let paraphrases = searcher.answer_for(phrase)?;
                    if !paraphrases.is_empty()
                        && self.checked(self.spell_if_reachable(phrase, lookup, &mut text))?
                    {
                        format.write(&mut bytes, &text, paraphrases);
                    }
                }
                Ok(bytes)
            },
            |bytes| out.write_all(&bytes).map_err(Error::Output),
        )?;
        out.flush().map_err(Error::Output)
    }

    /// Spells `phrase`, and returns whether a query for that text finds it and not a variant.
    fn spell_if_reachable(
        &self,
        phrase: PhraseId,
        lookup: &mut Lookup,
        text: &mut String,
    ) -> Checked<bool> {
        text.clear();
        self.spell(phrase, text)?;
        let is_usual = phrase == 0 || !self.graph.phrase(phrase - 1)?.has_variant;
        Ok(is_usual || lookup.find(text)? == Some(phrase))
    }
}
