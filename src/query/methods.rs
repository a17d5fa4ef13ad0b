//! What an index can be asked.

use super::answer::Paraphrase;
use super::completion::completions;
use super::entries::Entries;
use super::filter::EntryOptions;
use super::request::Query;
use super::searcher::Searcher;
use super::translations::{Translation, translations};
use super::worker::Worker;
use crate::index::lm::Likelihood;
use crate::index::{Index, Lookup};
use crate::lang::Tokens;
use crate::parallel::map_chunks;
use crate::rank::{QueryOptions, Ranker};
use crate::{Error, Result};

const QUERIES_PER_TASK: usize = 256;

impl Index {
    /// The best paraphrases of a phrase, whose case and spacing don't matter.
    ///
    /// For options, or for many queries in a row, use a [`Searcher`].
    pub fn query<'q>(&self, query: impl Into<Query<'q>>) -> Result<Vec<Paraphrase>> {
        let options = QueryOptions::default();
        let mut worker = Worker::new(self, &options)?;
        worker.answer(&query.into())?;
        Ok(worker.speller.paraphrases)
    }

    /// Prepares for queries with `options`.
    ///
    /// # Errors
    ///
    /// If an option is out of range, names a language that the index lacks, or has no meaning for
    /// its method.
    pub fn searcher(&self, options: &QueryOptions) -> Result<Searcher> {
        Searcher::new(self, options)
    }

    /// The answer to each query, in order. It works on all cores.
    ///
    /// # Errors
    ///
    /// That of the first query that fails. [`Searcher::query_each`] can go on past one.
    pub fn query_many<'q>(
        &self,
        queries: impl IntoIterator<Item: Into<Query<'q>>>,
        options: &QueryOptions,
    ) -> Result<Vec<Vec<Paraphrase>>> {
        let queries: Vec<_> = queries.into_iter().map(Into::into).collect();
        let answer = |worker: &mut Worker, queries: &[Query]| {
            let mut answers = Vec::new();
            worker.answer_each(queries, |_, answer| answer.map(|it| answers.push(it.to_vec())))?;
            Ok(answers)
        };
        let worker = || Worker::new(self, options);
        self.while_unchanged(|| map_chunks(&queries, QUERIES_PER_TASK, worker, answer))
    }

    /// The whole table: each phrase with the rows that a dump would write for it.
    ///
    /// # Errors
    ///
    /// As for [`Self::searcher`].
    pub fn entries(&self, options: &EntryOptions) -> Result<Entries> {
        Entries::new(self, options)
    }

    /// Up to `limit` phrases that begin with `prefix` and have a paraphrase, the most frequent first.
    pub fn complete(&self, prefix: &str, limit: usize) -> Result<Vec<String>> {
        let (phrasebook, mut ranker) = (self.phrasebook(), Ranker::new(self, &Default::default())?);
        let mut found = Vec::new();
        for phrase in self.checked(completions(phrasebook, prefix))? {
            if found.len() < limit && !self.checked(ranker.rank(phrase))?.is_empty() {
                found.push(self.checked(phrasebook.text(phrase))?);
            }
        }
        Ok(found)
    }

    /// Up to `limit` translations of `phrase`, the most frequent first. An index keeps only those
    /// that translate another phrase too.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] if the index has no pivots.
    pub fn translations(&self, phrase: &str, limit: usize) -> Result<Vec<Translation>> {
        let tables = self.tables("asking for translations")?;
        let phrase = self.checked(Lookup::new(&tables.phrasebook).find_query(phrase))?;
        self.checked(phrase.map_or(Ok(Vec::new()), |phrase| translations(tables, phrase, limit)))
    }

    /// Whether the corpus has every word of `text`, in any case.
    pub fn knows_words(&self, text: &str) -> Result<bool> {
        let (phrasebook, mut tokens) = (self.phrasebook(), Tokens::default());
        phrasebook.tokenizer.tokenize(text, &mut tokens);
        tokens.texts().try_fold(true, |are_known, word| {
            Ok(are_known && self.checked(phrasebook.vocabulary.find_usual(word))?.is_some())
        })
    }

    /// How well the language model predicts `sentence`.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] if the index has no language model.
    pub fn likelihood(&self, sentence: &str) -> Result<Likelihood> {
        let tables = self.tables("a language model").ok();
        let Some(model) = tables.and_then(|tables| tables.language_model.as_ref()) else {
            let problem = "the index has no language model; `build` adds one from sentences or \
                           `LanguageModelSource::Arpa`, unless told `LanguageModelSource::None`";
            return Err(Error::Unsupported(problem.into()));
        };
        let (phrasebook, mut tokens) = (self.phrasebook(), Tokens::default());
        phrasebook.tokenizer.tokenize(sentence, &mut tokens);
        self.checked(model.likelihood(&phrasebook.vocabulary, &tokens))
    }
}
