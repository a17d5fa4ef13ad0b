//! Provisional word numbers, handed out to many threads at once.
//!
//! Which word gets which number depends on timing, so nothing that is kept may depend on it.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use super::{Interner, Symbol};

/// The words that a thread remembers before it starts afresh.
const CACHED_WORDS: usize = 1 << 17;

/// An interner that threads add to. Only a word that is new to all of them makes the others wait.
#[derive(Default)]
pub(crate) struct SharedInterner(RwLock<Interner>);

impl SharedInterner {
    pub fn intern(&self, word: &str) -> Symbol {
        let known = self.read().find(word);
        known.unwrap_or_else(|| self.0.write().unwrap_or_else(PoisonError::into_inner).intern(word))
    }

    pub fn read(&self) -> RwLockReadGuard<'_, Interner> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn into_inner(self) -> Interner {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's cache of a [`SharedInterner`]. It takes the lock only for words that are new to it.
pub(crate) struct LexiconCache<'a> {
    shared: &'a SharedInterner,
    seen: Interner,
    shared_ids: Vec<Symbol>,
}

impl<'a> LexiconCache<'a> {
    pub fn new(shared: &'a SharedInterner) -> Self {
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
        let id = self.shared.intern(word);
        self.seen.intern(word);
        self.shared_ids.push(id);
        id
    }
}
