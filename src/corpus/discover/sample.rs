//! The model-written corpus that comes with the library.

use crate::corpus::input::Input;
use crate::lang::language_matches;

const TEXTS: [(&str, &str); 3] = [
    ("de", include_str!("../../../fixtures/sample/sample.de")),
    ("en", include_str!("../../../fixtures/sample/sample.en")),
    ("fr", include_str!("../../../fixtures/sample/sample.fr")),
];

/// The sample's corpora for these languages, if it has them all. No `pivots` means every other one.
pub(super) fn inputs(source: &str, pivots: &[String]) -> Option<Vec<Input>> {
    let text =
        |code: &str| TEXTS.into_iter().find(|(language, _)| language_matches(code, language));
    let (source, source_text) = text(source)?;
    let mut pivots: Vec<_> = pivots.iter().map(|code| text(code)).collect::<Option<_>>()?;
    if pivots.is_empty() {
        pivots.extend(TEXTS.into_iter().filter(|&(language, _)| language != source));
    }
    let input = |(pivot, pivot_text): (&str, &'static str)| {
        Input::memory("sample", [source, pivot], source_text.lines().zip(pivot_text.lines()))
    };
    Some(pivots.into_iter().map(input).collect())
}
