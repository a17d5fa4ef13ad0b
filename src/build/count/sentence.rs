//! Which spans of a sentence may be phrases, going by their words alone.

use std::ops::Range;

use itertools::Itertools;

use super::{Edges, Rules};
use crate::index::graph::Code;
use crate::lang::function_words::has_function_rank;
use crate::lang::{Kind, Profile, Vocabulary, WordId};
use crate::store::Checked;

/// A source phrase does not reach across these.
const CLAUSE_MARKS: &[&str] =
    &[",", ";", ":", "!", "?", "(", ")", "\"", "，", "、", "。", "،", "\u{fffc}"];

/// Where in a phrase a word may stand.
#[derive(Clone, Copy)]
pub(super) struct Role {
    first: bool,
    last: bool,
    inside: bool,
    /// At an edge, though it has no link.
    unlinked: bool,
    /// It is a negation, which gets a link if it has none.
    negates: bool,
}

impl Role {
    /// For each word of a language, which is the source language or a pivot.
    pub fn of_words(
        language: &str,
        words: &Vocabulary,
        is_source: bool,
        rules: Rules,
    ) -> Checked<Vec<Self>> {
        let (is_mixed, is_filtered) = (rules.edges == Edges::Mixed, !rules.keeps_punctuation);
        let profile = Profile::of(language);
        let role = |word: WordId| {
            let (kind, text) = (words.kind(word)?, words.word(word)?);
            let at_edge = !is_filtered || kind != Kind::Punctuation;
            Ok(Self {
                first: at_edge && !(is_filtered && is_source && kind == Kind::Enclitic),
                last: at_edge,
                inside: !(is_filtered && is_source && CLAUSE_MARKS.contains(&text)),
                unlinked: is_source || !is_mixed || !has_function_rank(word),
                negates: is_mixed && is_filtered && profile.is_negation(text),
            })
        };
        words.ids().map(role).collect()
    }
}

/// A sentence, ready to have phrases cut out of it.
#[derive(Default)]
pub(super) struct Sentence {
    code: Vec<u8>,
    starts: Vec<usize>,
    roles: Vec<Role>,
    /// The positions of its negations.
    pub negations: Vec<u16>,
}

impl Sentence {
    pub fn load(&mut self, words: &[WordId], roles: &[Role]) {
        self.code.clear();
        self.starts.clear();
        self.starts.push(0);
        for &word in words {
            Code::push(&mut self.code, &[word]);
            self.starts.push(self.code.len());
        }
        self.roles.clear();
        self.roles.extend(words.iter().map(|&word| roles[word.index()]));
        self.negations.clear();
        self.negations.extend(self.roles.iter().positions(|role| role.negates).map(|at| at as u16));
    }

    /// The code of `span`, if it may be a phrase.
    #[inline]
    pub fn phrase(&self, span: &Range<usize>) -> Option<&[u8]> {
        let roles = &self.roles[span.clone()];
        let allowed =
            roles[0].first && roles[roles.len() - 1].last && roles.iter().all(|role| role.inside);
        allowed.then(|| &self.code[self.starts[span.start]..self.starts[span.end]])
    }

    /// Whether the word `at` needs no link to be the edge of a phrase.
    #[inline]
    pub fn may_be_unlinked_edge(&self, at: usize) -> bool {
        self.roles[at].unlinked
    }
}
