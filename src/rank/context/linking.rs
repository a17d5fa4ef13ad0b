//! Words whose form follows the first sound of the next: "a" and "an", "le" and "l'".

/// A word before a consonant, and the same word before a vowel.
type Forms = [&'static str; 2];

#[rustfmt::skip]
const FRENCH: &[Forms] = &[
    ["le", "l'"], ["la", "l'"], ["de", "d'"], ["du", "de l'"], ["au", "à l'"], ["que", "qu'"],
    ["ne", "n'"], ["se", "s'"], ["je", "j'"], ["me", "m'"], ["te", "t'"], ["ce", "cet"],
    ["ma", "mon"], ["mon", "mon"], ["ta", "ton"], ["ton", "ton"], ["sa", "son"], ["son", "son"],
    ["jusque", "jusqu'"], ["lorsque", "lorsqu'"], ["puisque", "puisqu'"], ["nouveau", "nouvel"],
];

#[rustfmt::skip]
const ITALIAN: &[Forms] = &[
    ["il", "l'"], ["lo", "l'"], ["la", "l'"], ["una", "un'"], ["i", "gli"],
    ["del", "dell'"], ["dello", "dell'"], ["della", "dell'"], ["dei", "degli"],
    ["al", "all'"], ["allo", "all'"], ["alla", "all'"], ["ai", "agli"],
    ["dal", "dall'"], ["dallo", "dall'"], ["dalla", "dall'"], ["dai", "dagli"],
    ["nel", "nell'"], ["nello", "nell'"], ["nella", "nell'"], ["nei", "negli"],
    ["sul", "sull'"], ["sullo", "sull'"], ["sulla", "sull'"], ["sui", "sugli"],
];

/// One language's rules.
#[derive(Clone, Copy)]
pub(crate) struct Linking {
    words: &'static [Forms],
    /// Beginnings that are not spoken as they are spelt, each with the sound that it has.
    /// The first that matches counts.
    exceptions: &'static [(&'static str, Sound)],
    /// The letters whose names begin with a vowel, if short acronyms are spelt out.
    letter_names: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Sound {
    Consonant = 0,
    Vowel = 1,
}

impl Linking {
    /// The rules, if `word` is one that changes in this [base language](crate::lang::base_language).
    pub fn of(language: &str, word: &str) -> Option<Self> {
        use Sound::{Consonant, Vowel};
        let (words, exceptions): (_, &[_]) = match language {
            "en" => (
                &[["a", "an"]][..],
                &[
                    ("hour honest honor honour heir oner unin unim unid 8 11 18", Vowel),
                    (
                        "eu ew one once uni unanim ubi uk ura ure uri usa use usu ute uti uto",
                        Consonant,
                    ),
                ],
            ),
            "fr" => (
                FRENCH,
                &[
                    (
                        "haine hall hand harc hasard hât hau héros heurt hiér holl hongr hont hors huit onz",
                        Consonant,
                    ),
                    ("h", Vowel),
                ],
            ),
            "it" => (ITALIAN, &[("h", Vowel)]),
            "ca" => (&[["el", "l'"], ["la", "l'"], ["de", "d'"]], &[("h", Vowel)]),
            _ => return None,
        };
        let changes = words.as_flattened().iter().any(|form| form.eq_ignore_ascii_case(word));
        let letter_names = (language == "en").then_some("AEFHILMNORSX");
        changes.then_some(Self { words, exceptions, letter_names })
    }

    /// The forms that `word` may have to take when `new` follows it in place of `old`.
    /// There are none if it stays as it is.
    pub fn forms(self, word: &str, old: &str, new: &str) -> impl Iterator<Item = &'static str> {
        let [old, new] = [old, new].map(|next| self.first_sound(next) as usize);
        let own = self.words.iter().filter(move |forms| forms[1 - new].eq_ignore_ascii_case(word));
        own.map(move |forms| forms[new]).filter(move |_| old != new)
    }

    fn first_sound(self, word: &str) -> Sound {
        let by_letter = |word: &str, vowels: &str| {
            let is_vowel = word.starts_with(|first| vowels.contains(first));
            if is_vowel { Sound::Vowel } else { Sound::Consonant }
        };
        if let Some(vowels) = self.letter_names
            && matches!(word.chars().take_while(char::is_ascii_uppercase).count(), 2 | 3)
        {
            return by_letter(word, vowels);
        }
        let word = word.to_lowercase();
        let applies = |starts: &str| starts.split(' ').any(|start| word.starts_with(start));
        let exception = self.exceptions.iter().find(|(starts, _)| applies(starts));
        exception.map_or_else(|| by_letter(&word, "aeiouàâèéêìíîòóôùúœ"), |&(_, sound)| sound)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forms(language: &str, word: &str, old: &str, new: &str) -> Vec<&'static str> {
        Linking::of(language, word).unwrap().forms(word, old, new).collect()
    }

    #[test]
    fn the_english_article_follows_the_sound_and_not_the_letter() {
        for new in ["issue", "honest", "unimportant", "MEP", "8", "onerous"] {
            assert_eq!(forms("en", "A", "problem", new), ["an"], "{new}");
            assert!(forms("en", "an", "error", new).is_empty(), "{new}");
        }
        for new in ["problem", "unique", "European", "one-off", "UN", "NATO", "useful"] {
            assert_eq!(forms("en", "an", "issue", new), ["a"], "{new}");
        }
    }

    #[test]
    fn elision_comes_and_goes() {
        assert_eq!(forms("fr", "de", "soutien", "aide"), ["d'"]);
        assert_eq!(forms("fr", "d'", "augmentation", "hausse"), ["de"]);
        assert_eq!(forms("fr", "la", "gloire", "honneur"), ["l'"]);
        assert_eq!(forms("fr", "l'", "aide", "soutien"), ["le", "la"]);
        assert!(Linking::of("de", "a").is_none());
    }
}
