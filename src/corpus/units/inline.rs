//! The text of a segment in TMX or XLIFF, whose inline elements stand for the document's markup.

use hashbrown::HashMap;

use super::xml::{Element, Reader};
use crate::Result;
use crate::lang::is_listed;
use crate::lang::markup::stand_in;

/// Elements that hold or stand for the original document's code, not text.
const CODES: &str = "bpt ept it ph ut x bx ex sc ec cp";

/// Those of them that stand alone, as a placeholder does.
const LONE_CODES: &str = "ph x";

/// Attributes that say what kind of code it is, and the kinds that part words.
const KIND_ATTRIBUTES: [&str; 3] = ["ctype", "type", "subType"];
const BREAKS: &str = "lb pb cb tab br break linebreak";

/// Attributes that show the code.
const CODE_ATTRIBUTES: [&str; 3] = ["equiv-text", "equiv", "disp"];

/// The codes of an XLIFF 2 unit that are kept apart from its text, by their ids.
pub(super) type OriginalData = HashMap<String, String>;

/// A text, and the parts of it that are marked as segments, each with its `mid`.
#[derive(Default)]
pub(super) struct Marked {
    pub text: String,
    pub segments: Vec<(String, String)>,
}

/// Reads the element that was just opened.
pub(super) fn read(xml: &mut Reader, element: &Element, data: &OriginalData) -> Result<Marked> {
    let mut marked = Marked::default();
    append(xml, element, data, &mut marked)?;
    Ok(marked)
}

fn append(xml: &mut Reader, parent: &Element, data: &OriginalData, out: &mut Marked) -> Result<()> {
    while let Some(inline) = xml.next_with_text(parent, &mut out.text)? {
        if is_listed(CODES, inline.name()) {
            let code = xml.own_text(&inline)?;
            out.text += replacement(&inline, code, data);
        } else if is_deleted(&inline) {
            xml.skip(&inline)?;
        } else if inline.has("mtype", "seg") {
            let start = out.text.len();
            append(xml, &inline, data, out)?;
            let id = inline.attribute("mid").unwrap_or_default();
            out.segments.push((id, out.text[start..].to_owned()));
        }
    }
    Ok(())
}

/// What takes the place of a code in the text.
fn replacement(element: &Element, mut code: String, data: &OriginalData) -> &'static str {
    let mut kinds = KIND_ATTRIBUTES.iter().filter_map(|name| element.attribute(name));
    // A tool may put its own prefix first: `xlf:lb`, `x-html-br`.
    let is_break =
        |kind: String| kind.rsplit([':', '-']).next().is_some_and(|it| is_listed(BREAKS, it));
    // `cp` is a control character.
    if element.is("cp") || kinds.any(is_break) {
        return " ";
    }
    code.extend(CODE_ATTRIBUTES.iter().filter_map(|name| element.attribute(name)));
    code.extend(element.attribute("dataRef").and_then(|id| data.get(&id).cloned()));
    match stand_in(&code) {
        // An unknown code parts words far more often than it stands inside one.
        known if is_listed(LONE_CODES, element.name()) => known.unwrap_or(" "),
        Some(" ") => " ",
        // Paired codes format text, even if they look like placeholders, as RTF's `{\b }` does.
        _ => "",
    }
}

/// A tracked deletion, as Trados and memoQ mark it.
fn is_deleted(element: &Element) -> bool {
    element.is("del")
        || element.has("tctype", "del")
        || element.attribute("mtype").is_some_and(|kind| kind.ends_with("-deleted"))
}
