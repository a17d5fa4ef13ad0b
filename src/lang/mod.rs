//! What a string's tokens are: one normaliser, for corpus, query and context alike.
//!
//! A [`Tokenizer`] turns text into [`Tokens`] and into *keys*, which are the same for every
//! spacing and case of a phrase. A [`Vocabulary`] numbers the words, and turns numbers back into
//! text and keys. A [`Profile`] holds all that is known of one language.

mod chars;
mod codes;
mod cutter;
mod elision;
pub(crate) mod function_words;
mod interner;
mod joining;
mod lexicon_cache;
pub(crate) mod markup;
mod negation;
mod occurrence;
mod orthography;
mod pages;
mod profile;
mod spacing;
#[cfg(test)]
mod tests;
mod tokenizer;
mod tokens;
mod vocabulary;
mod word_id;

pub(crate) use chars::{is_mark, is_moses_escape};
pub(crate) use codes::{is_listed, language_matches, standard_code, subtags};
pub(crate) use interner::{ByteInterner, IndexSet, Interner, Symbol};
pub(crate) use lexicon_cache::{LexiconCache, SharedInterner};
pub(crate) use negation::is_negation_of;
pub(crate) use occurrence::{Finder, Occurrence};
pub(crate) use profile::{GenderMarkers, Profile, base_language, code_of_name};
pub(crate) use spacing::Kind;
pub(crate) use tokenizer::{Tokenizer, fields};
pub(crate) use tokens::Tokens;
pub(crate) use vocabulary::Vocabulary;
pub(crate) use word_id::WordId;
