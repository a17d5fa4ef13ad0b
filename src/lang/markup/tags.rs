//! Tags and entities that are written inside a message.

use quick_xml::escape::resolve_html5_entity;

use super::{Mark, SPACE, prefix};
use crate::lang::is_listed;

/// Tags that part the words on either side, without their numbers: `h` stands for `h1`.
const BREAKS: &str = "br p div li ul ol dl dt dd tr td th table h hr pre blockquote title para item \
    nl lb tab img input button option section header footer cr break line-break";

/// Tags that need no end tag in the same message to be told from a word in angle brackets.
const FORMATS: &str = "a b i u em strong span font small big sub sup tt code qt html body";

/// Reads a tag or a comment. `<unknown>` is a word in brackets unless the message `has_end_tag`.
pub(super) fn tag(rest: &str, has_end_tag: bool) -> Option<(usize, Mark)> {
    const CDATA: &str = "<![CDATA[";
    if rest.starts_with(CDATA) {
        return Some((CDATA.len(), Mark::Formatting));
    }
    let inside = prefix(&rest[1..], |c| !matches!(c, '<' | '>'));
    let len = inside.len() + 2;
    if !rest[len - 1..].starts_with('>') {
        return None;
    }
    if inside.len() > 2 && inside.starts_with('%') && inside.ends_with('%') {
        return Some((len, Mark::Placeholder));
    }
    let body = inside.trim_matches('/');
    let name = prefix(body, |c| c.is_ascii_alphanumeric() || ":-_".contains(c));
    let (kind, attributes) =
        (name.trim_end_matches(|c: char| c.is_ascii_digit()), &body[name.len()..]);
    let has_attributes = attributes.starts_with(char::is_whitespace) && attributes.contains('=');
    let is_tag = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && (has_attributes || attributes.trim().is_empty());
    let is_sure = has_end_tag || has_attributes || body != inside || kind != name;
    // Word's line break is `w:br`.
    if is_tag && is_listed(BREAKS, kind.rsplit(':').next().unwrap_or(kind)) {
        return Some((len, SPACE));
    }
    let is_formatting = is_tag && (is_sure || is_listed(FORMATS, kind));
    (is_formatting || inside.starts_with("!--")).then_some((len, Mark::Formatting))
}

/// Reads a tag that was escaped once too often, as in `&lt;br&gt;`.
pub(super) fn escaped_tag(rest: &str, has_end_tag: bool) -> Option<(usize, Mark)> {
    let inside = prefix(rest.strip_prefix("&lt;")?, |c| !matches!(c, '&' | '<' | '>'));
    let after = rest["&lt;".len() + inside.len()..].strip_prefix("&gt;")?;
    let (_, mark) = tag(&format!("<{inside}>"), has_end_tag)?;
    Some((rest.len() - after.len(), mark))
}

/// Reads BBCode: `[b]`, `[url=…]`, `[/b]`.
pub(super) fn square_tag(rest: &str, has_end_tag: bool) -> Option<(usize, Mark)> {
    let inside = prefix(&rest[1..], |c| !matches!(c, '[' | ']'));
    let name = inside.trim_start_matches('/').split('=').next()?;
    let is_closed = rest[1 + inside.len()..].starts_with(']');
    let is_tag = is_closed
        && has_end_tag
        && !name.is_empty()
        && name.bytes().all(|it| it.is_ascii_lowercase());
    is_tag
        .then(|| (inside.len() + 2, if is_listed(BREAKS, name) { SPACE } else { Mark::Formatting }))
}

/// Reads `&eacute;` or `&#233;`. A name that HTML lacks, such as `&brand;`, is a placeholder.
pub(super) fn entity(rest: &str) -> Option<(usize, Mark)> {
    let name = prefix(&rest[1..], |c| c.is_ascii_alphanumeric() || "#.".contains(c));
    if name.is_empty() || !rest[1 + name.len()..].starts_with(';') {
        return None;
    }
    let text = match name.strip_prefix('#') {
        None => resolve_html5_entity(name).map(Into::into),
        Some(number) => {
            let hexadecimal = number.strip_prefix(['x', 'X']);
            let code = hexadecimal.map_or(number.parse(), |it| u32::from_str_radix(it, 16));
            code.ok().and_then(char::from_u32).map(|c| c.to_string().into())
        }
    };
    Some((name.len() + 2, text.map_or(Mark::Placeholder, Mark::Text)))
}
