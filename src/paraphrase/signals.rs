//! What the ranking measures of a candidate. `weights.tsv` says how much each signal counts.

use super::difference::Difference;
use super::join::Support;
use super::network::signals;
use super::{Likely, Relation, Tables, flag, log_odds, wording};
use crate::graph::Likeness;
use crate::store::Checked;
use crate::words::Meaning;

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

/// Further languages that share a pivot say little more.
const MAX_LANGUAGES: u32 = 6;

/// ln of the words in a usual sentence.
const LOG_SENTENCE_LENGTH: f32 = 3.2;

/// [`Signals::siblings`] begins to grow this far before sentences outweigh translations.
const SIBLING_MARGIN: f32 = 3.0;

signals! {
    weights: "weights.tsv";

    /// 1.
    base,
    /// 1 if the phrase has several words.
    multiword,
    /// The words of the phrase.
    phrase_words,
    /// ln c(e1). A frequent phrase gathers more candidates by chance.
    phrase_count,
    /// ln c(e2).
    candidate_count,
    /// Near 1 if either phrase is rare, so that its neighbours say little.
    rare,

    /// ln p(e2|e1), with rare pairs discounted.
    forward,
    /// ln p(e1|e2), likewise.
    backward,
    /// ln of `forward` beside that of the most probable candidate.
    lead,
    /// The Bhattacharyya coefficient of their translations: 1 if they are the same.
    overlap,
    /// Its logarithm.
    log_overlap,
    /// The share of the phrase's occurrences whose pivot the candidate has too.
    senses_covered,
    /// The same the other way round.
    senses_shared,
    /// ln of the shared pivots.
    pivots,
    /// The languages that have one.
    languages,
    /// The part of the probability that comes from one pivot. Many small ones beat a large one.
    one_pivot,
    /// How far the shared pivots are the phrase's own: the mean of p(e1|f). For one word only.
    own_pivots,
    /// 1 over the occurrences that the two have in common. A stray link has few.
    scant_evidence,
    /// ln of those occurrences.
    evidence,
    /// 1 over the root of c(e2), for a phrase of several words.
    obscure,
    /// ln c(e2), likewise. A far commoner candidate is a vaguer one.
    commonplace,
    /// ln of the candidate's distinct translations.
    versatility,
    /// How well the candidate was linked to the shared pivots.
    link_quality,
    /// How well the phrase was.
    phrase_link_quality,
    /// ln of the shared pivots' words beside the phrase's. A short pivot has lost something.
    pivot_length,
    /// ln of how much `--via` or `--translation` favours the candidate, and 0 without them.
    chosen_sense,

    /// 1 if the two begin or end with the same words. What is left of each is its core.
    framed,
    /// 1 if the candidate's core is a likely paraphrase of the phrase's.
    core_listed,
    /// The score of that pair.
    core_score,
    /// Its log-odds.
    core_log_odds,
    /// ln of its probability.
    core_probability,
    /// ln of the count of the phrase's core, if the candidate's is not listed for it.
    core_refuted,
    /// ln of the share that the candidate has among its own forms, as "placed" and "place" for "put".
    own_form,

    /// ln of the cosine of the words to the left of the two.
    left_neighbours,
    /// The same to the right.
    right_neighbours,
    /// The lesser of the two cosines.
    weaker_side,
    /// `rare` times the two logarithms, which it takes back in part.
    doubtful_neighbours,
    /// Grows for frequent phrases that have like neighbours and almost no translation in common,
    /// as "Monday" and "Tuesday" do.
    sisters,
    /// Near 1 if the candidate hardly occurs without some neighbour that the phrase does without,
    /// as "spite" needs "of".
    fragment,

    /// The cosine of the two phrases' meanings, as sums over their words' translations.
    same_meaning,
    /// The same times `rare`. The rarer the phrases, the more their words must tell.
    rare_same_meaning,
    /// The same for the cores.
    core_meaning,
    /// The most meaning in a word of the phrase's core that the candidate has no word for.
    meaning_lost,
    /// The same the other way round.
    meaning_added,
    /// How unlike in kind their first words are, or their last, times `rare`. 0 for two words.
    other_edges,
    /// How unlike in kind the first words of the cores are.
    other_start,
    /// The same for the last.
    other_end,
    /// ln of how much more often than by chance their rarest differing words are listed together.
    coordinated,
    /// How far that goes beyond what words of one meaning reach.
    set_pair,
    /// ln of how much more often than by chance those words share a sentence.
    same_sentence,
    /// Grows as they share a sentence more often than a translation, as "sold" and "bought" do.
    siblings,

    /// 1 if the candidate has several words.
    several_words,
    /// The words that it has fewer.
    fewer_words,
    /// ln of the ratio of letters.
    more_letters,
    /// How far ln of the ratio of surprise falls below 0.
    information_lost,
    /// How far it rises above.
    information_gained,
    /// The share of the candidate's words that the phrase has too.
    shared_words,
    /// 1 if the candidate has function words only.
    function_words,
    /// The surprise of the rarest word of the phrase's core, in tens of bits.
    core_rarity,
    /// The same for the candidate's.
    candidate_rarity,
    /// The words of the longer core.
    core_words,
    /// The function words that the candidate lacks.
    function_lost,
    /// Those that it adds.
    function_added,
    /// The other words that it lacks.
    content_lost,
    /// Those that it adds.
    content_added,
    /// How far those two differ.
    content_imbalance,
    /// 1 if they begin with different function words.
    first_swapped,
    /// 1 if only the phrase begins with a function word.
    first_dropped,
    /// 1 if only the candidate does.
    first_added,
    /// 1 if they end with different function words.
    last_swapped,
    /// 1 if only the phrase ends with a function word.
    last_dropped,
    /// 1 if only the candidate does.
    last_added,
    /// 1 if the cores have a word in common, other than a function word.
    reordered,
    /// 1 if they have a word in two different forms.
    other_form,
    /// 1 if the candidate has a word twice that the phrase has not.
    stutter,
    /// 1 if a core has a capital.
    name,
    /// 1 if a core has a number.
    figure,
    /// 1 if it is another spelling.
    spelling,
    /// 1 if it brings a hyphen.
    hyphenated,
    /// 1 if it has a derivation of a word of the phrase: "silent" for "silence".
    derived,
    /// 1 if one is the other's acronym.
    acronym,
    /// 1 if the candidate is far rarer, and a letter away: "World Ban".
    misspelt,
    /// 1 if it adds or drops a prefix.
    prefixed,

    /// 1 if that prefix negates: "unfair" for "fair", but not for "not fair".
    opposite,
    /// 1 if it is another form of the phrase.
    inflection,
    /// 1 if the cores show different inflections.
    other_inflection,
    /// 1 if only one has a capital.
    other_case,
    /// 1 if both have figures and they differ.
    other_number,
    /// 1 if only one is negated, by a word.
    other_negation,
}

impl Signals {
    /// The edges at which a function word is swapped, dropped or added.
    pub fn changed_edges(&self) -> f32 {
        let first = self.first_swapped + self.first_dropped + self.first_added;
        first + self.last_swapped + self.last_dropped + self.last_added
    }
}

/// One phrase of a pair, as the signals see it.
pub(super) struct Side<'a> {
    pub meaning: &'a Meaning<'a>,
    /// c(e)
    pub count: f32,
}

/// What the index says of a framed pair's cores.
pub(super) struct Core<'a> {
    /// c(e) of the phrase's.
    pub count: f32,
    /// The candidate's, if it is on that one's shortlist.
    pub row: Option<Likely<'a>>,
}

/// Discounted probabilities from the rest of the list.
pub(super) struct Rivals {
    /// The highest.
    pub best: f32,
    /// The sum over the candidate and its other forms.
    pub family: f32,
}

/// What is known of a phrase and one candidate.
pub(super) struct Pair<'a> {
    pub difference: Difference<'a>,
    pub phrase: Side<'a>,
    pub candidate: Side<'a>,
    /// The candidate's distinct translations.
    pub translations: u32,
    pub support: &'a Support,
    /// The part of the phrase's weight that is in the admitted pivots.
    pub admitted: f32,
    pub neighbours: Likeness,
    pub relation: Option<Relation>,
    pub core: Option<Core<'a>>,
    pub rivals: Rivals,
}

impl Pair<'_> {
    #[inline]
    pub fn measure(&self, tables: &Tables) -> Checked<Signals> {
        let (traits, difference) = (&tables.words.traits, &self.difference);
        let is_far_rarer = self.candidate.count * TYPO_RARITY < self.phrase.count;
        let mut signals = Signals {
            base: 1.0,
            rare: HALF_RARE / (HALF_RARE + self.phrase.count.min(self.candidate.count)),
            spelling: flag(self.relation == Some(Relation::Spelling)),
            inflection: flag(self.relation == Some(Relation::Inflection)),
            misspelt: flag(is_far_rarer && wording::are_a_letter_apart(traits, difference)),
            ..wording::signals(traits, difference)
        };
        self.translations(&mut signals);
        self.core(&mut signals);
        self.neighbours(&mut signals);
        self.meanings(tables, &mut signals)?;
        self.co_occurrence(tables, &mut signals)?;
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
        signals.lead = (support.discounted / rivals.best.max(support.discounted)).ln();
        signals.own_form = (support.discounted / rivals.family).ln();
        signals.overlap = support.overlap / (phrase.count * candidate.count).sqrt();
        signals.log_overlap = signals.overlap.ln();
        signals.senses_covered = support.covered[0] / phrase.count;
        signals.senses_shared = support.covered[1] / candidate.count;
        signals.pivots = (support.pivots as f32).ln();
        signals.languages = support.languages.count_ones().min(MAX_LANGUAGES) as f32;
        signals.one_pivot = support.top_share / probability;
        signals.own_pivots = (1.0 - multiword) * support.through_own / probability;
        signals.scant_evidence = support.evidence.max(1.0).recip();
        signals.evidence = support.evidence.max(1.0).ln();
        signals.obscure = multiword / candidate.count.max(1.0).sqrt();
        signals.commonplace = multiword * signals.candidate_count;
        signals.versatility = (self.translations.max(1) as f32).ln();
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
        let Likeness { cosines: [left, right], clinging } = self.neighbours;
        signals.left_neighbours = (left + MIN_COSINE).ln();
        signals.right_neighbours = (right + MIN_COSINE).ln();
        signals.weaker_side = left.min(right);
        signals.doubtful_neighbours =
            signals.rare * (signals.left_neighbours + signals.right_neighbours);
        let unshared = (NEXT_TO_NOTHING - signals.forward.max(signals.backward)).max(0.0);
        signals.sisters = (1.0 - signals.rare) * signals.weaker_side * unshared;
        signals.fragment = (clinging * (1.0 - 1.0 / self.candidate.count.max(1.0))).powi(2);
    }

    #[inline]
    fn meanings(&self, tables: &Tables, signals: &mut Signals) -> Checked<()> {
        let (sketches, [old, new]) = (&tables.words.sketches, self.difference.cores);
        let (phrase, candidate) = (self.phrase.meaning, self.candidate.meaning);
        signals.same_meaning = phrase.cosine(candidate);
        signals.rare_same_meaning = signals.rare * signals.same_meaning;
        let mut distances = phrase.edge_distances(candidate);
        if self.difference.phrase.len() + self.difference.candidate.len() > 2 {
            signals.other_edges = signals.rare * distances[0].max(distances[1]);
        }
        signals.core_meaning = signals.same_meaning;
        if self.difference.is_framed() {
            let (old, new) = (sketches.of(old)?, sketches.of(new)?);
            (signals.core_meaning, distances) = (old.cosine(&new), old.edge_distances(&new));
        }
        [signals.other_start, signals.other_end] = distances;
        signals.meaning_lost = sketches.unmatched(old, new)?;
        signals.meaning_added = sketches.unmatched(new, old)?;
        Ok(())
    }

    #[inline]
    fn co_occurrence(&self, tables: &Tables, signals: &mut Signals) -> Checked<()> {
        let Some([one, other]) = wording::rarest_differing(&self.difference) else { return Ok(()) };
        let coordinated = tables.words.coordination.strength(one, other)?;
        signals.coordinated = coordinated.min(MAX_COORDINATED);
        signals.set_pair = coordinated - signals.coordinated;
        if let Some(associates) = tables.associates {
            signals.same_sentence = associates.between(one.id, other.id)?;
        }
        if signals.same_sentence > 0.0 && !self.difference.is_framed() {
            // ln of the share of the rarer word's sentences that hold both.
            let commoner = one.log_frequency().max(other.log_frequency());
            let together = signals.same_sentence + commoner + LOG_SENTENCE_LENGTH;
            let translated = signals.forward.max(signals.backward);
            signals.siblings = (together - translated + SIBLING_MARGIN).max(0.0);
        }
        Ok(())
    }
}
