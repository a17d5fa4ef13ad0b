//! The syntax of ARPA files: a table of counts, then a section of n-grams for each order.

use crate::corpus::{LineBlock, LineReader};
use crate::index::lm::MAX_ORDER;
use crate::{Error, Result};

/// Logarithms are held to what an `f32` can be raised to. Toolkits write -99 for "never".
const LOG10_LIMIT: f32 = 30.0;

/// What is wrong with a line.
pub(super) type Problem = String;

/// The numbers on an n-gram's line, no longer as logarithms.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Entry {
    pub probability: f32,
    pub backoff: f32,
}

impl Entry {
    /// Stands for a context that was pruned while longer n-grams were kept.
    pub const ABSENT: Self = Self { probability: 0.0, backoff: 1.0 };

    /// Reads the line of an n-gram of `order`, and hands its words to `word`.
    pub fn parse<'a>(
        line: &'a [u8],
        order: usize,
        mut word: impl FnMut(&'a [u8]) -> Result<(), Problem>,
    ) -> Result<Self, Problem> {
        let expected = || {
            format!(
                "a {order}-gram should be a log probability, {order} word(s) and at most a backoff"
            )
        };
        let number = |field: &[u8]| {
            let log10 = str::from_utf8(field).ok().and_then(|text| text.parse::<f32>().ok());
            let log10 = log10
                .filter(|log10| *log10 < f32::INFINITY)
                .ok_or_else(|| format!("{} is not a logarithm; {}", quoted(field), expected()))?;
            Ok::<_, Problem>(10_f32.powf(log10.clamp(-LOG10_LIMIT, LOG10_LIMIT)))
        };
        let mut fields = line.split(|byte| b" \t".contains(byte)).filter(|field| !field.is_empty());
        // IRSTLM's rounding gives probabilities just above 1.
        let probability = number(fields.next().ok_or_else(expected)?)?.min(1.0);
        for _ in 0..order {
            word(fields.next().ok_or_else(expected)?)?;
        }
        let backoff = fields.next().map_or(Ok(1.0), number)?;
        if fields.next().is_some() { Err(expected()) } else { Ok(Self { probability, backoff }) }
    }

    /// Whether the file says, in effect, that this never happens.
    pub fn is_impossible(&self) -> bool {
        self.probability < 10_f32.powf(1.0 - LOG10_LIMIT)
    }
}

/// The start of `text`, for a message.
pub(super) fn quoted(text: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(&text[..text.len().min(60)]))
}

/// Some lines of a file, whose n-grams have been found but not parsed.
pub(super) struct Block {
    lines: LineBlock,
    /// For each line, the order of its n-gram, or 0.
    orders: Vec<u8>,
}

impl Block {
    pub fn len(&self) -> usize {
        self.orders.len()
    }

    /// The line number, order and text of each n-gram.
    pub fn ngrams(&self) -> impl Iterator<Item = (u64, usize, &[u8])> {
        let lines = self.lines.lines().zip(&self.orders).filter(|(_, order)| **order > 0);
        lines.map(|((number, line), &order)| (number, order.into(), bytes_of(line)))
    }
}

fn bytes_of<'a>(line: Result<&'a str, &'a [u8]>) -> &'a [u8] {
    line.map_or_else(|bytes| bytes, str::as_bytes)
}

/// Yields a file's [`Block`]s, and checks its sections against its table of counts.
pub(super) struct ArpaReader {
    lines: LineReader,
    part: Part,
    /// The number of n-grams of each order, as announced.
    counts: Vec<u64>,
}

/// The part of the file that is being read.
#[derive(Clone, Copy)]
enum Part {
    Preamble,
    Counts,
    Section { order: usize, found: u64 },
    End,
}

impl ArpaReader {
    pub fn new(lines: LineReader) -> Self {
        Self { lines, part: Part::Preamble, counts: Vec::new() }
    }

    /// The model's order, once an n-gram has been read.
    pub fn order(&self) -> usize {
        self.counts.iter().rposition(|&count| count > 0).map_or(0, |highest| highest + 1)
    }

    pub fn next_block(&mut self) -> Result<Option<Block>> {
        let Some(lines) = self.lines.next_block()? else {
            let (line, problem) = match self.part {
                Part::End => return Ok(None),
                Part::Preamble => (None, r"this is not an ARPA file: it has no \data\ line"),
                _ => {
                    (Some(self.lines.lines_read()), r"the file is truncated: it has no \end\ line")
                }
            };
            return Err(Error::input(self.lines.path(), line, problem));
        };
        let orders = lines.lines().map(|(number, line)| {
            let order = self.step(bytes_of(line).trim_ascii());
            order.map_err(|problem| Error::input(self.lines.path(), Some(number), problem))
        });
        Ok(Some(Block { orders: orders.collect::<Result<_>>()?, lines }))
    }

    /// Takes the next line, and returns the order of its n-gram, or 0.
    fn step(&mut self, line: &[u8]) -> Result<u8, Problem> {
        match (&mut self.part, line) {
            (_, []) | (Part::End, _) => {}
            (Part::Preamble, br"\data\") => self.part = Part::Counts,
            (Part::Preamble, _) if line.starts_with(b"mmap lm ") => {
                return Err("this is KenLM's binary format; give the ARPA file it came from".into());
            }
            (Part::Preamble, _) => {}
            (_, [b'\\', ..]) => self.begin_section(line)?,
            (Part::Counts, _) => self.add_count(line)?,
            (Part::Section { order, found }, _) => {
                *found += 1;
                let announced = self.counts[*order - 1];
                if *found > announced {
                    return Err(format!(
                        r"there are more {order}-grams than the {announced} that \data\ announces"
                    ));
                }
                return Ok(*order as u8);
            }
        }
        Ok(0)
    }

    fn add_count(&mut self, line: &[u8]) -> Result<(), Problem> {
        let order = self.counts.len() + 1;
        let text: String = String::from_utf8_lossy(line).split_ascii_whitespace().collect();
        let count = text.strip_prefix(&format!("ngram{order}=")).and_then(|n| n.parse().ok());
        let count = count
            .ok_or_else(|| format!("expected \"ngram {order}=COUNT\", found {}", quoted(line)))?;
        if order > MAX_ORDER {
            return Err(format!("a model's order may be {MAX_ORDER} at most"));
        }
        self.counts.push(count);
        Ok(())
    }

    fn begin_section(&mut self, heading: &[u8]) -> Result<(), Problem> {
        let mut next = match self.part {
            Part::Section { order, found } if found < self.counts[order - 1] => {
                let announced = self.counts[order - 1];
                return Err(format!(
                    r"the {order}-grams end after {found}, but \data\ announces {announced}"
                ));
            }
            Part::Section { order, .. } => order + 1,
            _ if self.counts.first().is_some_and(|&words| words > 0) => 1,
            _ => return Err(r"the model has no words: \data\ announces no 1-grams".into()),
        };
        loop {
            let (expected, part) = match self.counts.get(next - 1) {
                Some(_) => (format!(r"\{next}-grams:"), Part::Section { order: next, found: 0 }),
                None => (r"\end\".into(), Part::End),
            };
            if heading == expected.as_bytes() {
                self.part = part;
                return Ok(());
            }
            // An order without n-grams needs no section.
            if self.counts.get(next - 1) != Some(&0) {
                return Err(format!("expected {expected} here"));
            }
            next += 1;
        }
    }
}
