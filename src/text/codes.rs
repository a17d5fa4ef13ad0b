//! Language codes: their parts, which match, and the other ways to write one.

/// A language's usual code, its other codes, and the names that people give to columns and files.
const LANGUAGES: &[(&str, &str, &str)] = &[
    ("ar", "ara", "arabic"),
    ("az", "aze", ""),
    ("bg", "bul", "bulgarian"),
    ("bs", "bos", ""),
    ("ca", "cat", ""),
    ("cs", "ces cze cz", "czech"),
    ("da", "dan", "danish"),
    ("de", "deu ger", "german deutsch"),
    ("el", "ell gre", "greek"),
    ("en", "eng", "english"),
    ("es", "spa", "spanish español"),
    ("et", "est", "estonian"),
    ("fa", "fas per", "persian"),
    ("fi", "fin", "finnish"),
    ("fr", "fra fre", "french français"),
    ("he", "heb", "hebrew"),
    ("hi", "hin", "hindi"),
    ("hr", "hrv", "croatian"),
    ("hu", "hun", "hungarian"),
    ("id", "ind", "indonesian"),
    ("it", "ita", "italian italiano"),
    ("ja", "jpn", "japanese"),
    ("ko", "kor", "korean"),
    ("lb", "ltz", ""),
    ("lt", "lit", "lithuanian"),
    ("lv", "lav", "latvian"),
    ("ms", "msa may", ""),
    ("nb", "nob", ""),
    ("nl", "nld dut", "dutch"),
    ("nn", "nno", ""),
    ("no", "nor", "norwegian"),
    ("pl", "pol", "polish"),
    ("pt", "por", "portuguese"),
    ("ro", "ron rum", "romanian"),
    ("ru", "rus", "russian"),
    ("sk", "slk slo", "slovak"),
    ("sl", "slv", "slovenian"),
    ("sr", "srp", ""),
    ("sv", "swe", "swedish"),
    ("ta", "tam", ""),
    ("th", "tha", "thai"),
    ("tr", "tur", "turkish"),
    ("uk", "ukr", "ukrainian"),
    ("vi", "vie", "vietnamese"),
    ("zh", "zho chi cmn", "chinese"),
];

/// The parts of a code such as `zh-Hant_TW`. The first is the language.
pub(crate) fn subtags(code: &str) -> impl Iterator<Item = &str> {
    code.split(['-', '_'])
}

/// Whether the language `found` is the one `requested`, or a variety of it. Case does not matter,
/// nor whether `-` or `_` joins the parts.
pub(crate) fn language_matches(requested: &str, found: &str) -> bool {
    let mut found = subtags(found);
    subtags(requested).all(|part| found.next().is_some_and(|it| it.eq_ignore_ascii_case(part)))
}

/// The code under which a language's rules are listed: `de` for `DE-at`, `deu_Latn` and `German`.
pub(crate) fn base_language(code: &str) -> String {
    let language = subtags(code).next().unwrap_or(code).to_lowercase();
    let row = LANGUAGES
        .iter()
        .find(|(_, codes, names)| is_listed(codes, &language) || is_listed(names, &language));
    row.map_or(language, |&(usual, ..)| usual.to_owned())
}

/// The code of a language that is written out, such as "German".
pub(crate) fn code_of_name(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    LANGUAGES.iter().find(|(.., names)| is_listed(names, &name)).map(|&(code, ..)| code)
}

/// Whether `word` is among the space-separated words of `list`, ASCII case aside.
pub(crate) fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_matches_its_varieties() {
        assert!(language_matches("de", "de-AT") && language_matches("zh_tw", "zh-TW"));
        assert!(!language_matches("zh_tw", "zh") && !language_matches("de", "del"));
    }

    #[test]
    fn every_way_to_write_a_language_has_the_same_rules() {
        assert_eq!(["DE-at", "deu_Latn", "ger", "German"].map(base_language), ["de"; 4]);
        assert_eq!(["YUE-hk", ""].map(base_language), ["yue", ""]);
    }
}
