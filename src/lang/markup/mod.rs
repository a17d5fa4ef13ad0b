//! What is not prose in a message: placeholders, tags, entities, mnemonics and addresses.
//!
//! One scanner finds them. Readers of translation memories take them out with [`plain_pairs`], and
//! a rewrite leaves them alone by [`protected_spans`].

mod choices;
mod placeholders;
mod plain;
mod protected;
mod tags;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use self::plain::{plain, plain_pair, plain_pairs, stand_in};
pub(crate) use self::protected::protected_spans;
use super::chars::{is_mark, is_of_unspaced_script};

/// The token that takes the place of every placeholder. It is punctuation, and no phrase of the
/// source language spans it, so the words on either side are not taken for neighbours.
pub(crate) const PLACEHOLDER: &str = "\u{fffc}";

/// What a span of a message is.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Mark {
    /// Something that is filled in or not translated: `%s`, `{name}`, `user_id`, an address.
    Placeholder,
    /// A tag that only formats text, and may stand inside a word.
    Formatting,
    /// Another way to write this text: an entity, an escape, or a tag that breaks the line.
    Text(Cow<'static, str>),
    /// What shows the key for a menu item: the `_` of `C_reate`, or all of `(&F)`.
    Mnemonic,
    /// A whole word that has a mnemonic or is an identifier: `fi_le`, `err_code`.
    Doubtful,
}

type Span = (Range<usize>, Mark);

const SPACE: Mark = Mark::Text(Cow::Borrowed(" "));

/// The markup of `text`, in order and without overlaps. It takes linear time.
fn scan(text: &str) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut braces = balanced(text, ['{', '}']).into_iter().peekable();
    let has_end_tag = text.contains("</") || text.contains("&lt;/");
    let has_square_end_tag = text.contains("[/");
    // Where the search goes on, and how far back a span may reach.
    let (mut next, mut floor) = (0, 0);
    while let Some(at) = text.as_bytes()[next..].iter().position(is_signal).map(|it| next + it) {
        let (before, rest) = (&text[floor..at], &text[at..]);
        let ahead = |(len, mark): (usize, Mark)| (at..at + len, mark);
        let around = |(back, len, mark): (usize, usize, Mark)| (at - back..at + len, mark);
        let found = match rest.as_bytes()[0] {
            b'{' => {
                while braces.next_if(|span| span.start < at).is_some() {}
                let sign = usize::from(before.ends_with(['%', '$', '#']));
                let span = braces.next_if(|span| span.start == at);
                span.map(|span| (at - sign..span.end, Mark::Placeholder))
            }
            b'<' => tags::tag(rest, has_end_tag).map(ahead),
            b'[' => tags::square_tag(rest, has_square_end_tag).map(ahead),
            b']' => rest.starts_with("]]>").then(|| ahead((3, Mark::Formatting))),
            b'&' => (tags::escaped_tag(rest, has_end_tag).or_else(|| tags::entity(rest)))
                .map(ahead)
                .or_else(|| mnemonic(before, rest).map(around)),
            b'_' | b'~' => mnemonic(before, rest).map(around),
            b'%' => placeholders::percent(before, rest).map(ahead),
            b'\\' | b'\'' => placeholders::escape(before, rest).map(ahead),
            _ => (placeholders::address(before, rest))
                .or_else(|| Some((0, placeholders::variable(before, rest)?)))
                .map(|(back, len)| around((back, len, Mark::Placeholder))),
        };
        next = found.as_ref().map_or(at + 1, |(span, _)| span.end);
        let Some((span, mark)) = found else { continue };
        // What looked like a word of its own may turn out to begin an address.
        if !matches!(rest.as_bytes()[0], b'_' | b'~') {
            floor = span.end;
        }
        while spans.pop_if(|(earlier, _)| earlier.end > span.start).is_some() {}
        spans.push((span, mark));
    }
    spans
}

/// Whether markup may begin at this byte, or be recognised by it.
fn is_signal(byte: &u8) -> bool {
    b"{[]<&_~%\\'$:@.".contains(byte)
}

/// The outermost spans from an opening mark to the one that closes it.
fn balanced(text: &str, [open, close]: [char; 2]) -> Vec<Range<usize>> {
    let (mut spans, mut starts) = (Vec::<Range<usize>>::new(), Vec::new());
    for at in memchr::memchr2_iter(open as u8, close as u8, text.as_bytes()) {
        if text[at..].starts_with(open) {
            starts.push(at);
        } else if let Some(start) = starts.pop() {
            while spans.pop_if(|inner| inner.start > start).is_some() {}
            spans.push(start..at + 1);
        }
    }
    spans
}

/// Reads the `_`, `&` or `~` that begins `rest`: the bytes before and after it, and their mark.
fn mnemonic(before: &str, rest: &str) -> Option<(usize, usize, Mark)> {
    let (marker, after) = (char::from(rest.as_bytes()[0]), &rest[1..]);
    let key = after.chars().next()?;
    if marker == '&' && key == '&' {
        return Some((0, 2, Mark::Text("&".into())));
    }
    // Where the key is no letter of the label, it follows in brackets: "開く(_O)".
    if let Some(open) = before.chars().next_back().filter(|c| matches!(c, '(' | '（'))
        && let Some(close) = after.chars().nth(1).filter(|c| matches!(c, ')' | '）'))
    {
        return Some((open.len_utf8(), 1 + key.len_utf8() + close.len_utf8(), Mark::Mnemonic));
    }
    if !key.is_alphanumeric() || marker == '~' && key.is_numeric() {
        return None;
    }
    let (left, right) = (suffix(before, is_letter), prefix(after, is_letter));
    let beyond = &after[right.len()..];
    let is_alone = !before[..before.len() - left.len()].ends_with(marker)
        && (!beyond.starts_with(marker) || marker == '&' && tags::entity(beyond).is_some());
    // "R&D" and "AT&T", but not "H&TML".
    let is_and =
        marker == '&' && !left.is_empty() && right.matches(char::is_uppercase).count() == 1;
    let joins_words = key.is_uppercase() && (left.ends_with(char::is_lowercase) || is_and);
    if !is_alone || joins_words {
        let is_part = |c| is_letter(c) || c == '_';
        return (marker == '_').then(|| {
            (suffix(before, is_part).len(), prefix(rest, is_part).len(), Mark::Placeholder)
        });
    }
    Some(match left.is_empty() || left.starts_with(char::is_uppercase) && key.is_lowercase() {
        true => (0, 1, Mark::Mnemonic),
        false => (left.len(), 1 + right.len(), Mark::Doubtful),
    })
}

/// A letter, digit or mark of a script that puts spaces between words.
fn is_letter(c: char) -> bool {
    (c.is_alphanumeric() || is_mark(c)) && !is_of_unspaced_script(c)
}

/// The start of `text` whose characters pass `test`.
fn prefix(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(test).len()]
}

/// The end of `text` whose characters pass `test`.
fn suffix(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(test).len()..]
}
