//! Finds paths that say a verb with a word derived from it: "X makes an assessment of Y" and
//! "X is supportive of Y".

use itertools::Itertools;

use super::frames::Active;
use super::lexicon::Lexicon;
use super::path::{Article, Path, Relation, Step};

/// The fewest letters that a derived word shares with its verb, unless it is spelt the same.
const STEM: usize = 4;
/// The most letters that a verb loses to a suffix: "describe", "description".
const ENDING: usize = 2;

/// For each of some active paths, the positions of those that may restate it.
pub(super) fn restatements(actives: &[Active], lexicon: &Lexicon) -> Vec<Vec<usize>> {
    let words = actives.iter().enumerate();
    let words = words.filter_map(|(at, active)| Some((meaningful_word(active, lexicon)?, at)));
    let words = words.sorted_unstable().collect_vec();
    let of_path = |path: &Path| {
        let verb = plain_verb(path, lexicon)?;
        let letters = verb.chars().count();
        let stem: String = verb.chars().take(STEM.max(letters.saturating_sub(ENDING))).collect();
        let first = words.partition_point(|&(word, _)| word < stem.as_str());
        let derived = words[first..].iter().take_while(|(word, _)| word.starts_with(&stem));
        let derived = derived.filter(|&&(word, _)| letters >= STEM || word == verb);
        Some(derived.map(|&(_, at)| at).collect())
    };
    actives.iter().map(|active| of_path(&active.path).unwrap_or_default()).collect()
}

/// The verb of a path that is no more than "X assesses Y".
fn plain_verb<'a>(path: &Path, lexicon: &'a Lexicon) -> Option<&'a str> {
    let &[verb] = path.chain.steps() else { return None };
    let is_plain = path.slots == [Relation::Subject, Relation::Object]
        && verb == Step { lemma: verb.lemma, negated: verb.negated, ..Step::default() };
    is_plain.then(|| lexicon.text(verb.lemma))
}

/// The noun or adjective that may mean more than the verb before it. A definite noun is seldom
/// the subject's own act ("X delays the assessment of Y"), nor is one after a copula.
fn meaningful_word<'a>(active: &Active, lexicon: &'a Lexicon) -> Option<&'a str> {
    let Active { path, article, .. } = *active;
    let Relation::Preposition(_) = path.slots[1] else { return None };
    let is_copula = lexicon.text(path.chain.steps()[0].lemma) == "be";
    match (path.chain.steps(), path.chain.noun()) {
        ([verb], None) if is_copula => Some(lexicon.text(verb.adjective)),
        ([_, _], Some(noun)) if !is_copula && article != Article::Definite => {
            Some(lexicon.text(noun.lemma))
        }
        _ => None,
    }
}
