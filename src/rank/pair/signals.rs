//! What the ranking measures of a candidate. `weights.tsv` says how much each signal counts.

use crate::rank::signals;

signals! {
    weights: "weights.tsv";

    /// Always 1, so that its weight is a bias.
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
    /// ln of `overlap`.
    log_overlap,
    /// The share of the phrase's occurrences whose pivot the candidate has too.
    senses_covered,
    /// The same the other way round.
    senses_shared,
    /// ln of the shared pivots.
    pivots,
    /// ln of the languages that have one.
    languages,
    /// ln of those that have the rarer of the two. One sentence in ten languages is counted ten times.
    witnesses,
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
    /// ln of how much a choice of pivots favours the candidate, and 0 without one.
    chosen_sense,

    /// 1 if the two begin or end with the same words. What is left of each is its core.
    framed,
    /// 1 if the candidate's core is a likely paraphrase of the phrase's.
    core_listed,
    /// The score of that pair.
    core_score,
    /// The log-odds of `core_score`.
    core_log_odds,
    /// ln of that pair's probability.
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
    /// The cosine of the content words beside them.
    content_neighbours,
    /// The share of the phrase's neighbours that the candidate has too.
    neighbours_covered,
    /// `rare` times the two logarithms, which it takes back in part.
    doubtful_neighbours,
    /// Grows for frequent phrases that have like neighbours and almost no translation in common,
    /// as "Monday" and "Tuesday" do.
    sisters,
    /// Near 1 if the candidate hardly occurs without some neighbour that the phrase does without,
    /// as "spite" needs "of".
    fragment,

    /// The cosine of the two cores' meanings, as sums over their words' translations.
    same_meaning,
    /// The same times `rare`. The rarer the phrases, the more their words must tell.
    rare_same_meaning,
    /// The most meaning in a word of the phrase's core that the candidate has no word for.
    meaning_lost,
    /// The same the other way round.
    meaning_added,
    /// The greater of `other_start` and `other_end`, times `rare`. 0 for two words.
    other_edges,
    /// How unlike in kind the first words of the cores are.
    other_start,
    /// The same for the last words of the cores.
    other_end,
    /// ln of how much more often than by chance their rarest differing words are listed together.
    coordinated,
    /// How far that goes beyond what words of one meaning reach.
    set_pair,
    /// ln of how much more often than by chance those words share a sentence.
    same_sentence,
    /// Grows as they share a sentence more often than a translation, as "sold" and "bought" do.
    siblings,
    /// The part of that beyond the point where the two are equally frequent.
    clear_siblings,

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
    /// 1 if that differs only in spaces and hyphens, and so is no typo.
    other_breaks,
    /// 1 if it brings a hyphen.
    hyphenated,
    /// 1 if it has a derivation of a word of the phrase: "silent" for "silence".
    derived,
    /// The letters with which their rarest differing words both begin, up to four.
    same_start,
    /// Those with which both end, up to three.
    same_end,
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
    /// 1 if the gender of a pronoun is changed, added or dropped: "his" for "her", or for "the".
    other_pronoun,
    /// 1 if an auxiliary is changed: "must" for "should".
    other_auxiliary,
    /// 1 if one is added or dropped: "has taken" for "took".
    one_auxiliary,

    /// 1 in a language whose words agree in gender, person and number. Elsewhere all these are 0.
    agreement,
    /// 1 if those two words have different genders.
    other_gender,
    /// 1 if only one has a gender.
    one_gender,
    /// 1 if they begin with the same two letters, as irregular forms do: "doit" and "doivent".
    like_forms,
    /// 1 if they end in different letters.
    other_mark,
    /// `other_inflection` again.
    other_agreement,
}

impl Signals {
    /// The edges at which a function word is swapped, dropped or added.
    pub fn changed_edges(&self) -> f32 {
        let first = self.first_swapped + self.first_dropped + self.first_added;
        first + self.last_swapped + self.last_dropped + self.last_added
    }
}
