//! Characters: what class each is of, and which of them are other ways to write the same thing.

use std::iter;
use std::ops::Range;

use icu_normalizer::ComposingNormalizerBorrowed as Normalizer;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup as Group};

const MOSES_ESCAPES: [(&str, char); 8] = [
    ("&apos;", '\''),
    ("&quot;", '"'),
    ("&amp;", '&'),
    ("&lt;", '<'),
    ("&gt;", '>'),
    ("&#91;", '['),
    ("&#93;", ']'),
    ("&#124;", '|'),
];

/// Whether the entity of this `name`, such as `amp`, is one that the tokeniser undoes.
pub(crate) fn is_moses_escape(name: &str) -> bool {
    MOSES_ESCAPES.iter().any(|(escape, _)| escape[1..escape.len() - 1] == *name)
}

/// How Moses writes a hyphen that it has split from its words.
pub(super) const SPLIT_HYPHEN: &str = "@-@";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Space,
    /// A letter, digit or mark of a script that puts spaces between words.
    Spaced,
    /// A letter, digit or mark of a script without spaces.
    Unspaced,
    Symbol,
}

impl Class {
    #[inline]
    pub fn of(c: char) -> Self {
        match c {
            'a'..='z' | 'A'..='Z' | '0'..='9' => Self::Spaced,
            '!'..='~' => Self::Symbol,
            '\0'..='\u{a0}' | '\u{200b}' => Self::Space,
            _ => Self::beyond_ascii(c),
        }
    }

    fn beyond_ascii(c: char) -> Self {
        let category = category(c);
        if Group::Separator.contains(category) {
            Self::Space
        } else if !Group::Letter.union(Group::Number).contains(category) && !is_mark(c) {
            Self::Symbol
        } else if is_of_unspaced_script(c) {
            Self::Unspaced
        } else {
            Self::Spaced
        }
    }
}

#[inline]
pub(super) fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

/// Whether `c` belongs to the character before it. The two joiners do, in Persian and Hindi.
#[inline]
pub(crate) fn is_mark(c: char) -> bool {
    c >= '\u{300}' && (Group::Mark.contains(category(c)) || matches!(c, '\u{200c}' | '\u{200d}'))
}

/// Thai, Lao, Tibetan, Burmese, Khmer, Chinese and Japanese, with their punctuation.
pub(super) fn is_of_unspaced_script(c: char) -> bool {
    matches!(
        u32::from(c),
        0xe00..=0x109f | 0x1780..=0x17ff | 0x3001..=0x312f | 0x31f0..=0x31ff | 0x3400..=0x9fff
            | 0xf900..=0xfaff | 0xff01..=0xff9f | 0x2_0000..=0x3_ffff
    )
}

/// Emits the characters of `field` in their plain spelling, each with the bytes it stands for.
#[inline]
pub(super) fn normalise(field: &str, mut emit: impl FnMut(char, Range<usize>)) {
    if field == SPLIT_HYPHEN {
        return emit('-', 0..field.len());
    }
    let mut chars = unescape(field).filter_map(|(c, span)| Some((plain(c)?, span))).peekable();
    if is_composed(field) {
        return chars.for_each(|(c, span)| emit(c, span));
    }
    let mut cluster = String::new();
    while let Some((base, mut span)) = chars.next() {
        cluster.clear();
        cluster.push(base);
        while let Some((c, more)) = chars.next_if(|(c, _)| may_compose(*c)) {
            cluster.push(c);
            span.end = more.end;
        }
        let form =
            if is_presentation(base) { Normalizer::new_nfkc() } else { Normalizer::new_nfc() };
        form.normalize(&cluster).chars().filter_map(plain).for_each(|c| emit(c, span.clone()));
    }
}

#[inline]
fn unescape(field: &str) -> impl Iterator<Item = (char, Range<usize>)> {
    let mut at = 0;
    iter::from_fn(move || {
        let rest = &field[at..];
        let first = rest.chars().next()?;
        let escapes = if first == '&' { &MOSES_ESCAPES[..] } else { &[] };
        let escape = escapes.iter().find(|(escape, _)| rest.starts_with(escape));
        let (len, c) = escape.map_or((first.len_utf8(), first), |(escape, c)| (escape.len(), *c));
        at += len;
        Some((c, at - len..at))
    })
}

/// What a keyboard has for `c`, or nothing if `c` is invisible.
#[inline]
fn plain(c: char) -> Option<char> {
    match c {
        '`' => Some('\''),
        _ if c.is_ascii() => Some(c),
        '’' | '‘' | '‚' | '‛' | 'ʼ' | '´' => Some('\''),
        '“' | '”' | '„' | '‟' => Some('"'),
        '\u{2010}' | '\u{2011}' => Some('-'),
        // Soft hyphen, Arabic filler, direction marks, word joiner, variation selectors and BOM.
        '\u{ad}' | '\u{61c}' | '\u{640}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' => {
            None
        }
        '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => None,
        '\u{e0100}'..='\u{e01ef}' => None,
        _ => Some(c),
    }
}

/// Whether `field` needs no Unicode normalisation, which is nearly always so.
#[inline]
fn is_composed(field: &str) -> bool {
    /// The first byte of U+0300, below which nothing composes.
    const FIRST_MARK: u8 = 0xcc;
    field.bytes().all(|byte| byte < FIRST_MARK)
        || field.chars().all(|c| plain(c).is_some() && !is_presentation(c))
            && Normalizer::new_nfc().is_normalized(field)
}

/// Marks, the vowels and finals of decomposed Korean, and the voicing of half-width kana.
fn may_compose(c: char) -> bool {
    is_mark(c) || matches!(c, '\u{1161}'..='\u{11c2}' | '\u{ff9e}' | '\u{ff9f}')
}

/// The ellipsis, ligatures, shaped Arabic, and letters and digits of another width.
fn is_presentation(c: char) -> bool {
    matches!(c, '…' | '\u{fb00}'..='\u{fdef}' | '\u{fe70}'..='\u{fefc}' | '\u{ff66}'..='\u{ff9f}')
        || matches!(c, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ')
}
