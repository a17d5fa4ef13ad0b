//! Which spans of a sentence may be phrases, going by their words alone.

use std::ops::Range;

use super::{Edges, Rules};
use crate::index::graph::Code;
use crate::lang::function_words::has_function_rank;
use crate::lang::{Kind, Vocabulary, WordId};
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
}

impl Role {
    const ANYWHERE: Self = Self { first: true, last: true, inside: true, unlinked: true };

    /// For each word of the source language.
    pub fn of_sources(vocabulary: &Vocabulary, rules: Rules) -> Checked<Vec<Self>> {
        let role = |word| {
            if rules.keeps_punctuation {
                return Ok(Self::ANYWHERE);
            }
            let kind = vocabulary.kind(word)?;
            Ok(Self {
                first: !matches!(kind, Kind::Punctuation | Kind::Enclitic),
                last: kind != Kind::Punctuation,
                inside: !CLAUSE_MARKS.contains(&vocabulary.word(word)?),
                ..Self::ANYWHERE
            })
        };
        vocabulary.ids().map(role).collect()
    }

    /// For each word of a pivot language.
    pub fn of_pivots(vocabulary: &Vocabulary, rules: Rules) -> Checked<Vec<Self>> {
        let role = |word: WordId| {
            let at_edge = rules.keeps_punctuation || vocabulary.kind(word)? != Kind::Punctuation;
            let unlinked = rules.edges != Edges::Mixed || !has_function_rank(word);
            Ok(Self { first: at_edge, last: at_edge, unlinked, ..Self::ANYWHERE })
        };
        vocabulary.ids().map(role).collect()
    }
}

/// A sentence, ready to have phrases cut out of it.
#[derive(Default)]
pub(super) struct Encoded {
    code: Vec<u8>,
    starts: Vec<usize>,
    roles: Vec<Role>,
}

impl Encoded {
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
