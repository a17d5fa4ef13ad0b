//! Tags and entities that are written inside a message.

use quick_xml::escape::resolve_html5_entity;

use super::{Mark, SPACE, prefix};
use crate::text::is_listed;

/// Tags that part the words on either side, without their numbers: `h` stands for `h1`.
const BREAKS: &str = "br p div li ul ol dl dt dd tr td th table h hr pre blockquote title para item \
    nl lb tab img";

/// Tags that need no end tag in the same message to be told from a word in angle brackets.
const FORMATS: &str = "a b i u em strong span font small big sub sup tt code qt html body";

/// Reads a tag or a comment. `<unknown>` is a word in brackets unless the message `has_end_tag`.
pub(super) fn tag(rest: &str, has_end_tag: bool) -> Option<(usize, Mark)> {
    let inside = prefix(&rest[1..], |c| !matches!(c, '<' | '>'));
    let len = inside.len() + 2;
    if !rest[len - 1..].starts_with('>') {
        return None;
    }
    let body = inside.trim_matches('/');
    let name = prefix(body, |c| c.is_ascii_alphanumeric() || ":-_".contains(c));
    let (kind, attributes) =
        (name.trim_end_matches(|c: char| c.is_ascii_digit()), &body[name.len()..]);
    let has_attributes = attributes.starts_with(char::is_whitespace) && attributes.contains('=');
    let is_tag = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && (has_attributes || attributes.trim().is_empty());
    let is_sure = has_end_tag || has_attributes || body != inside || kind != name;
    if is_tag && is_listed(BREAKS, kind) {
        return Some((len, SPACE));
    }
    let is_formatting = is_tag && (is_sure || is_listed(FORMATS, kind));
    (is_formatting || inside.starts_with("!--")).then_some((len, Mark::Formatting))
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
