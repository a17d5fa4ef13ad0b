//! Users' text, written so that it stays text.

use std::io::Write;

use itertools::Itertools;
use serde::Serialize;

/// Appends `object` as one line.
pub(super) fn write_json(out: &mut Vec<u8>, object: &impl Serialize) {
    serde_json::to_writer(&mut *out, object).expect("plain data can always be written to memory");
    out.push(b'\n');
}

/// TSV has no quoting, so whatever could end a cell or a row becomes a space.
#[inline]
pub(super) fn write_cell(out: &mut Vec<u8>, text: &str) {
    // Unlike `all`, a fold has no early exit, and so is vectorised.
    if text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte)) {
        return out.extend_from_slice(text.as_bytes());
    }
    let _ = write!(out, "{}", text.split(breaks_cell).format(" "));
}

/// Whether some reader would end a cell or a row at `c`, or a terminal obey it.
pub(crate) fn breaks_cell(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

/// Corpus text must not steer the terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(breaks_cell, " ")
}
