//! What a model is asked, and what it answers.

use crate::Result;

/// Some words of a sentence, and others that might stand there.
#[derive(Clone, Debug)]
pub(crate) struct Blank<'s> {
    pub before: &'s str,
    pub text: &'s str,
    pub after: &'s str,
    /// As they would be written there.
    pub candidates: Vec<String>,
    /// How many words the model should propose, at most.
    pub proposals: usize,
    /// Whether the model sees the sentence whole before it sees the blank. It then looks for words
    /// of the same meaning, and otherwise for any that fit.
    pub is_primed: bool,
}

/// How well some words fill a blank.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reading {
    /// How many pieces of the model's vocabulary they take.
    pub pieces: usize,
    /// The mean of ln p over those.
    pub mean: f32,
    /// ln p of the first.
    pub first: f32,
    /// How many pieces of the vocabulary are likelier than the first.
    pub rank: usize,
    /// The cosine of their input embeddings and those of the blank's own words.
    pub cosine: f32,
}

/// The answer for one [`Blank`].
#[derive(Debug, PartialEq)]
pub(crate) struct Filling {
    /// For the blank's own words.
    pub own: Reading,
    /// ln p of the likeliest piece that is not the first of those.
    pub best_other: f32,
    /// For each candidate.
    pub candidates: Vec<Reading>,
    /// The likeliest words that are one piece each.
    pub proposals: Vec<(String, Reading)>,
}

/// Runs a model.
pub(crate) trait Fill: Send + Sync {
    /// The answer for each blank. It does not depend on the other blanks.
    fn fill(&self, blanks: &[Blank]) -> Result<Vec<Filling>>;

    /// Whether its vocabulary is that of many languages.
    fn is_multilingual(&self) -> bool;
}
