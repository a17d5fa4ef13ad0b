//! Whether a sentence joins two of its verbs, or contrasts them.

use super::Graph;
use super::labels::Role;
use super::tree::is_any;
use crate::corpus::conllu::Token;

/// The most words between two verbs that share their nouns: "sign and then ratify".
const MAX_JOINING_WORDS: usize = 2;
/// A marker such as "rather than" is among so many words before its verb.
const MARKER_REACH: usize = 4;

/// Verbs that are further apart are not compared.
pub(crate) const MAX_VERB_DISTANCE: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coordination {
    /// Both are done: "protect and promote".
    Partners,
    /// They are told apart, which nobody does with synonyms (Lin et al. 2003).
    Contrast,
}

impl Graph {
    /// How the sentence relates a verb to a later one, if it does.
    pub fn coordination(
        &self,
        tokens: &[Token],
        first: usize,
        later: usize,
    ) -> Option<Coordination> {
        let between = &tokens[first + 1..later];
        let has = |words: &[&str]| between.iter().any(|token| is_any(token.form, words));
        let are_joined = between.len() <= MAX_JOINING_WORDS;
        if are_joined && has(&["and"]) && self.object(first).is_none_or(|object| object > later) {
            return Some(Coordination::Partners);
        }
        let are_conjuncts = self.nodes[later].role == Role::Conjunct
            && self.first_conjunct(later) == self.first_conjunct(first);
        let one_is_negated = self.nodes[first].negated != self.nodes[later].negated;
        let is_contrast = (are_joined && has(&["or", "nor"]))
            || (are_conjuncts && (one_is_negated || has(&["but"])))
            || [first, later].into_iter().any(|verb| is_passed_over(tokens, verb))
            || self.repeats_object(tokens, first, later);
        is_contrast.then_some(Coordination::Contrast)
    }

    /// As in "back this motion and reject that motion", and "open a file or close it".
    fn repeats_object(&self, tokens: &[Token], first: usize, later: usize) -> bool {
        let [Some(object), Some(again)] = [first, later].map(|verb| self.object(verb)) else {
            return false;
        };
        object != again
            && (tokens[object].lemma == tokens[again].lemma
                || is_any(tokens[again].form, &["it", "them"]))
    }
}

/// Whether a verb follows "rather than" or "instead of".
fn is_passed_over(tokens: &[Token], verb: usize) -> bool {
    let before = &tokens[verb.saturating_sub(MARKER_REACH)..verb];
    before.windows(2).any(|pair| {
        is_any(pair[0].form, &["rather", "instead"]) && is_any(pair[1].form, &["than", "of"])
    })
}
