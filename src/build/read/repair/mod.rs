//! Undoes what other tools have done to a line: subword pieces and HTML entities.

mod byte_level;
mod entities;
mod subwords;

pub(super) use self::entities::{CUT_ENTITY, Leftover, leftover_entity};
use self::subwords::Joiner;

/// Separates tokens but not fields, so that supplied links stay on their words.
const NO_BREAK_SPACE: char = '\u{a0}';

/// Keeps its buffers from one line to the next.
pub(super) struct Repairer {
    joiner: Joiner,
    decoded: String,
}

impl Repairer {
    pub fn new(base_language: &str) -> Self {
        Self { joiner: Joiner::new(base_language), decoded: String::new() }
    }

    pub fn repair<'a>(&'a mut self, text: &'a str) -> &'a str {
        entities::decode(self.joiner.join(text), &mut self.decoded)
    }

    /// Where a field of the last line is in the repaired one.
    pub fn follow(&self, field: u16) -> u16 {
        self.joiner.follow(field)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repaired(text: &str) -> String {
        let text = Repairer::new("en").repair(text).replace([NO_BREAK_SPACE, '\u{200b}'], " ");
        itertools::join(text.split_whitespace(), " ")
    }

    #[test]
    fn pieces_become_words() {
        for text in [
            "an un@@ break@@ able vase .",
            "▁an ▁un break able ▁ vase ▁.",
            "▁an▁unbreakable▁vase▁.",
            "an un ##break ##able vase .",
            "an Ġun break able Ġvase Ġ.",
            "an|DT unbreakable|JJ vase|NN .|.",
            "an un￭ break ￭able vase .",
            "an</w> un break able</w> vase</w> .</w>",
        ] {
            assert_eq!(repaired(text), "an unbreakable vase .", "{text}");
        }
    }

    #[test]
    fn byte_level_pieces_are_decoded_and_maltese_is_not() {
        for (pieces, text) in
            [("Th anks Ġall", "Thanks all"), ("Ġd Ã ©j Ãł", "déjà"), ("ä½ł å¥½", "你好")]
        {
            assert_eq!(repaired(pieces), text);
        }
        let mut maltese = Repairer::new("mt");
        for text in ["Ġunju 2020", "Marija u Ġanni", "San Ġorġ", "Úľava"] {
            assert_eq!(maltese.repair(text), text);
        }
        assert_eq!(maltese.repair("Ġ Äł un ju"), "\u{a0}Ġunju");
    }

    #[test]
    fn a_cut_entity_for_a_mark_is_decoded_and_keeps_its_fields() {
        let text = "& quot ; fish &amp; amp ; chips & # 33 ; caf & eacute ;";
        assert_eq!(repaired(text), "\" fish & chips ! caf & eacute ;");
        let count = |text| crate::lang::fields(text).count();
        assert_eq!(count(Repairer::new("en").repair(text)), count(text));
    }

    #[test]
    fn entities_are_decoded_as_browsers_do() {
        let text = "na&iuml;ve&nbsp;d&#233;j&#xE0; it&#146;s cr&amp;egrave;me&amp;#33;";
        assert_eq!(repaired(text), "naïve déjà it’s crème!");
    }

    #[test]
    fn text_that_only_looks_cut_or_escaped_stays() {
        for text in [
            "@@ -1,3 +1,4 @@ hello @@name@@ at me@example.org",
            "## Notes: use ##0.00 or C# ### here, ##linux",
            "R&D; fish &chips; &; &#; &#xd800; &#99999999999; &amp;lt; &quot; &#124; &",
            "yes|no",
            "cut a|b | sort",
            "Життя snake▁case",
            "the temples of Ġgantija are old",
            "fish & chips ; industry & trade ; salt & # ; pepper",
        ] {
            assert_eq!(repaired(text), text);
        }
    }
}
