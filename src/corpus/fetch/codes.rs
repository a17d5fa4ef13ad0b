//! Which of a corpus' language codes the user means. OPUS spells them differently in each corpus.

use itertools::Itertools;

use crate::corpus::language::maximized;
use crate::lang::{base_language, language_matches, standard_code, subtags};

/// The code as OPUS would most likely write it: `pt_BR` for `PT-BR`.
pub(super) fn opus_code(code: &str) -> String {
    let mut parts = subtags(code.trim());
    parts.next().map(str::to_lowercase).into_iter().chain(parts.map(String::from)).join("_")
}

/// The `listed` codes that may stand for `wanted`, best first.
///
/// They are its own spellings, and then those of its usual variety (`zh_cn` for `zh`) or of its only
/// one. A bare code never stands for a variety: `pt` is not taken for `pt-BR`.
pub(super) fn matches<'a>(wanted: &str, listed: &'a [String]) -> Vec<&'a str> {
    let is_bare = |code: &str| subtags(code).count() == 1;
    let is_variety = |code: &str| language_matches(wanted, code);
    let varieties = listed.iter().filter(|code| is_variety(code));
    let has_one_variety = varieties.map(|code| standard_code(code)).all_equal();
    let rank = |code: &str| {
        let means_the_same = maximized(code).is_some_and(|full| Some(full) == maximized(wanted));
        if opus_code(code).eq_ignore_ascii_case(&opus_code(wanted)) {
            Some(0)
        } else if standard_code(code) == standard_code(wanted) {
            Some(1)
        } else {
            (means_the_same && !is_bare(code) || has_one_variety && is_variety(code)).then_some(2)
        }
    };
    let ranked = listed.iter().filter_map(|code| Some((rank(code)?, code.as_str())));
    ranked.sorted().map(|(_, code)| code).collect()
}

/// The `listed` codes of the same language as `wanted`, or else all of them.
pub(super) fn alternatives(wanted: &str, listed: &[String]) -> String {
    let is_akin = |code: &&String| base_language(code) == base_language(wanted);
    let has_akin = listed.iter().any(|code| is_akin(&code));
    listed.iter().filter(|code| !has_akin || is_akin(code)).sorted().dedup().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_matched_however_the_corpus_spells_it() {
        for (wanted, listed, expected) in [
            ("pt-BR", "pt pt_br", "pt_br"),
            ("pt", "pt_BR pt", "pt pt_BR"),
            ("pt", "pt_PT", "pt_PT"),
            ("pt-BR", "pt pt_PT", ""),
            ("zh", "yue cmn", "cmn"),
            ("zh", "ze_zh zh_tw zh_cn", "zh_cn"),
            ("zh-Hant", "zh zh_CN zh_TW", "zh_TW"),
            ("deu", "da de", "de"),
            ("de", "de_AT de_CH", ""),
        ] {
            let listed = listed.split(' ').map(String::from).collect_vec();
            assert_eq!(matches(wanted, &listed).join(" "), expected, "{wanted}");
        }
    }
}
