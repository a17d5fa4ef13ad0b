//! Decodes HTML entities, whole or cut into tokens.

use encoding_rs::WINDOWS_1252;
use memchr::memchr_iter;

use super::NO_BREAK_SPACE;
use crate::lang::is_moses_escape;

pub(in crate::build::read) const CUT_ENTITY: &str = "with an HTML entity cut out of its word";

/// The most bytes between `&` and `;`.
const MAX_ENTITY_LEN: usize = 32;

/// A field without a token. It takes the place of a part of an entity, so that links stay in step.
const EMPTY_FIELD: &str = " \u{200b}";

/// `text` with its entities decoded, even those that were escaped again, as in `&amp;eacute;`.
/// Moses' escapes are left to the tokeniser, which undoes them once.
#[inline]
pub(super) fn decode<'a>(text: &'a str, decoded: &'a mut String) -> &'a str {
    decoded.clear();
    let mut done = 0;
    for start in memchr_iter(b'&', text.as_bytes()) {
        let name_start = start + if text[start..].starts_with("&amp;") { "&amp;".len() } else { 1 };
        let Some(name) = name_at(&text[name_start..]) else { continue };
        if let Some(characters) = replacement(name) {
            decoded.push_str(&text[done..start]);
            decoded.push_str(&characters);
            done = name_start + name.len() + 1;
        }
    }
    if done == 0 {
        return text;
    }
    decoded.push_str(&text[done..]);
    decoded
}

/// What to write for the entity of this `name`, which has spaces if a tokeniser has cut it.
fn replacement(name: &str) -> Option<String> {
    let cuts = name.matches(' ').count();
    if cuts == 0 {
        return if is_moses_escape(name) { None } else { resolve(name) };
    }
    // Nothing shows which of its neighbours a letter belongs to.
    let mark =
        resolve_usual(&name.replace(' ', "")).filter(|it| Leftover::of(it) == Leftover::Mark)?;
    name.ends_with(' ').then(|| mark + &EMPTY_FIELD.repeat(cuts))
}

/// What an entity that could not be decoded stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::build::read) enum Leftover {
    Mark,
    /// Its word is in pieces.
    Letter,
}

impl Leftover {
    fn of(characters: &str) -> Self {
        if characters.contains(char::is_alphabetic) { Self::Letter } else { Self::Mark }
    }
}

/// The worst entity in a text's tokens, end to end.
#[inline]
pub(in crate::build::read) fn leftover_entity(tokens: &str) -> Option<Leftover> {
    let entity_at = |at: usize| Some(Leftover::of(&resolve_usual(name_at(&tokens[at + 1..])?)?));
    memchr_iter(b'&', tokens.as_bytes()).filter_map(entity_at).max()
}

/// What stands before a semicolon, if it may be the name or number of an entity.
fn name_at(text: &str) -> Option<&str> {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"# ".contains(byte);
    let len = text.bytes().take(MAX_ENTITY_LEN).take_while(in_name).count();
    text[len..].starts_with(';').then(|| &text[..len])
}

/// Many rare entities are words, as in `law & order ;`. Names count only for Latin letters and punctuation.
fn resolve_usual(name: &str) -> Option<String> {
    let is_usual = |c| matches!(c, ' '..='ſ' | '\u{2000}'..='€');
    resolve(name).filter(|it| name.starts_with('#') || it.chars().all(is_usual))
}

fn resolve(name: &str) -> Option<String> {
    let as_browsers_do = |c: char| match c {
        // These numbers are taken for bytes of Windows-1252.
        '\u{80}'..='\u{9f}' => WINDOWS_1252.decode(&[c as u8]).0.chars().next().unwrap_or(c),
        ' ' | '\t' => NO_BREAK_SPACE,
        _ => c,
    };
    let entity = format!("&{name};");
    Some(quick_xml::escape::unescape(&entity).ok()?.chars().map(as_browsers_do).collect())
}
