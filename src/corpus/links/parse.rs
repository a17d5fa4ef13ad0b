//! Word links as files write them.

use crate::corpus::file::fault::MALFORMED_LINK;
use crate::lang::fields;

/// How each record of a GIZA++ `A3.final` file begins.
pub(crate) const GIZA_HEADER: &str = "# Sentence pair";
pub(crate) const GIZA_RECORD_LINES: usize = 3;

/// A link as written, before its order and base are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct WrittenLink {
    pub first: u32,
    pub second: u32,
    /// False for the possible links of a gold file, `i?j` and `ipj`.
    pub sure: bool,
}

/// The links of one sentence pair in one file.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LinkText<'a> {
    /// `0-0 1-2`
    Pairs(&'a str),
    /// `NULL ({ 3 }) the ({ 1 })`, with positions in `sentence`, whose language comes first.
    Giza { sentence: &'a str, annotated: &'a str },
}

impl LinkText<'_> {
    pub fn parse(self, links: &mut Vec<WrittenLink>) -> Result<(), &'static str> {
        match self {
            Self::Pairs(line) => parse_links(line, links),
            Self::Giza { annotated, .. } => parse_giza(annotated, links).ok_or(MALFORMED_LINK),
        }
    }
}

/// `fields(line).count()`, in a form that the compiler vectorises.
pub(crate) fn count_fields(line: &str) -> usize {
    const STRIDE: usize = 128;
    let is_gap = |byte: u8| (byte == b' ') | (byte == b'\t');
    let bytes = line.as_bytes();
    let Some((&first, rest)) = bytes.split_first() else { return 0 };
    let later = bytes.chunks(STRIDE).zip(rest.chunks(STRIDE)).map(|(before, here)| {
        let starts = before.iter().zip(here).map(|(&a, &b)| u8::from(is_gap(a) & !is_gap(b)));
        usize::from(starts.sum::<u8>())
    });
    usize::from(!is_gap(first)) + later.sum::<usize>()
}

/// Replaces `links` with those of a line such as `0-0 1?2 2p1`. The error is a reason to skip it.
pub(crate) fn parse_links(line: &str, links: &mut Vec<WrittenLink>) -> Result<(), &'static str> {
    links.clear();
    let mut rest = line.as_bytes().trim_ascii_start();
    while !rest.is_empty() {
        let Some((first, [mark @ (b'-' | b'?' | b'p' | b'P'), after @ ..])) = number(rest) else {
            return Err(MALFORMED_LINK);
        };
        let (second, after) = number(after).ok_or(MALFORMED_LINK)?;
        links.push(WrittenLink { first, second, sure: *mark == b'-' });
        rest = after.trim_ascii_start();
    }
    Ok(())
}

/// Splits off a leading number. It saturates, so an overflow is out of range for any sentence.
fn number(mut bytes: &[u8]) -> Option<(u32, &[u8])> {
    let mut value = None;
    while let [digit @ b'0'..=b'9', rest @ ..] = bytes {
        let tens = value.unwrap_or(0u32).saturating_mul(10);
        value = Some(tens.saturating_add(u32::from(digit - b'0')));
        bytes = rest;
    }
    Some((value?, bytes))
}

/// Goes by position alone, so that `NULL` and `({` can be words.
fn parse_giza(line: &str, links: &mut Vec<WrittenLink>) -> Option<()> {
    links.clear();
    let mut fields = fields(line);
    let mut word_number = 0u32;
    while fields.next().is_some() {
        fields.next().filter(|&field| field == "({")?;
        loop {
            let position = match fields.next()? {
                "})" => break,
                position => position.parse::<u32>().ok()?.checked_sub(1)?,
            };
            // Word 0 is GIZA's empty word.
            if let Some(second) = word_number.checked_sub(1) {
                links.push(WrittenLink { first: position, second, sure: true });
            }
        }
        word_number += 1;
    }
    (word_number > 0).then_some(())
}
