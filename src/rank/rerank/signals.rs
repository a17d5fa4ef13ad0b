//! What a model says of a candidate, and what the corpus says that bears on it.
//!
//! The model fills a blank where the phrase and the candidate differ. It has just read the sentence
//! whole, except for the signals that begin with `blind`. One with `own` is for the phrase's words.

use std::sync::LazyLock;

use crate::rank::{Network, signals};

signals! {
    /// 1.
    with_model,
    /// The log-odds without the model, or 0 for a word that only the model proposed.
    without_model,
    /// 1 for such a word.
    proposed,
    /// The part of `without_model` that the sentence gave.
    sentence_effect,
    /// ln p(e2|e1), down to a floor.
    pivoted,

    /// The mean ln p of the candidate's pieces.
    likelihood,
    own_likelihood,
    /// `likelihood` again, for a candidate of several pieces, which one mask does no justice.
    split_likelihood,
    /// And for a proposed word.
    proposed_likelihood,
    /// ln p of its first piece.
    first_piece,
    /// ln p of the model's first choice, other than the phrase.
    best_likelihood,
    /// ln of its first piece's place among the model's choices.
    rank,
    /// The cosine of the model's embeddings of the two.
    embedding,
    /// ln of its pieces.
    pieces,
    own_pieces,

    /// 1 if the model has also read the blank blind. Else the next five are 0.
    blind,
    /// How far the mean ln p of its pieces is below that of the phrase's.
    blind_loss,
    /// How far it is above.
    blind_gain,
    /// How far ln p of its first piece is above that of the phrase's.
    blind_first_piece,
    /// As `rank`.
    blind_rank,
    blind_own_rank,

    /// 1 if the blank has several words.
    long_blank,
    /// 1 if the candidate has several for it.
    long_filler,
    /// 1 if the blank is only a part of the phrase.
    part_of_phrase,
    /// 1 if the word before would change, as "a" does to "an". The model saw it unchanged.
    changes_word_before,
    /// The surprise of the rarest word that goes, in tens of bits.
    old_rarity,
    /// The same for the rarest that comes.
    filler_rarity,
    /// The cosine of their meanings, by their translations.
    translated_alike,
    /// The cosine of their neighbours in the corpus.
    used_alike,
    /// ln of how much more often than by chance they share a sentence. Opposites and siblings do,
    /// and the model can't tell those from synonyms.
    met_together,
    /// The same for being joined by a conjunction.
    listed_together,
    /// 1 if they show different inflections.
    inflected_apart,
    /// The function words that differ.
    grammar_changed,
    /// 1 if they begin with the same letters, as "silent" and "silence" do.
    same_root,
}

/// The signals of a candidate, and the weights for the model that gave them.
#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub signals: Signals,
    pub(super) is_multilingual: bool,
}

impl Verdict {
    /// What the model adds to the log-odds of being right.
    pub fn log_odds(&self) -> f32 {
        self.network().apply(self.signals.values())
    }

    /// Each signal's name, its value, and its part of [`Self::log_odds`].
    pub fn explained(&self) -> impl Iterator<Item = (&'static str, f32, f32)> {
        self.signals.explained_by(self.network())
    }

    fn network(&self) -> &'static Network {
        static NETWORKS: LazyLock<[Network; 2]> = LazyLock::new(|| {
            [include_str!("english.tsv"), include_str!("multilingual.tsv")]
                .map(|table| Network::parse(Signals::NAMES, table))
        });
        &NETWORKS[usize::from(self.is_multilingual)]
    }
}
