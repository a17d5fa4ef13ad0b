//! TMX: `tu > tuv[lang] > seg`.

use super::inline::{self, OriginalData};
use super::{Entry, xml};
use crate::Result;
use crate::corpus::background::Emit;

const MAX_VARIANTS: usize = 1000;

pub(super) fn parse(mut xml: xml::Reader, emit: Emit<Entry>) -> Result<()> {
    while let Some(unit) = xml.next_in_document()? {
        if !unit.is("tu") {
            continue;
        }
        let mut entry = Entry { line: unit.line, ..Entry::default() };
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
                return Err(
                    xml.error(format!("a unit passes the limit of {MAX_VARIANTS} languages"))
                );
            }
        }
        if !emit(entry) {
            break;
        }
    }
    Ok(())
}
