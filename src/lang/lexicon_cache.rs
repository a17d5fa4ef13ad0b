//! Provisional word numbers, handed out to many threads at once.
//!
//! Which word gets which number depends on timing, so nothing that is kept may depend on it.

use std::sync::Mutex;

use super::{Interner, Symbol};
use crate::parallel::lock;

/// The words that a thread remembers before it starts afresh.
const CACHED_WORDS: usize = 1 << 17;

/// One thread's cache of a shared interner. It takes the lock only for words that are new to it.
pub(crate) struct LexiconCache<'a> {
    shared: &'a Mutex<Interner>,
    seen: Interner,
    shared_ids: Vec<Symbol>,
}

impl<'a> LexiconCache<'a> {
    pub fn new(shared: &'a Mutex<Interner>) -> Self {
        Self { shared, seen: Interner::default(), shared_ids: Vec::new() }
    }

    #[inline]
    pub fn id(&mut self, word: &str) -> Symbol {
        match self.seen.find(word) {
            Some(own) => self.shared_ids[own as usize],
            None => self.fetch(word),
        }
    }

    fn fetch(&mut self, word: &str) -> Symbol {
        if self.seen.len() == CACHED_WORDS {
            *self = Self::new(self.shared);
        }
        let id = lock(self.shared).intern(word);
        self.seen.intern(word);
        self.shared_ids.push(id);
        id
    }
}
