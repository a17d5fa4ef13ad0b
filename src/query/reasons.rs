//! The signals that people can make sense of, in plain words.

use crate::rank::pair::Signals;
use crate::rank::{context, rerank};

/// For a pair alone, and again for its sentence.
const MAX_REASONS: usize = 3;

/// What speaks against a pair, and then for it. In each part the weightiest is first.
pub(super) fn of_pair(it: &Signals) -> impl Iterator<Item = &'static str> {
    let is_known = it.rare < 0.5;
    first_that_hold([
        (it.opposite + it.other_negation > 0.0, "one is negated and the other is not"),
        (it.other_number > 0.0, "the numbers differ"),
        (it.other_pronoun > 0.0, "the gender of a pronoun is changed, added or dropped"),
        (it.other_auxiliary > 0.0, "an auxiliary differs, and so may the tense or the mood"),
        (it.inflection > 0.0, "it is another form of the same words"),
        (it.other_gender > 0.0, "the gender differs"),
        (it.misspelt > 0.0, "it is rare and a letter away, like a typo"),
        (it.spelling > 0.0, "it is another spelling"),
        (it.clear_siblings > 0.0, "they share a sentence more often than a translation"),
        (it.core_refuted > 0.0, "the words that differ are not a likely pair"),
        (it.core_score >= 0.5, "the words that differ are a good pair too"),
        (it.scant_evidence >= 1.0, "it rests on a single shared translation"),
        (it.fragment > 0.5, "it hardly occurs without one neighbour"),
        (it.multiword * it.changed_edges() > 0.0, "a function word at an edge differs"),
        (it.meaning_lost > 0.8, "it has no word for part of the meaning"),
        (it.overlap >= 0.3, "they have much the same translations"),
        (it.overlap < 0.05, "few of their translations are the same"),
        (it.languages > 0.0, "several languages agree"),
        (is_known && it.weaker_side < 0.3, "they stand among different words"),
        (it.weaker_side > 0.6, "they stand among the same words"),
        (it.overlap >= 0.05, "some of their translations are the same"),
    ])
}

/// What a sentence adds.
pub(super) fn in_sentence(it: &context::Signals) -> impl Iterator<Item = &'static str> {
    first_that_hold([
        (it.vouched > 0.0, "the corpus has this swap beside the same words"),
        (it.seen_left + it.seen_right == 0.0, "the corpus never has it beside these neighbours"),
        (it.seen_left * it.seen_right > 0.0, "the corpus has it beside both neighbours"),
        (it.misfit > 2.0, "it avoids such neighbours"),
        (it.sense_lead > 0.25, "it suits the sentence's subject"),
        (it.sense_lead < -0.25, "others suit the sentence's subject better"),
    ])
}

/// What a model adds.
pub(super) fn of_model(it: &rerank::Signals) -> impl Iterator<Item = &'static str> {
    first_that_hold([
        (it.proposed > 0.0, "only the model proposed it, so its probability is 0"),
        (it.rank < 10f32.ln(), "it is among the model's first choices"),
        (it.rank > 1000f32.ln(), "the model would not put it here"),
    ])
}

fn first_that_hold<const N: usize>(
    reasons: [(bool, &'static str); N],
) -> impl Iterator<Item = &'static str> {
    reasons.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)).take(MAX_REASONS)
}
