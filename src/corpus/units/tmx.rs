//! TMX: `tu > tuv[lang] > seg`.

use super::entry::Entry;
use super::inline::{self, OriginalData};
use super::xml;
use crate::Result;
use crate::corpus::file::Emit;

const MAX_VARIANTS: usize = 1000;

pub(super) fn parse(mut xml: xml::Reader, emit: Emit<Entry>) -> Result<()> {
    while let Some(unit) = xml.next_in_document()? {
        if !unit.is("tu") {
            continue;
        }
        let id = unit.attribute("tuid").unwrap_or_default();
        let mut entry = Entry { line: unit.line, id, ..Entry::default() };
        let mut language = None;
        while let Some(element) = xml.next_in(&unit)? {
            if element.is("tuv") {
                language = element.attribute("lang");
            } else if element.is("seg")
                && let Some(language) = language.take()
            {
                entry.add(&language, inline::read(&mut xml, &element, &OriginalData::new())?.text);
            }
            if entry.texts.len() > MAX_VARIANTS {
                let problem = format!("a unit passes the limit of {MAX_VARIANTS} languages");
                return Err(xml.past_limit(problem));
            }
        }
        if !emit(entry) {
            break;
        }
    }
    Ok(())
}
