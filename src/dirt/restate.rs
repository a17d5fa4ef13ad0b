//! Finds paths that say a verb with a word derived from it: "X makes an assessment of Y" and
//! "X is supportive of Y".

use itertools::Itertools;

use super::frames::Active;
use super::lexicon::Lexicon;
use super::path::{Article, Path, Relation, Step};

/// The fewest letters that a derived word shares with its verb, unless it is spelt the same.
const MIN_STEM: usize = 4;
/// The most letters that a verb loses to a suffix: "describe", "description".
const MAX_ENDING: usize = 2;

/// Verbs that leave the meaning to their noun. With any other, the act is someone else's or never
/// happens: "X proposes an increase in Y".
const LIGHT_VERBS: &str = "achieve bring carry conduct constitute do exert express give have hold \
    lend make offer pay perform place pose provide put represent show take undertake";

/// For each of some active paths, the positions of those that may restate it.
pub(super) fn restatements(actives: &[Active], lexicon: &Lexicon) -> Vec<Vec<usize>> {
    let words = actives.iter().enumerate();
    let words = words.filter_map(|(at, active)| Some((meaningful_word(active, lexicon)?, at)));
    let words = words.sorted_unstable().collect_vec();
    let of_path = |path: &Path| {
        let verb = plain_verb(path, lexicon)?;
        let kept = MIN_STEM.max(verb.chars().count().saturating_sub(MAX_ENDING));
        let stem: String = verb.chars().take(kept).collect();
        let first = words.partition_point(|&(word, _)| word < stem.as_str());
        let alike = words[first..].iter().take_while(|(word, _)| word.starts_with(&stem));
        Some(alike.filter(|(word, _)| is_derived(word, verb)).map(|&(_, at)| at).collect())
    };
    actives.iter().map(|active| of_path(&active.path).unwrap_or_default()).collect()
}

/// Whether a `word` that begins with the stem of `verb` names its act or its doer.
fn is_derived(word: &str, verb: &str) -> bool {
    let keeps_verb = word.starts_with(verb.trim_end_matches(['e', 'y']));
    // An adjective in -ble swaps the roles: "acceptable" does not restate "accepts".
    word == verb
        || (verb.len() >= MIN_STEM
            && (keeps_verb || word.ends_with("ion"))
            && !word.ends_with("ble"))
}

/// The verb of a path that is no more than "X assesses Y".
fn plain_verb<'a>(path: &Path, lexicon: &'a Lexicon) -> Option<&'a str> {
    let &[verb] = path.chain.steps() else { return None };
    let is_plain = path.slots == [Relation::Subject, Relation::Object]
        && verb == Step { lemma: verb.lemma, negated: verb.negated, ..Step::default() };
    is_plain.then(|| lexicon.text(verb.lemma))
}

/// The noun or adjective that means more than the verb before it.
fn meaningful_word<'a>(active: &Active, lexicon: &'a Lexicon) -> Option<&'a str> {
    let Active { path, article, .. } = *active;
    let Relation::Preposition(_) = path.slots[1] else { return None };
    let verb = lexicon.text(path.chain.steps()[0].lemma);
    match (path.chain.steps(), path.chain.noun()) {
        ([copula], None) if verb == "be" => Some(lexicon.text(copula.adjective)),
        ([_, _], Some(noun)) => {
            let noun = lexicon.text(noun.lemma);
            // A definite noun is seldom the subject's own act: "X is the creation of Y".
            let is_own_act = match verb {
                "be" => article == Article::Indefinite || noun.ends_with("er"),
                _ => article != Article::Definite && LIGHT_VERBS.split(' ').contains(verb),
            };
            is_own_act.then_some(noun)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_stem_is_not_enough() {
        assert!(is_derived("description", "describe") && is_derived("indicative", "indicate"));
        assert!(!is_derived("expensive", "expect") && !is_derived("acceptable", "accept"));
    }
}
