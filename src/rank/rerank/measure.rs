//! Measures the signals of a candidate that the model has read.

use super::signals::Signals;
use crate::index::Tables;
use crate::index::graph::PhraseId;
use crate::index::words::Word;
use crate::model::{Filling, Reading};
use crate::rank::context::{Fit, Slot};
use crate::rank::pair::{self, compare_wording, keeps_pronouns};
use crate::rank::{flag, log_odds};
use crate::store::Checked;

/// A probability counts down to this, which is that of a proposed word too.
const MIN_PROBABILITY: f32 = 1e-5;

/// The floor for the model's ln p, so that a word that it hardly knows can't dominate the score.
const MIN_LIKELIHOOD: f32 = -25.0;

/// Two words are siblings, as "loss" and "gain" are, if their coordination is above this and the
/// cosine of their sketches is below [`SIBLINGS_ALIKE`].
const SIBLINGS_LISTED: f32 = 1.0;
const SIBLINGS_ALIKE: f32 = 0.45;

/// What the model said of a candidate.
pub(super) struct Evidence<'e> {
    /// The words of the blank, and the candidate's for it.
    pub texts: [&'e str; 2],
    pub primed: (&'e Filling, Reading),
    pub blind: Option<(&'e Filling, Reading)>,
}

/// The words of a phrase and of a candidate.
pub(super) struct Pair<'a> {
    tables: &'a Tables,
    old: Vec<Word>,
    pub new: Vec<Word>,
    wording: pair::Signals,
}

impl<'a> Pair<'a> {
    pub fn new(tables: &'a Tables, phrase: PhraseId, candidate: PhraseId) -> Checked<Self> {
        let (traits, mut old, mut new) = (&tables.words.traits, Vec::new(), Vec::new());
        traits.of(tables.phrasebook.phrases.get(phrase)?.words, &mut old)?;
        traits.of(tables.phrasebook.phrases.get(candidate)?.words, &mut new)?;
        Ok(Self { tables, wording: compare_wording(traits, &old, &new), old, new })
    }

    /// Whether they are siblings, or differ in a negation, a number or a pronoun. Such a swap reads
    /// well and says something else, so the model has no say in it.
    pub fn is_contrary(&self) -> Checked<bool> {
        let pair::Signals { opposite, other_negation, other_number, .. } = self.wording;
        let sketches = &self.tables.words.sketches;
        Ok(opposite + other_negation + other_number > 0.0
            || !keeps_pronouns(self.tables, &self.old, &self.new)
            || self.coordination()? > SIBLINGS_LISTED
                && sketches.of(&self.old)?.cosine(&sketches.of(&self.new)?) < SIBLINGS_ALIKE)
    }

    /// Whether only one has a capital of its own, as the name "Brown" has beside "white".
    pub fn differs_in_case(&self) -> bool {
        self.wording.other_case > 0.0
    }

    pub fn measure(&self, slot: &Slot, fit: &Fit, evidence: &Evidence) -> Checked<Signals> {
        let Evidence { texts: [old, new], primed: (filling, reading), blind } = *evidence;
        let (wording, context) = (&self.wording, fit.signals.unwrap_or_default());
        let (likelihood, proposed) =
            (reading.mean.max(MIN_LIKELIHOOD), flag(fit.row.is_proposed()));
        let [alone, without_model] =
            if fit.row.is_proposed() { [0.0; 2] } else { [fit.row.score, fit.score].map(log_odds) };
        let mut signals = Signals {
            with_model: 1.0,
            without_model,
            proposed,
            sentence_effect: without_model - alone,
            pivoted: fit.row.probability.max(MIN_PROBABILITY).ln(),
            likelihood,
            own_likelihood: filling.own.mean.max(MIN_LIKELIHOOD),
            split_likelihood: likelihood * flag(reading.pieces > 1),
            proposed_likelihood: likelihood * proposed,
            first_piece: reading.first.max(MIN_LIKELIHOOD),
            best_likelihood: filling.best_other,
            rank: (reading.rank as f32).ln_1p(),
            embedding: reading.cosine,
            pieces: (reading.pieces as f32).ln(),
            own_pieces: (filling.own.pieces as f32).ln(),
            long_blank: flag(old.contains(' ')),
            long_filler: flag(new.contains(' ')),
            part_of_phrase: flag(old.len() < slot.occurrence.phrase.len()),
            changes_word_before: flag(fit.word_before.is_some()),
            old_rarity: wording.core_rarity,
            filler_rarity: wording.candidate_rarity,
            translated_alike: context.close_meaning,
            used_alike: context.close_neighbours,
            met_together: context.co_occurring,
            listed_together: self.coordination()?,
            inflected_apart: wording.other_inflection,
            grammar_changed: wording.function_lost + wording.function_added,
            same_root: wording.derived,
            ..Signals::default()
        };
        if let Some((Filling { own, .. }, reading)) = blind {
            signals.blind = 1.0;
            signals.blind_loss = (own.mean - reading.mean).max(0.0);
            signals.blind_gain = (reading.mean - own.mean).max(0.0);
            signals.blind_first_piece = reading.first - own.first;
            signals.blind_rank = (reading.rank as f32).ln_1p();
            signals.blind_own_rank = (own.rank as f32).ln_1p();
        }
        Ok(signals)
    }

    /// For two single words.
    fn coordination(&self) -> Checked<f32> {
        match (&self.tables.words.coordination, &self.old[..], &self.new[..]) {
            (Some(coordination), [one], [other]) => coordination.strength(one, other),
            _ => Ok(0.0),
        }
    }
}
