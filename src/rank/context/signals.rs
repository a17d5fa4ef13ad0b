//! What a sentence says of a candidate. `weights.tsv` says how much each signal counts.
//!
//! A signal that the index can't give is 0. One that begins with `own` is the same as the one before
//! it, but for the phrase itself: a phrase among unusual words may have an unusual sense. A `lead` is
//! measured from the mean of the list's first rows.

use crate::rank::signals;

signals! {
    weights: "weights.tsv";

    /// Always 1, so that its weight is a bias.
    in_sentence,
    /// The log-odds out of context.
    alone,
    /// How far `alone` is from that of the list's first row.
    alone_lead,
    /// ln p(e2|e1)
    probability,
    /// ln p(e1|e2)
    reverse_probability,
    /// ln c(e1)
    occurrences,
    /// ln of the phrase's distinct translations for each occurrence. It grows with its senses.
    ambiguity,
    /// The same for the candidate.
    candidate_ambiguity,
    /// The surprise of the phrase's rarest word, in tens of bits.
    phrase_rarity,
    /// The same for the candidate.
    new_rarity,
    /// 1 if the phrase has several words.
    long_phrase,
    /// 1 if the candidate has.
    long_candidate,
    /// The cosine of their meanings.
    close_meaning,
    /// The cosine of their neighbours in the corpus, on the weaker side.
    close_neighbours,
    /// That of the content words among those.
    close_content,
    /// The share of the phrase's neighbours that the candidate has too.
    shared_neighbours,
    /// The function words at an edge that differ.
    changed_edges,
    /// All the function words that differ.
    changed_function_words,
    /// 1 if they show different inflections.
    changed_inflection,
    /// ln of how much more often than by chance they share a sentence.
    co_occurring,

    /// How much the logarithm of the sentence's probability rises.
    fluency,
    /// The lead of `fluency`.
    fluency_lead,
    /// How far it is from that of the most fluent other form of the candidate, if the list has one.
    form_margin,
    /// 1 if the list has one.
    has_other_form,
    /// The logarithm of the candidate's probability alone, beside the phrase's.
    commonness,
    /// `commonness` again, for a phrase of several words, which any short word beats on fluency.
    brevity,
    /// ln of how much likelier the words before make the first word.
    left_bond,
    own_left_bond,
    /// ln of how much likelier it makes the next word.
    right_bond,
    own_right_bond,
    /// The same for the word after that.
    far_bond,
    own_far_bond,
    /// How many of the two words before the corpus has it after.
    seen_left,
    own_seen_left,
    /// How many of the two words after the corpus has it before.
    seen_right,
    own_seen_right,
    /// 1 if the corpus has the next word after the last two.
    seen_across,
    own_seen_across,
    /// The surprise of the word before, in tens of bits. A rare neighbour tells more.
    left_rarity,
    /// The same for the word after.
    right_rarity,

    /// How strongly the candidate avoids such neighbours.
    misfit,
    own_misfit,
    /// ln of its association with the sentence's other words.
    sense,
    own_sense,
    /// The lead of `sense`.
    sense_lead,
    /// The mean association that the phrase has and the candidate lacks.
    association_lost,
    /// Its strongest association with the two nearest of those words.
    near_association,
    own_near_association,
    /// ln of the number of those words.
    cues,
    /// Their mean surprise, in tens of bits. It is high for a subject that the corpus seldom has.
    strangeness,

    /// The highest score among the first rows, each times how far its meaning is from the
    /// candidate's. It is high for a phrase with another sense, as "lender" is beside "shore".
    rival_sense,
    /// The mean lead in `sense` of the other first rows that have the candidate's meaning.
    allied_sense,
    /// The same in `fluency`.
    allied_fluency,

    /// The longer phrases around the slot that the index has.
    wider,
    /// ln of the highest count among those that add a content word.
    wider_count,
    /// Those whose shortlists have this swap.
    vouched,
    /// The best score there of one that reaches left.
    vouched_left,
    /// The best score there of one that reaches right.
    vouched_right,
    /// The best score there of one that adds a content word.
    vouched_by_content,
    /// The most that one of them raises ln p(e2|e1).
    lift,
    /// ln of the highest count among those that lack this swap.
    refuted,
    /// The best score of a paraphrase that replaces a neighbour too, as "occur" does "take place".
    idiom,
}
