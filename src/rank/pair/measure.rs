//! Measures the signals of a phrase and one candidate.

use super::difference::Difference;
use super::gender::Genders;
use super::grammar::{keeps_pronouns, own_auxiliaries};
use super::join::{Scope, Support};
use super::shortlists::{ShortlistRow, Shortlists};
use super::signals::Signals;
use super::wording;
use crate::index::Relation;
use crate::index::Tables;
use crate::index::graph::{Likeness, Neighbours, Phrase};
use crate::index::words::{Meaning, Topics, Word};
use crate::lang::WordId;
use crate::rank::{flag, log_odds};
use crate::store::Checked;

/// Keeps the logarithm of a cosine finite.
const MIN_COSINE: f32 = 0.05;

/// The count at which [`Signals::rare`] is a half.
const HALF_RARE: f32 = 30.0;

/// ln of a probability that slips of alignment alone can give.
const NEXT_TO_NOTHING: f32 = -5.0;

/// Beyond this, words that are listed together are as often a set pair: "import and export".
const MAX_COORDINATED: f32 = 2.5;

/// A typo is at least this many times as rare as the right spelling.
const TYPO_RARITY: f32 = 30.0;

/// [`Signals::siblings`] begins to grow this far before sentences outweigh translations.
const SIBLING_MARGIN: f32 = 3.0;

/// How a phrase is used, within the languages that count.
#[derive(Default)]
pub(super) struct Usage<'a> {
    /// c(e)
    count: f32,
    /// The languages that have it.
    languages: u32,
    /// Its distinct translations.
    translations: u32,
    pub neighbours: Neighbours<'a>,
}

impl<'a> Usage<'a> {
    #[inline]
    pub fn of(phrase: Phrase<'a>, scope: &Scope) -> Checked<Self> {
        let (mut count, mut languages) = (0.0, 0);
        let neighbours = phrase.details(|language, total| {
            if scope.has(language) {
                count += total;
                languages += 1;
            }
        })?;
        Ok(Self { count, languages, translations: phrase.translations, neighbours })
    }
}

/// What the index says of a pair's cores.
pub(super) struct Core<'a> {
    /// c(e) of the phrase's core.
    count: f32,
    /// The row of the candidate's core, if the shortlist of the phrase's core has it.
    row: Option<ShortlistRow<'a>>,
}

impl<'a> Core<'a> {
    /// `None` unless both have a core that is shorter than the whole.
    #[inline]
    pub fn of(
        difference: &Difference,
        shortlists: &mut Shortlists<'a>,
        buffer: &mut Vec<WordId>,
    ) -> Checked<Option<Self>> {
        if !difference.is_framed() || difference.cores.iter().any(|core| core.is_empty()) {
            return Ok(None);
        }
        let [old, new] = difference.cores.map(|core| core.iter().map(|word| word.id));
        buffer.clear();
        buffer.extend(old);
        let shortlist = shortlists.of(buffer)?;
        Ok(Some(Self { count: shortlist.count, row: shortlist.row(new) }))
    }
}

/// A candidate's estimated probability beside those of the rest of the list.
pub(super) struct Rivals {
    /// As a share of the highest.
    pub of_best: f32,
    /// As a share of the sum over the candidate and its other forms.
    pub of_family: f32,
}

/// A cheap guess at a candidate's place in its list, which decides whether it is a finalist.
#[inline]
pub(super) fn promise(
    difference: &Difference,
    discounted: f32,
    candidate: &Usage,
    core: Option<&Core>,
    relation: Option<Relation>,
) -> f32 {
    const VOUCHED: f32 = 2.5;
    let is_vouched = relation.is_some() || core.is_some_and(|core| core.row.is_some());
    // p(e2|e1) weighs three times as much as p(e1|e2).
    let probability = discounted.ln() - candidate.count.ln() / 4.0;
    probability + VOUCHED * flag(is_vouched) - changed_edges(difference)
}

/// A cheap guess at the log-odds of a rare and long phrase's candidate.
///
/// The weights are those of a logistic regression on the network's own scores, rounded.
#[inline]
pub(super) fn rough_log_odds(
    difference: &Difference,
    discounted: f32,
    [phrase, candidate]: [&Usage; 2],
    core: Option<&Core>,
    relation: Option<Relation>,
) -> f32 {
    let core_score = core.and_then(|core| core.row).map(|row| row.score);
    let vouched = core_score.or(relation.map(|_| 0.0)).map_or(0.0, |score| 1.2 + 3.7 * score);
    let counts = 0.35 * phrase.count.ln() - 0.13 * candidate.count.ln();
    0.45 * discounted.ln() + counts + vouched - 0.85 * changed_edges(difference)
}

#[inline]
fn changed_edges(difference: &Difference) -> f32 {
    wording::edges(difference).as_flattened().iter().sum()
}

/// What is known of a phrase and one candidate.
pub(super) struct Pair<'a> {
    pub difference: Difference<'a>,
    /// That of the whole phrase.
    pub meaning: &'a Meaning<'a>,
    pub phrase: &'a Usage<'a>,
    pub candidate: &'a Usage<'a>,
    pub support: &'a Support,
    /// The part of the phrase's weight that is in the admitted pivots.
    pub admitted: f32,
    pub neighbours: Likeness,
    pub relation: Option<Relation>,
    pub core: Option<&'a Core<'a>>,
    pub rivals: Rivals,
}

impl Pair<'_> {
    #[inline]
    pub fn measure(&self, tables: &Tables, genders: Option<&mut Genders>) -> Checked<Signals> {
        let (traits, difference) = (&tables.words.traits, &self.difference);
        let is_far_rarer = self.candidate.count * TYPO_RARITY < self.phrase.count;
        let [loses_auxiliary, gains_auxiliary] = own_auxiliaries(tables, difference.cores);
        let mut signals = Signals {
            base: 1.0,
            rare: HALF_RARE / (HALF_RARE + self.phrase.count.min(self.candidate.count)),
            spelling: flag(self.relation == Some(Relation::Spelling)),
            inflection: flag(self.relation == Some(Relation::Inflection)),
            misspelt: flag(is_far_rarer && wording::are_a_letter_apart(traits, difference)),
            other_pronoun: flag(!keeps_pronouns(tables, difference.phrase, difference.candidate)),
            other_auxiliary: flag(loses_auxiliary && gains_auxiliary),
            one_auxiliary: flag(loses_auxiliary != gains_auxiliary),
            ..wording::signals(traits, difference)
        };
        signals.other_breaks = signals.spelling * flag(wording::break_differently(difference));
        self.translations(&mut signals);
        self.core(&mut signals);
        self.neighbours(&mut signals);
        self.meanings(tables, &mut signals)?;
        signals.agreement = flag(genders.is_some());
        signals.other_agreement = signals.agreement * signals.other_inflection;
        if let Some(words) = wording::rarest_differing(difference) {
            [signals.same_start, signals.same_end] = wording::shared_letters(traits, words);
            self.co_occurrence(tables, words, &mut signals)?;
            genders.map_or(Ok(()), |genders| agreement(genders, words, &mut signals))?;
        }
        Ok(signals)
    }

    #[inline]
    fn translations(&self, signals: &mut Signals) {
        let Self { phrase, candidate, support, rivals, .. } = self;
        let (multiword, probability) = (signals.multiword, support.unrestricted as f32);
        signals.phrase_count = phrase.count.ln();
        signals.candidate_count = candidate.count.ln();
        signals.forward = support.discounted.ln();
        signals.backward = signals.forward + signals.phrase_count - signals.candidate_count;
        signals.lead = rivals.of_best.ln();
        signals.own_form = rivals.of_family.ln();
        signals.overlap = support.overlap / (phrase.count * candidate.count).sqrt();
        signals.log_overlap = signals.overlap.ln();
        signals.senses_covered = support.covered[0] / phrase.count;
        signals.senses_shared = support.covered[1] / candidate.count;
        signals.pivots = (support.pivots as f32).ln();
        signals.languages = (support.languages.count_ones() as f32).ln();
        signals.witnesses = (phrase.languages.min(candidate.languages).max(1) as f32).ln();
        signals.one_pivot = support.top_share / probability;
        signals.own_pivots = (1.0 - multiword) * support.through_own / probability;
        signals.scant_evidence = support.evidence.max(1.0).recip();
        signals.evidence = support.evidence.max(1.0).ln();
        signals.obscure = multiword / candidate.count.max(1.0).sqrt();
        signals.commonplace = multiword * signals.candidate_count;
        signals.versatility = (candidate.translations.max(1) as f32).ln();
        signals.link_quality = (support.well_linked / support.discounted).sqrt();
        signals.phrase_link_quality = (support.phrase_well_linked / support.discounted).sqrt();
        signals.pivot_length = (support.pivot_words / probability / signals.phrase_words).ln();
        signals.chosen_sense = (support.probability as f32 / (self.admitted * probability)).ln();
    }

    #[inline]
    fn core(&self, signals: &mut Signals) {
        match self.core {
            Some(Core { row: Some(row), .. }) => {
                (signals.core_listed, signals.core_score) = (1.0, row.score);
                signals.core_log_odds = log_odds(row.score);
                signals.core_probability = row.probability.ln();
            }
            Some(Core { row: None, count }) => signals.core_refuted = count.ln_1p(),
            None => {}
        }
    }

    #[inline]
    fn neighbours(&self, signals: &mut Signals) {
        let Likeness { cosines: [left, right], content, covered, excess } = self.neighbours;
        (signals.content_neighbours, signals.neighbours_covered) = (content, covered);
        signals.left_neighbours = (left + MIN_COSINE).ln();
        signals.right_neighbours = (right + MIN_COSINE).ln();
        signals.weaker_side = left.min(right);
        signals.doubtful_neighbours =
            signals.rare * (signals.left_neighbours + signals.right_neighbours);
        let unshared = (NEXT_TO_NOTHING - signals.forward.max(signals.backward)).max(0.0);
        signals.sisters = (1.0 - signals.rare) * signals.weaker_side * unshared;
        signals.fragment = (excess * (1.0 - 1.0 / self.candidate.count.max(1.0))).powi(2);
    }

    #[inline]
    fn meanings(&self, tables: &Tables, signals: &mut Signals) -> Checked<()> {
        let (sketches, [old, new]) = (&tables.words.sketches, self.difference.cores);
        let framed = self.difference.is_framed().then(|| sketches.of(old)).transpose()?;
        let (phrase, candidate) = (framed.as_ref().unwrap_or(self.meaning), &sketches.of(new)?);
        signals.same_meaning = phrase.cosine(candidate);
        signals.rare_same_meaning = signals.rare * signals.same_meaning;
        [signals.other_start, signals.other_end] = phrase.edge_distances(candidate);
        if old.len() + new.len() > 2 {
            signals.other_edges = signals.rare * signals.other_start.max(signals.other_end);
        }
        [signals.meaning_lost, signals.meaning_added] = sketches.unmatched(old, new)?;
        Ok(())
    }

    #[inline]
    fn co_occurrence(
        &self,
        tables: &Tables,
        [one, other]: [&Word; 2],
        signals: &mut Signals,
    ) -> Checked<()> {
        let coordinated =
            tables.words.coordination.as_ref().map_or(Ok(0.0), |it| it.strength(one, other))?;
        signals.coordinated = coordinated.min(MAX_COORDINATED);
        signals.set_pair = coordinated - signals.coordinated;
        let Some(Topics { associates, .. }) = &tables.words.topics else { return Ok(()) };
        signals.same_sentence = associates.between(one.id, other.id)?;
        if signals.same_sentence > 0.0 && self.difference.is_word_for_word() {
            let together = associates.share_together([one, other], tables.vocabulary())?;
            let translated = signals.forward.max(signals.backward);
            signals.siblings = (together.ln() - translated + SIBLING_MARGIN).max(0.0);
            signals.clear_siblings = (signals.siblings - SIBLING_MARGIN).clamp(0.0, 2.0);
        }
        Ok(())
    }
}

#[inline]
fn agreement(
    genders: &mut Genders,
    [one, other]: [&Word; 2],
    signals: &mut Signals,
) -> Checked<()> {
    let (one, other) = (genders.of(one.id)?, genders.of(other.id)?);
    signals.one_gender = flag(one.is_some() != other.is_some());
    signals.other_gender = flag(one != other) - signals.one_gender;
    signals.like_forms = flag(signals.same_start >= 2.0);
    signals.other_mark = flag(signals.same_end == 0.0);
    Ok(())
}
