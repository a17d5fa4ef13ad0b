//! XLIFF 1.2 (`trans-unit`) and 2 (`unit > segment`), each with a `source` and a `target`.

use super::xml::{self, Element};
use super::{Entry, FUZZY, UNSTATED, UNTRANSLATED};
use crate::Result;
use crate::corpus::background::Emit;

/// The element and attributes that state the two languages, in version 2 and in version 1.2.
const LANGUAGE_ATTRIBUTES: [(&str, [&str; 2]); 2] =
    [("xliff", ["srcLang", "trgLang"]), ("file", ["source-language", "target-language"])];

pub(super) fn parse(mut xml: xml::Reader, emit: Emit<Entry>) -> Result<()> {
    let mut languages = UNSTATED.map(str::to_owned);
    while let Some(element) = xml.next_in(None)? {
        for (_, attributes) in LANGUAGE_ATTRIBUTES.iter().filter(|(name, _)| element.is(name)) {
            if let [Some(source), target] = attributes.map(|name| element.attribute(name)) {
                languages = [source, target.unwrap_or_else(|| UNSTATED[1].to_owned())];
            }
        }
        // A copy of the whole original document, which often passes the limit for a segment.
        if element.is("internal-file") {
            xml.discard_text()?;
        }
        let is_unit = element.is("trans-unit") || element.is("segment");
        if is_unit && !emit(read_unit(&mut xml, &element, &languages)?) {
            break;
        }
    }
    Ok(())
}

fn read_unit(xml: &mut xml::Reader, unit: &Element, languages: &[String; 2]) -> Result<Entry> {
    let mut entry = Entry { line: unit.line, skip: why_unfit(unit), ..Entry::default() };
    let mut sides = languages.clone().map(|language| (language, String::new()));
    while let Some(child) = xml.next_in(Some(unit))? {
        let Some(side) = ["source", "target"].iter().position(|name| child.is(name)) else {
            // Suggestions in `alt-trans` have sources and targets of their own.
            xml.skip(&child)?;
            continue;
        };
        entry.skip = entry.skip.or_else(|| why_unfit(&child));
        let language = child.attribute("lang").unwrap_or_else(|| languages[side].clone());
        sides[side] = (language, xml.text(&child)?);
    }
    entry.skip = entry.skip.or(sides[1].1.trim().is_empty().then_some(UNTRANSLATED));
    sides.iter().for_each(|(language, text)| entry.add(language, text));
    Ok(entry)
}

fn why_unfit(element: &Element) -> Option<&'static str> {
    let has = |name, value| element.attribute(name).is_some_and(|it| it == value);
    match element.attribute("state").as_deref() {
        _ if has("translate", "no") || has("restype", "x-gettext-domain-header") => {
            Some(UNTRANSLATED)
        }
        Some("new" | "initial" | "needs-translation") => Some(UNTRANSLATED),
        Some(state) if state.starts_with("needs-") => Some(FUZZY),
        None if has("state-qualifier", "fuzzy-match") => Some(FUZZY),
        _ => None,
    }
}
