//! Undoes what other tools have done to a line: subword pieces and HTML entities.

use std::ops::Range;

use encoding_rs::WINDOWS_1252;
use memchr::{memchr_iter, memchr3};

use crate::text::{fields, is_mark, is_moses_escape};

/// Parts tokens and not fields, so that supplied links stay on their words.
const NO_BREAK_SPACE: char = '\u{a0}';

/// SentencePiece's sign for a space.
const WORD_START: char = '\u{2581}';

/// In bytes, between `&` and `;`.
const MAX_ENTITY_LEN: usize = 32;

/// The room that mending needs. Reuse it.
#[derive(Default)]
pub(super) struct Mender {
    joined: String,
    decoded: String,
    /// The field that each piece of the last line became part of. Empty if it had no pieces.
    field_of_piece: Vec<u16>,
}

impl Mender {
    pub fn mend<'a>(&'a mut self, text: &'a str) -> &'a str {
        self.field_of_piece.clear();
        let text = match Subwords::of(text) {
            Some(subwords) => {
                subwords.join(text, &mut self.joined, &mut self.field_of_piece);
                &self.joined
            }
            None => text,
        };
        decode_entities(text, &mut self.decoded)
    }

    /// Where a field of the last line is in the mended one.
    pub fn follow(&self, field: u16) -> u16 {
        self.field_of_piece.get(usize::from(field)).copied().unwrap_or(field)
    }
}

/// A way to mark the pieces of words.
#[derive(Clone, Copy)]
enum Subwords {
    /// `bicy@@ cle`
    Bpe,
    /// `▁bicy cle`
    SentencePiece,
    /// `bicy ##cle`
    WordPiece,
}

impl Subwords {
    #[inline]
    fn of(text: &str) -> Option<Self> {
        /// The second byte of [`WORD_START`]. The first is common in any text.
        const WORD_START_BYTE: u8 = 0x96;
        memchr3(b'@', b'#', WORD_START_BYTE, text.as_bytes())?;
        if text.contains(WORD_START) && fields(text).any(|it| it.starts_with(WORD_START)) {
            Some(Self::SentencePiece)
        } else if text.contains("@@") && fields(text).any(|it| unfinished_piece(it).is_some()) {
            Some(Self::Bpe)
        } else if text.contains("##") && fields(text).any(|it| continuing_piece(it).is_some()) {
            Some(Self::WordPiece)
        } else {
            None
        }
    }

    fn join(self, text: &str, joined: &mut String, field_of_piece: &mut Vec<u16>) {
        joined.clear();
        let (mut field, mut is_unfinished) = (0_u16, false);
        for piece in fields(text) {
            let (letters, continues) = match self {
                Self::Bpe => {
                    let start = unfinished_piece(piece);
                    (start.unwrap_or(piece), std::mem::replace(&mut is_unfinished, start.is_some()))
                }
                Self::SentencePiece => (piece, !piece.starts_with(WORD_START)),
                Self::WordPiece => continuing_piece(piece)
                    .filter(|_| joined.ends_with(is_word_character))
                    .map_or((piece, false), |end| (end, true)),
            };
            if !continues && !joined.is_empty() {
                joined.push(' ');
                field = field.saturating_add(1);
            }
            joined
                .extend(letters.chars().map(|c| if c == WORD_START { NO_BREAK_SPACE } else { c }));
            field_of_piece.push(field);
        }
    }
}

/// The text of `bicy@@`, but not of a placeholder such as `@@name@@`.
fn unfinished_piece(field: &str) -> Option<&str> {
    field.strip_suffix("@@").filter(|start| !start.is_empty() && !start.starts_with("@@"))
}

/// The text of `##cle`, but not of a number format such as `##0.00`.
fn continuing_piece(field: &str) -> Option<&str> {
    field.strip_prefix("##").filter(|end| !end.is_empty() && end.chars().all(is_word_character))
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || is_mark(c)
}

/// `text` with its entities decoded, even those that were escaped again, as in `&amp;eacute;`.
/// Moses' escapes are left to the tokeniser, which undoes them once.
#[inline]
fn decode_entities<'a>(text: &'a str, decoded: &'a mut String) -> &'a str {
    decoded.clear();
    let mut done = 0;
    for start in memchr_iter(b'&', text.as_bytes()) {
        let name_start = start + if text[start..].starts_with("&amp;") { "&amp;".len() } else { 1 };
        let Some(name) = entity_name(text, name_start) else { continue };
        if is_moses_escape(&text[name.clone()]) {
            continue;
        }
        if let Some(characters) = resolve(&text[name.clone()]) {
            decoded.push_str(&text[done..start]);
            decoded.push_str(&characters);
            done = name.end + 1;
        }
    }
    if done == 0 {
        return text;
    }
    decoded.push_str(&text[done..]);
    decoded
}

/// Whether `text` holds an entity. Among tokens, that is one which could not be decoded.
#[inline]
pub(super) fn has_entity(text: &str) -> bool {
    memchr_iter(b'&', text.as_bytes())
        .any(|at| entity_name(text, at + 1).and_then(|name| resolve(&text[name])).is_some())
}

/// What stands between `start` and a semicolon, if it may be the name or number of an entity.
fn entity_name(text: &str, start: usize) -> Option<Range<usize>> {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'#';
    let end = start + text[start..].bytes().take(MAX_ENTITY_LEN).take_while(in_name).count();
    text[end..].starts_with(';').then_some(start..end)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn mended(text: &str) -> String {
        Mender::default()
            .mend(text)
            .replace(NO_BREAK_SPACE, " ")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn pieces_become_words() {
        for text in [
            "an un@@ break@@ able vase .",
            "▁an ▁un break able ▁ vase ▁.",
            "▁an▁unbreakable▁vase▁.",
            "an un ##break ##able vase .",
        ] {
            assert_eq!(mended(text), "an unbreakable vase .", "{text}");
        }
    }

    #[test]
    fn entities_are_decoded_as_browsers_do() {
        let text = "na&iuml;ve&nbsp;d&#233;j&#xE0; it&#146;s cr&amp;egrave;me&amp;#33;";
        assert_eq!(mended(text), "naïve déjà it’s crème!");
    }

    #[test]
    fn text_that_only_looks_cut_or_escaped_stays() {
        for text in [
            "@@ -1,3 +1,4 @@ hello @@name@@ at me@example.org",
            "## Notes: use ##0.00 or C# ### here, ##linux",
            "R&D; fish &chips; &; &#; &#xd800; &#99999999999; &amp;lt; &quot; &#124; &",
            "Життя snake▁case",
        ] {
            assert_eq!(mended(text), text);
        }
    }
}
