//! Rows of CSV in which a backslash escapes a quotation mark or the delimiter, as Spark and
//! database dumps write them.

use super::row::{Cell, content};

/// The cells of `line`, if it has such an escape and is well formed when read so.
///
/// A backslash that ends a cell, as in `"C:\dir\",next`, leaves a line ill formed.
pub(super) fn cells(line: &[u8], delimiter: u8) -> Option<Vec<Cell>> {
    let is_escape = |at: usize| match line[at + 1..] {
        [b'"', ..] => true,
        [next, b' ', ..] => next == delimiter,
        _ => false,
    };
    memchr::memchr_iter(b'\\', line).find(|&at| is_escape(at))?;
    let content = content(line);
    let (mut cells, mut start) = (Vec::new(), content.start);
    while start <= content.end {
        let (len, text) = cell(&line[start..content.end], delimiter)?;
        let unquoted = Some(String::from_utf8_lossy(&text).into_owned());
        cells.push(Cell { span: start..start + len, unquoted });
        start += len + 1;
    }
    Some(cells)
}

/// The length and the text of the cell that begins `rest`. Other escapes stay as they are written.
fn cell(rest: &[u8], delimiter: u8) -> Option<(usize, Vec<u8>)> {
    let is_quoted = rest.starts_with(b"\"");
    let (mut text, mut at) = (Vec::new(), usize::from(is_quoted));
    loop {
        match rest[at..] {
            [b'\\', next, ..] => {
                text.extend((next != b'"' && next != delimiter).then_some(b'\\'));
                text.push(next);
                at += 2;
            }
            [b'"', ..] => {
                let is_end = rest.get(at + 1).is_none_or(|&next| next == delimiter);
                return (is_quoted && is_end).then_some((at + 1, text));
            }
            [byte, ..] if is_quoted || byte != delimiter => {
                text.push(byte);
                at += 1;
            }
            _ => return (!is_quoted).then_some((at, text)),
        }
    }
}

/// The bytes for `text` in the place of the cell that was `written` so.
pub(super) fn write(text: &str, written: &[u8], delimiter: u8) -> String {
    let (text, delimiter) = (text.replace('"', "\\\""), char::from(delimiter));
    match written.starts_with(b"\"") {
        true => format!("\"{text}\""),
        false => text.replace(delimiter, &format!("\\{delimiter}")),
    }
}
