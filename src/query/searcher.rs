//! Many queries with the same options.

use std::fmt;

use super::answer::{Paraphrase, Substitute};
use super::missing::{Missing, diagnose};
use super::request::Query;
use super::worker::Worker;
use crate::index::Index;
use crate::rank::QueryOptions;
use crate::{Error, Result};

self_cell::self_cell! {
    struct OwnedWorker {
        owner: (Index, QueryOptions),
        #[not_covariant]
        dependent: Worker,
    }
}

/// Answers queries with fixed options, and reuses its memory between them. Make one per thread.
///
/// It holds a handle on its index, so it may be stored or sent to another thread.
pub struct Searcher(OwnedWorker);

impl Searcher {
    pub(super) fn new(index: &Index, options: &QueryOptions) -> Result<Self> {
        let owner = (index.clone(), options.clone());
        OwnedWorker::try_new(owner, |(index, options)| Worker::new(index, options)).map(Self)
    }

    /// The index that it asks.
    pub fn index(&self) -> &Index {
        &self.0.borrow_owner().0
    }

    /// The options that it answers by.
    pub fn options(&self) -> &QueryOptions {
        &self.0.borrow_owner().1
    }

    /// The paraphrases of a phrase, best first. If there are none, [`Self::why_missing`] says why.
    ///
    /// [`Rank::Probability`](crate::Rank::Probability) is the plain formula, and ignores a sentence.
    ///
    /// # Errors
    ///
    /// [`Error::Request`] if the query's sentence lacks its phrase, and
    /// [`Error::Unsupported`] if the index can't weigh a sentence.
    #[inline]
    pub fn query<'q>(&mut self, query: impl Into<Query<'q>>) -> Result<&[Paraphrase]> {
        self.with_worker(|worker| worker.answer(&query.into()))
    }

    /// The paraphrases of `phrase` as it stands in `sentence`. See [`Query::in_context`].
    pub fn query_in_context(&mut self, phrase: &str, sentence: &str) -> Result<&[Paraphrase]> {
        self.query(Query::new(phrase).in_context(sentence))
    }

    /// Visits the position and the answer of each query, in order, until `visit` fails. A reranker
    /// is faster this way than with one query at a time.
    pub fn query_each(
        &mut self,
        queries: &[Query],
        visit: impl FnMut(usize, Result<&[Paraphrase]>) -> Result<()>,
    ) -> Result<()> {
        self.with_worker(|worker| worker.answer_each(queries, visit))
    }

    /// The paraphrases of a phrase in its sentence, each as it would be written there.
    ///
    /// # Errors
    ///
    /// As for [`Self::query`], and if the query has no sentence.
    pub fn substitutes(&mut self, query: &Query) -> Result<Vec<Substitute>> {
        self.with_worker(|worker| worker.substitutes(query))
    }

    /// Says why [`Self::query`] finds nothing for `phrase`, and suggests phrases near it.
    ///
    /// # Errors
    ///
    /// [`Error::Request`] if the phrase has paraphrases.
    pub fn why_missing(&mut self, phrase: &str) -> Result<Missing> {
        if !self.query(phrase)?.is_empty() {
            return Err(Error::Request("the phrase has paraphrases".into()));
        }
        self.with_worker(|worker| worker.index.checked(diagnose(worker, phrase)))
    }

    #[inline]
    pub(super) fn with_worker<'s, T>(
        &'s mut self,
        work: impl for<'a> FnOnce(&'s mut Worker<'a>) -> T,
    ) -> T {
        self.0.with_dependent_mut(|_, worker| work(worker))
    }
}

impl fmt::Debug for Searcher {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Searcher").field(self.index()).field(self.options()).finish()
    }
}
