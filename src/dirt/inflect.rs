//! The inflected forms of a lemma: the corpus's most frequent, else those of English rules.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashMap;

use super::lexicon::{LANGUAGE, Lexicon, Word};
use crate::lang::Profile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Inflection {
    /// Third person singular.
    Present,
    Past,
    Participle,
    Gerund,
    Plural,
}

/// How often a lemma, so inflected, had a form.
pub(super) type FormCounts = HashMap<(Word, Inflection, Word), u64>;

/// Spells the words of a lexicon.
pub(super) struct Inflector<'a> {
    lexicon: &'a Lexicon,
    /// The count of the most frequent form, and that form. In a tie, the form seen first wins.
    seen: HashMap<(Word, Inflection), (u64, Reverse<Word>)>,
}

impl<'a> Inflector<'a> {
    pub fn new(lexicon: &'a Lexicon, counts: &FormCounts) -> Self {
        let mut seen = HashMap::default();
        for (&(lemma, inflection, form), &count) in counts {
            // Not "'s", nor a base form that the tagger took for "solves".
            let is_whole = lexicon.text(form).starts_with(char::is_alphabetic);
            let may_be_base = !matches!(inflection, Inflection::Present | Inflection::Gerund);
            if is_whole && (form != lemma || may_be_base) {
                let best = seen.entry((lemma, inflection)).or_insert((count, Reverse(form)));
                *best = (count, Reverse(form)).max(*best);
            }
        }
        Self { lexicon, seen }
    }

    pub fn base(&self, word: Word) -> &'a str {
        self.lexicon.text(word)
    }

    pub fn inflect(&self, lemma: Word, inflection: Inflection) -> Cow<'a, str> {
        match self.seen.get(&(lemma, inflection)) {
            Some(&(_, Reverse(form))) => self.base(form).into(),
            None => by_rule(self.base(lemma), inflection).into(),
        }
    }
}

fn by_rule(lemma: &str, inflection: Inflection) -> String {
    let after_consonant = |last: char| {
        lemma.strip_suffix(last).filter(|stem| stem.ends_with(|letter| !is_vowel(letter)))
    };
    match (inflection, lemma) {
        (Inflection::Present, "have") => "has".into(),
        (Inflection::Present, "do" | "go") => format!("{lemma}es"),
        (Inflection::Present | Inflection::Plural, _) => match after_consonant('y') {
            Some(stem) => format!("{stem}ies"),
            None if ["s", "x", "z", "ch", "sh"].iter().any(|end| lemma.ends_with(end)) => {
                format!("{lemma}es")
            }
            None => format!("{lemma}s"),
        },
        (Inflection::Gerund, "be") => "being".into(),
        (Inflection::Gerund, _) => match (lemma.strip_suffix("ie"), lemma.strip_suffix('e')) {
            (Some(stem), _) => format!("{stem}ying"),
            (_, Some(stem)) if !stem.ends_with('e') => format!("{stem}ing"),
            _ => format!("{}ing", doubled(lemma)),
        },
        (Inflection::Past | Inflection::Participle, _) => {
            match (irregular(lemma, inflection), after_consonant('y')) {
                (Some(form), _) => form.into(),
                (_, Some(stem)) => format!("{stem}ied"),
                _ if lemma.ends_with('e') => format!("{lemma}d"),
                _ => format!("{}ed", doubled(lemma)),
            }
        }
    }
}

fn irregular(lemma: &str, inflection: Inflection) -> Option<&'static str> {
    let mut verbs = Profile::of(LANGUAGE).irregular_verbs();
    let [_, past, participle] = verbs.find(|[base, ..]| *base == lemma)?;
    Some(if inflection == Inflection::Past { past } else { participle })
}

/// Doubles the consonant that ends a short, stressed syllable: "stopp", "submitt".
fn doubled(lemma: &str) -> String {
    let is_stressed = lemma.matches(is_vowel).count() == 1
        || ["mit", "cur", "pel", "trol", "refer"].iter().any(|end| lemma.ends_with(end));
    match lemma.as_bytes() {
        [.., before, vowel, last @ (b'b' | b'd' | b'g' | b'l'..=b'n' | b'p' | b'r' | b't')]
            if is_stressed && is_vowel(char::from(*vowel)) && !is_vowel(char::from(*before)) =>
        {
            format!("{lemma}{}", char::from(*last))
        }
        _ => lemma.into(),
    }
}

pub(super) fn indefinite_article(noun: &str) -> &'static str {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| noun.starts_with(prefix));
    let sounds_like_vowel = starts(&["hour", "hono", "heir"])
        || (noun.starts_with(is_vowel) && !starts(&["eu", "uni", "us", "uti"]));
    if sounds_like_vowel { "an" } else { "a" }
}

fn is_vowel(letter: char) -> bool {
    matches!(letter, 'a' | 'e' | 'i' | 'o' | 'u')
}

#[cfg(test)]
mod tests {
    use super::Inflection::*;
    use super::*;

    #[test]
    fn rules_spell_english() {
        for verb in [
            "solve solves solved solved solving",
            "try tries tried tried trying",
            "stop stops stopped stopped stopping",
            "submit submits submitted submitted submitting",
            "address addresses addressed addressed addressing",
            "play plays played played playing",
            "agree agrees agreed agreed agreeing",
            "write writes wrote written writing",
            "have has had had having",
        ] {
            let (lemma, expected) = verb.split_once(' ').unwrap();
            let forms = [Present, Past, Participle, Gerund].map(|form| by_rule(lemma, form));
            assert_eq!(forms.join(" "), expected);
        }
        assert_eq!(["answer", "hour", "union"].map(indefinite_article), ["an", "an", "a"]);
    }
}
