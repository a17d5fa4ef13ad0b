//! What is known of each language. Everything works without it, and better with it.

mod table;

use rust_stemmers::{Algorithm, Stemmer};

use super::codes::{first_subtag, is_listed, usual_language};
use super::elision::Elision;
use super::orthography::Orthography;

/// The rules and word lists of one language. Lists are words in lower case, with spaces between.
pub(crate) struct Profile {
    /// The codes of the languages that it serves.
    codes: &'static str,
    /// What people call the first of those in the names of columns and files.
    names: &'static str,
    pub(super) orthography: Orthography,
    stemmer: Option<Algorithm>,
    /// The words that negate. `non-*` stands for all that begin so, and `*n't` for all that end so.
    negations: &'static str,
    /// Number words that are seldom translated by digits. Their plurals in -s count too.
    numerals: &'static str,
    /// For each, its base, its past and, if that differs, its participle. Commas part the verbs.
    irregular_verbs: &'static str,
    /// The verbs that show another's tense or mood, in up to 64 groups of one meaning.
    auxiliaries: &'static [&'static [&'static str]],
    /// The pronouns and possessives that mean a man, if they mean a person.
    masculine_pronouns: &'static [&'static str],
    /// Those that mean a woman.
    feminine_pronouns: &'static [&'static str],
    /// The text before, between and after two words that exclude each other.
    pub contrast: Option<[&'static str; 3]>,
    /// What shows a word's grammatical gender, if words agree in it.
    pub gender_markers: Option<GenderMarkers>,
    pub elision: Elision,
    /// The suffix that makes an adverb, if the stemmer takes it for an inflection.
    pub adverb_suffix: Option<&'static str>,
    /// The prefix of a participle, which the stemmer leaves on: the "ge" of "geplant".
    pub participle_prefix: Option<&'static str>,
    /// Whether every noun has a capital, so that a capital does not show a name.
    pub capitalises_nouns: bool,
    /// Whether it is commonly written in more than one script.
    pub has_several_scripts: bool,
    /// Whether `Ġ` is one of its letters. In other languages it shows byte-level subwords.
    pub has_dotted_g: bool,
}

/// What shows grammatical gender in one language.
pub(crate) struct GenderMarkers {
    /// For each gender, the words that stand before its nouns. Masculine is first, then feminine.
    pub articles: &'static [&'static str],
    /// The masculine and the feminine ending of an adjective or participle.
    pub endings: &'static [[&'static str; 2]],
    /// Plural endings and their singulars, where only the singular shows gender.
    pub plurals: &'static [[&'static str; 2]],
}

/// The gender of the person that a pronoun means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PronounGender {
    Masculine,
    Feminine,
}

impl Profile {
    /// The profile for a code such as `en`, `fr-CA` or `tur_Latn`. Any code has one.
    pub fn of(code: &str) -> &'static Self {
        let language = base_language(code);
        let own = table::PROFILES.iter().find(|profile| is_listed(profile.codes, &language));
        own.unwrap_or(&table::GENERAL)
    }

    /// Its Snowball stemmer, if it has one.
    pub fn stemmer(&self) -> Option<Stemmer> {
        self.stemmer.map(Stemmer::create)
    }

    /// Whether `word` negates what stands beside it.
    pub fn is_negation(&self, word: &str) -> bool {
        self.negations.split_ascii_whitespace().any(|entry| match entry.split_once('*') {
            Some((start, end)) => word.starts_with(start) && word.ends_with(end),
            None => entry.eq_ignore_ascii_case(word),
        })
    }

    /// Whether `word`, or a part of it between hyphens, is a number word.
    pub fn has_numeral(&self, word: &str) -> bool {
        let is_numeral = |word: &str| is_listed(self.numerals, word);
        let is_plural = |word: &str| word.strip_suffix('s').is_some_and(is_numeral);
        word.to_lowercase().split('-').any(|part| is_numeral(part) || is_plural(part))
    }

    /// The base, past and participle of each verb whose forms no stemmer joins.
    pub fn irregular_verbs(&self) -> impl Iterator<Item = [&'static str; 3]> {
        self.irregular_verbs.split(',').filter_map(|verb| {
            let (base, forms) = verb.split_once(' ')?;
            let (past, participle) = forms.split_once(' ').unwrap_or((forms, forms));
            Some([base, past, participle])
        })
    }

    /// If `word` can show a verb's tense or mood, a number that is equal for those of one meaning.
    #[inline]
    pub fn auxiliary(&self, word: &str) -> Option<usize> {
        let is_word = |auxiliary: &&str| auxiliary.eq_ignore_ascii_case(word);
        self.auxiliaries.iter().position(|group| group.iter().any(is_word))
    }

    /// The gender of the person meant, if `word` is a pronoun or possessive that shows it.
    #[inline]
    pub fn pronoun_gender(&self, word: &str) -> Option<PronounGender> {
        let is_word = |pronoun: &&str| {
            pronoun.len() == word.len()
                && word.chars().map(|c| self.orthography.fold(c)).eq(pronoun.chars())
        };
        if self.masculine_pronouns.iter().any(is_word) {
            Some(PronounGender::Masculine)
        } else {
            self.feminine_pronouns.iter().any(is_word).then_some(PronounGender::Feminine)
        }
    }
}

/// The orthography whose `id` an index has stored.
pub(super) fn orthography_with_id(id: u8) -> Option<&'static Orthography> {
    table::PROFILES.iter().map(|profile| &profile.orthography).find(|rules| rules.id == id)
}

/// A language's shortest code: `de` for `DE-at`, `deu_Latn` and `German`.
pub(crate) fn base_language(code: &str) -> String {
    let language = first_subtag(code);
    code_of_name(language).map_or_else(|| usual_language(language).to_lowercase(), str::to_owned)
}

/// The code of a language that is written out, such as "German".
pub(crate) fn code_of_name(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    table::PROFILES.iter().find(|profile| is_listed(profile.names, &name))?.codes.split(' ').next()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::PronounGender::{Feminine, Masculine};
    use super::*;

    #[test]
    fn every_way_to_write_a_language_has_the_same_profile() {
        assert_eq!(["DE-at", "deu_Latn", "ger", "German"].map(base_language), ["de"; 4]);
        assert_eq!(["YUE-hk", ""].map(base_language), ["yue", ""]);
        assert_eq!(
            ["nob", "German", "yue"].map(|it| Profile::of(it).codes),
            ["no nb nn", "de", ""]
        );
    }

    #[test]
    fn no_two_profiles_claim_one_code_or_one_stored_number() {
        let profiles = table::PROFILES.iter();
        assert!(profiles.clone().flat_map(|profile| profile.codes.split(' ')).all_unique());
        for Profile { orthography, codes, .. } in profiles {
            assert_eq!(orthography_with_id(orthography.id), Some(orthography), "{codes}");
        }
    }

    #[test]
    fn a_negation_is_a_listed_word_or_has_a_listed_start_or_end() {
        let negates = |word| Profile::of("en").is_negation(word);
        assert!(["Not", "isn't", "non-toxic"].into_iter().all(negates));
        assert!(!["knot", "nonce", ""].into_iter().any(negates));
    }

    #[test]
    fn a_pronoun_shows_its_gender_in_any_case() {
        let gender = |language, word| Profile::of(language).pronoun_gender(word);
        assert_eq!([gender("en", "His"), gender("es", "Él")], [Some(Masculine); 2]);
        assert_eq!([gender("en", "herself"), gender("ru", "Она")], [Some(Feminine); 2]);
        assert_eq!([gender("en", "their"), gender("de", "sie"), gender("fr", "il")], [None; 3]);
    }
}
