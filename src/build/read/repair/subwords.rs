//! Joins subword pieces into their words, and drops Moses' factors.

use itertools::Itertools;
use memchr::{memchr2, memchr3};

use super::{NO_BREAK_SPACE, byte_level};
use crate::lang::{Profile, fields, is_mark};

/// SentencePiece's sign for a space.
const WORD_START: char = '\u{2581}';

/// OpenNMT's sign for no space.
const JOINER: char = '\u{ffed}';

const WORD_END: &str = "</w>";

/// Keeps its buffers from one line to the next.
pub(super) struct Joiner {
    has_dotted_g: bool,
    joined: Vec<u8>,
    /// The field that each piece of the last line became part of. Empty if it had no pieces.
    field_of_piece: Vec<u16>,
}

impl Joiner {
    pub fn new(base_language: &str) -> Self {
        Self {
            has_dotted_g: Profile::of(base_language).has_dotted_g,
            joined: Vec::new(),
            field_of_piece: Vec::new(),
        }
    }

    pub fn join<'a>(&'a mut self, text: &'a str) -> &'a str {
        self.field_of_piece.clear();
        let Some(scheme) = Scheme::of(text, self.has_dotted_g) else { return text };
        self.joined.clear();
        let (mut field, mut before) = (0_u16, "");
        for piece in fields(text) {
            let (letters, continues) = scheme.read(before, piece);
            if !continues && !self.joined.is_empty() {
                self.joined.push(b' ');
                field = field.saturating_add(1);
            }
            scheme.spell(letters, &mut self.joined);
            self.field_of_piece.push(field);
            before = piece;
        }
        str::from_utf8(&self.joined).expect("byte-level pieces are joined only if they decode")
    }

    /// The field that a piece of the last line became part of.
    pub fn follow(&self, piece: u16) -> u16 {
        self.field_of_piece.get(usize::from(piece)).copied().unwrap_or(piece)
    }
}

/// A way to mark the pieces of words.
#[derive(Clone, Copy)]
enum Scheme {
    /// `bicy@@ cle`
    Bpe,
    /// `▁bicy cle`
    SentencePiece,
    /// `bicy ##cle`
    WordPiece,
    /// `Ġbicy cle`
    ByteLevel,
    /// `bicy￭ cle` or `bicy ￭cle`
    OpenNmt,
    /// `bicy cle</w>`
    WordEnd,
    /// `bicycles|NNS|bicycle`
    Factors,
}

impl Scheme {
    #[inline]
    fn of(text: &str, has_dotted_g: bool) -> Option<Self> {
        let bytes = text.as_bytes();
        memchr3(b'@', b'#', b'<', bytes)
            // A byte of `▁` and one of `￭`.
            .or_else(|| memchr3(b'|', 0x96, 0xbf, bytes))
            // The first bytes of the letters that byte-level BPE adds to Latin-1.
            .or_else(|| memchr2(0xc4, 0xc5, bytes))?;
        let has = |mark: &str, is_piece: fn(&str) -> bool| {
            text.contains(mark) && fields(text).any(is_piece)
        };
        if has("▁", |it| it.starts_with(WORD_START)) {
            Some(Self::SentencePiece)
        } else if has("@@", |it| unfinished_piece(it).is_some()) {
            Some(Self::Bpe)
        } else if has("##", |it| continuing_piece(it).is_some()) {
            Some(Self::WordPiece)
        } else if text.contains(JOINER) {
            Some(Self::OpenNmt)
        } else if text.trim_end().ends_with(WORD_END) && !text.contains("<w") {
            Some(Self::WordEnd)
        } else if has_factors(text) {
            Some(Self::Factors)
        } else {
            byte_level::is_encoded(text, has_dotted_g).then_some(Self::ByteLevel)
        }
    }

    /// The letters of a piece, and whether they continue the piece `before`.
    fn read<'a>(self, before: &str, piece: &'a str) -> (&'a str, bool) {
        match self {
            Self::Bpe => {
                (unfinished_piece(piece).unwrap_or(piece), unfinished_piece(before).is_some())
            }
            Self::SentencePiece => (piece, !piece.starts_with(WORD_START)),
            Self::WordPiece => continuing_piece(piece)
                .filter(|_| before.ends_with(is_word_character))
                .map_or((piece, false), |end| (end, true)),
            Self::ByteLevel => (piece, !piece.starts_with(byte_level::SPACE)),
            Self::OpenNmt => (piece, before.ends_with(JOINER) || piece.starts_with(JOINER)),
            Self::Factors => (piece.split_once('|').map_or(piece, |(word, _)| word), false),
            Self::WordEnd => (piece.trim_end_matches(WORD_END), !before.ends_with(WORD_END)),
        }
    }

    /// Appends the UTF-8 that `letters` stand for.
    fn spell(self, letters: &str, out: &mut Vec<u8>) {
        for c in letters.chars() {
            let c = match (self, c) {
                (Self::ByteLevel, byte_level::SPACE) | (_, WORD_START) => NO_BREAK_SPACE,
                (Self::ByteLevel, _) => {
                    out.extend(byte_level::byte(c));
                    continue;
                }
                (_, JOINER) => continue,
                _ => c,
            };
            out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
}

/// Whether there are several fields, and all have equally many factors.
fn has_factors(text: &str) -> bool {
    let bars = |field: &str| (!field.starts_with('|')).then(|| field.matches('|').count());
    matches!(fields(text).map(bars).all_equal_value(), Ok(Some(1..))) && fields(text).count() > 1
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
