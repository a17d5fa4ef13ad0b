//! Byte-level BPE, which writes each byte of UTF-8 as one visible character.

use crate::lang::fields;

/// How a space is written. It is also a capital letter of Maltese.
pub(super) const SPACE: char = 'Ġ';

/// Plain text hardly ever has this many words that begin with [`SPACE`].
const MIN_WORD_STARTS: usize = 3;

/// The byte that `c` stands for, unless that is a control character.
pub(super) fn byte(c: char) -> Option<u8> {
    match c {
        '!'..='~' | '¡'..='¬' | '®'..='ÿ' => Some(c as u8),
        SPACE => Some(b' '),
        'Ģ'..='ł' => Some((c as u32 - 'Ģ' as u32) as u8 + 0x80),
        'Ń' => Some(0xad),
        _ => None,
    }
}

/// Whether the line decodes to UTF-8, and shows signs that plain text has not by chance.
pub(super) fn is_encoded(text: &str, has_dotted_g: bool) -> bool {
    let bytes: Option<Vec<u8>> = fields(text).flat_map(str::chars).map(byte).collect();
    let Some(Ok(decoded)) = bytes.map(String::from_utf8) else { return false };
    let beyond_ascii = decoded.chars().filter(|c| !c.is_ascii()).count();
    let starts = fields(text).filter(|piece| piece.starts_with(SPACE)).count();
    let pieces = fields(text).count();
    match (starts, beyond_ascii) {
        // Text that was read as Latin-1 by mistake decodes too.
        (0, _) => beyond_ascii > 1 && text.contains(|c| c > 'ÿ'),
        (_, 1..) => true,
        _ if has_dotted_g => starts >= MIN_WORD_STARTS && 2 * starts >= pieces,
        _ => starts >= MIN_WORD_STARTS || 4 * starts >= pieces,
    }
}
