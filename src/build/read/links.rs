//! Carries supplied links over from a file's space-separated fields to our tokens.

use std::ops::Range;

use itertools::iproduct;

use super::draft::Join;
use super::numbering::Side;
use crate::Result;
use crate::corpus::Link;
use crate::lang::Tokens;
use crate::parallel::{ROWS_PER_TASK, chunks, map_in_order};
use crate::store::{Ragged, RaggedSpool, Rows, Scratch};

/// The room that carrying links needs. Reuse it.
#[derive(Default)]
pub(super) struct LinkCarrier {
    source_fields: Vec<Range<usize>>,
    pivot_fields: Vec<Range<usize>>,
    links: Vec<Link>,
}

impl LinkCarrier {
    /// The links between tokens, sorted and distinct, that `links` between fields stand for.
    pub fn carry(
        &mut self,
        links: impl Iterator<Item = Link>,
        source: &Tokens,
        pivot: &Tokens,
    ) -> &[Link] {
        tokens_by_field(source, &mut self.source_fields);
        tokens_by_field(pivot, &mut self.pivot_fields);
        self.links.clear();
        for link in links {
            // A field of invisible characters has no token.
            let from =
                self.source_fields.get(usize::from(link.source)).cloned().unwrap_or_default();
            let to = self.pivot_fields.get(usize::from(link.pivot)).cloned().unwrap_or_default();
            let link = |(i, j): (usize, usize)| Link { source: i as u16, pivot: j as u16 };
            if from.len() == 1 && to.len() == 1 {
                self.links.push(link((from.start, to.start)));
                continue;
            }
            let [from, to] =
                [(source, from), (pivot, to)].map(|(tokens, span)| Field::new(tokens, span));
            self.links.extend(from.counterparts(&to).map(link));
        }
        tidy(&mut self.links);
        &self.links
    }
}

/// The tokens of one field, by position.
struct Field<'a> {
    words: Vec<usize>,
    marks: Vec<(usize, &'a str)>,
}

impl<'a> Field<'a> {
    fn new(tokens: &'a Tokens, span: Range<usize>) -> Self {
        let texts = span.map(|at| (at, tokens.get(at).text));
        let (words, marks): (Vec<_>, _) =
            texts.partition(|(_, text)| text.contains(char::is_alphanumeric));
        Self { words: words.into_iter().map(|(at, _)| at).collect(), marks }
    }

    /// Pairs words with words and punctuation with punctuation, unless that leaves no pair.
    fn counterparts(&self, other: &Self) -> impl Iterator<Item = (usize, usize)> {
        let have_words = !self.words.is_empty() && !other.words.is_empty();
        let have_marks = !self.marks.is_empty() && !other.marks.is_empty();
        let [mine, theirs] = [self, other].map(|field| match &field.words[..] {
            _ if have_marks && !have_words => field.mark_positions(),
            [] => field.mark_positions(),
            words => words.to_vec(),
        });
        let same_marks = iproduct!(&self.marks, &other.marks).filter(|(a, b)| a.1 == b.1);
        iproduct!(mine, theirs).chain(same_marks.map(|(a, b)| (a.0, b.0)))
    }

    fn mark_positions(&self) -> Vec<usize> {
        self.marks.iter().map(|&(at, _)| at).collect()
    }
}

/// Replaces the contents of `by_field` with the positions of the tokens that each field has.
fn tokens_by_field(tokens: &Tokens, by_field: &mut Vec<Range<usize>>) {
    by_field.clear();
    for (at, token) in tokens.iter().enumerate() {
        // In `minute' s`, the links of the first field are meant for `minute` alone.
        let borrows_apostrophe = token.fields.len() > 1
            && token.fields.start < by_field.len()
            && token.text.starts_with('\'');
        by_field.resize(token.fields.end, at..at);
        for field in token.fields.skip(usize::from(borrows_apostrophe)) {
            by_field[field].end = at + 1;
        }
    }
}

/// A corpus' links as they are once its compounds have been joined.
pub(super) fn after_joins(
    links: Ragged<Link>,
    source: &Side,
    pivot: &Side,
    scratch: &Scratch,
) -> Result<Ragged<Link>> {
    if source.joins.is_empty() && pivot.joins.is_empty() {
        return Ok(links);
    }
    let follow = |at: u16, joins: &[Join]| {
        let lost = |join: &Join| u32::from(at).clamp(join.start, join.end - 1) - join.start;
        at - joins.iter().map(lost).sum::<u32>() as u16
    };
    let move_links = |moved: &mut Vec<Link>, chunk| {
        let mut rows = Rows::default();
        for row in chunk {
            let (source, pivot) = (source.joins.of(row), pivot.joins.of(row));
            moved.extend(links[row].iter().map(|link| Link {
                source: follow(link.source, source),
                pivot: follow(link.pivot, pivot),
            }));
            tidy(moved);
            rows.push(moved.drain(..));
        }
        Ok(rows)
    };
    let mut spool = RaggedSpool::new(scratch);
    let tasks = chunks(links.len(), ROWS_PER_TASK);
    map_in_order(tasks, Vec::new, move_links, |rows| spool.append(&rows))?;
    spool.finish()
}

fn tidy(links: &mut Vec<Link>) {
    links.sort_unstable();
    links.dedup();
}
