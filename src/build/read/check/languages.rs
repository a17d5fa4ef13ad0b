//! Whether a passage is in its stated languages.
//!
//! A detector errs often on one text. It hardly ever errs on a text and its translation in
//! opposite ways, so only that counts as a swap.

use icu_locale::{LanguageIdentifier, LocaleExpander};
use icu_properties::props::Script;
use icu_properties::{CodePointMapData, PropertyParser};
use whatlang::{Detector, Info, Lang};

use crate::lang::{Profile, base_language};

/// A text is in a script if it has this many of its letters, and they are this share of all.
const MIN_LETTERS: usize = 16;
const MIN_SCRIPT_SHARE: f64 = 0.75;

/// The bytes of each side that it takes to tell languages of one script apart.
pub(super) const MIN_DETECTED_LEN: usize = 100;

/// What is wrong with a passage. Side 0 is the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mismatch {
    Swapped,
    /// The source is in another language, and its script or its translation confirms that.
    Confirmed(Lang),
    /// This side is in another language.
    Language(usize, Lang),
}

/// The source language and a pivot.
pub(super) struct Languages([StatedLanguage; 2]);

struct StatedLanguage {
    /// `None` if the detector lacks it.
    lang: Option<Lang>,
    script: Option<Script>,
    has_several_scripts: bool,
}

impl StatedLanguage {
    fn new(code: &str) -> Self {
        let base = base_language(code);
        Self {
            lang: Lang::all().iter().copied().find(|lang| base_language(lang.code()) == base),
            script: usual_script(&base),
            has_several_scripts: Profile::of(code).has_several_scripts,
        }
    }
}

impl Languages {
    pub fn new(codes: [&str; 2]) -> Self {
        Self(codes.map(StatedLanguage::new))
    }

    pub fn examine(&self, texts: [&str; 2]) -> Option<Mismatch> {
        let scripts = texts.map(main_script);
        if self.have_swapped_scripts(scripts) {
            return Some(Mismatch::Swapped);
        }
        if texts.iter().any(|text| text.len() < MIN_DETECTED_LEN) {
            return None;
        }
        let [source, pivot] = texts.map(whatlang::detect);
        let found = [source?, pivot?];
        if found[0].script() == found[1].script() && self.have_swapped_words(texts, &found) {
            return Some(Mismatch::Swapped);
        }
        let other_language = |side: usize| {
            let (stated, found) = (&self.0[side], reliable(&found[side])?);
            (stated.lang? != found && !stated.has_several_scripts).then_some(found)
        };
        let is_foreign = |script| script != Script::Latin && Some(script) != self.0[0].script;
        // The English is on the other side, or both sides are the pivot language.
        let lacks_english = |source: Lang| {
            let confirms =
                |pivot| pivot == Lang::Eng || [Some(source), self.0[1].lang] == [Some(pivot); 2];
            self.0[0].lang == Some(Lang::Eng) && reliable(&found[1]).is_some_and(confirms)
        };
        match [0, 1].map(other_language) {
            [Some(found), _] if scripts[0].is_some_and(is_foreign) || lacks_english(found) => {
                Some(Mismatch::Confirmed(found))
            }
            [Some(found), _] => Some(Mismatch::Language(0, found)),
            [None, found] => found.map(|found| Mismatch::Language(1, found)),
        }
    }

    fn have_swapped_scripts(&self, found: [Option<Script>; 2]) -> bool {
        let [source, pivot] = &self.0;
        matches!(found, [Some(one), Some(other)] if one != other)
            && found == [pivot.script, source.script]
            && !(source.has_several_scripts && pivot.has_several_scripts)
    }

    fn have_swapped_words(&self, texts: [&str; 2], found: &[Info; 2]) -> bool {
        let prefers = |side: usize, one: Lang, other: Lang| {
            let choice = Detector::with_allowlist(vec![one, other]).detect(texts[side]);
            one != other && choice.as_ref().and_then(reliable) == Some(one)
        };
        let is = |side: usize, lang: Lang| reliable(&found[side]) == Some(lang);
        // A language that the detector lacks passes for its neighbour. English has none so close.
        let is_displaced_english =
            |side: usize| is(1 - side, Lang::Eng) && prefers(side, found[side].lang(), Lang::Eng);
        match self.0.each_ref().map(|stated| stated.lang) {
            [Some(source), Some(pivot)] => {
                (is(0, pivot) || is(1, source))
                    && prefers(0, pivot, source)
                    && prefers(1, source, pivot)
            }
            [Some(Lang::Eng), None] => is_displaced_english(0),
            [None, Some(Lang::Eng)] => is_displaced_english(1),
            _ => false,
        }
    }
}

fn reliable(info: &Info) -> Option<Lang> {
    info.is_reliable().then(|| info.lang())
}

fn usual_script(language: &str) -> Option<Script> {
    let mut language: LanguageIdentifier = language.parse().ok()?;
    LocaleExpander::new_extended().maximize(&mut language);
    match language.script?.as_str() {
        "Hans" | "Hant" | "Jpan" => Some(Script::Han),
        "Kore" => Some(Script::Hangul),
        name => PropertyParser::<Script>::new().get_strict(name),
    }
}

/// Japanese counts as Han, since a list of terms may have no kana.
fn main_script(text: &str) -> Option<Script> {
    let script = |c| match CodePointMapData::<Script>::new().get(c) {
        Script::Hiragana | Script::Katakana => Script::Han,
        script => script,
    };
    let letters = text.chars().filter(|c| c.is_alphabetic()).map(script);
    let counts = itertools::Itertools::counts(letters);
    let needed = MIN_SCRIPT_SHARE * counts.values().sum::<usize>() as f64;
    let is_main = |&(_, count): &(Script, usize)| count >= MIN_LETTERS && count as f64 >= needed;
    counts.into_iter().find(is_main).map(|(script, _)| script)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_find_their_language_and_script() {
        let stated = ["zh_TW", "fa", "nb", "pt-BR", "tl", "gl"].map(StatedLanguage::new);
        let langs = [Lang::Cmn, Lang::Pes, Lang::Nob, Lang::Por, Lang::Tgl].map(Some);
        assert!(stated.iter().map(|it| it.lang).eq(langs.into_iter().chain([None])));
        let scripts = [Script::Han, Script::Arabic, Script::Latin].map(Some);
        assert!(stated.iter().take(3).map(|it| it.script).eq(scripts));
    }

    #[test]
    fn a_second_script_is_no_swap() {
        let texts = ["Otvori izabranu datoteku sada", "Танланган файлни ҳозир очиш"];
        assert_eq!(Languages::new(["sr", "uz"]).examine(texts), None);
        assert_eq!(Languages::new(["uz", "sr"]).examine([texts[1], texts[0]]), None);
        assert_eq!(Languages::new(["uz", "hr"]).examine([texts[1], texts[0]]), None);
        assert_eq!(Languages::new(["ru", "hr"]).examine(texts), Some(Mismatch::Swapped));
    }
}
