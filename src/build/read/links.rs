//! Maps supplied links from a file's space-separated fields to our tokens.

use std::ops::Range;

use itertools::iproduct;

use super::numbering::NumberedText;
use super::request::Job;
use crate::Result;
use crate::corpus::Link;
use crate::lang::Tokens;
use crate::parallel::{ROWS_PER_TASK, chunks, map_in_order};
use crate::store::{Ragged, RaggedSpool, Rows};

/// Keeps its buffers from one pair to the next.
#[derive(Default)]
pub(super) struct LinkMapper {
    /// For each side, the tokens of each field.
    fields: [Vec<Range<usize>>; 2],
    links: Vec<Link>,
}

impl LinkMapper {
    /// The links between tokens, sorted and distinct, that `links` between fields stand for.
    pub fn map(&mut self, links: impl Iterator<Item = [u16; 2]>, sides: [&Tokens; 2]) -> &[Link] {
        sides.iter().zip(&mut self.fields).for_each(|(side, out)| tokens_by_field(side, out));
        self.links.clear();
        let link = |(i, j): (usize, usize)| Link { source: i as u16, pivot: j as u16 };
        for ends in links {
            // A field of invisible characters has no token.
            let span = |side: usize| self.fields[side].get(usize::from(ends[side])).cloned();
            let [from, to] = [0, 1].map(|side| span(side).unwrap_or_default());
            if from.len() == 1 && to.len() == 1 {
                self.links.push(link((from.start, to.start)));
            } else {
                let (from, to) = (Field::new(sides[0], from), Field::new(sides[1], to));
                self.links.extend(from.counterparts(&to).map(link));
            }
        }
        sort_distinct(&mut self.links);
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
        let [mine, theirs] = [self, other].map(|Self { words, marks }| {
            let takes_marks = words.is_empty() || have_marks && !have_words;
            if takes_marks { marks.iter().map(|&(at, _)| at).collect() } else { words.clone() }
        });
        let same_marks = iproduct!(&self.marks, &other.marks).filter(|(a, b)| a.1 == b.1);
        iproduct!(mine, theirs).chain(same_marks.map(|(a, b)| (a.0, b.0)))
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

/// Moves `links` to the positions that their words have once compounds are joined.
pub(super) fn follow_compounds(
    links: Ragged<Link>,
    sides: [&NumberedText; 2],
    job: Job,
) -> Result<Ragged<Link>> {
    if sides.iter().all(|side| side.compounds.is_none()) {
        return Ok(links);
    }
    let follow = |side: usize, row: usize, at: u16| {
        let compounds = sides[side].compounds.iter().flat_map(|rows| &rows[row]);
        let lost = compounds.map(|it| u32::from(at).clamp(it.start, it.end - 1) - it.start);
        at - lost.sum::<u32>() as u16
    };
    let move_links = |moved: &mut Vec<Link>, chunk: Range<usize>| {
        job.progress.step(0)?;
        let mut rows = Rows::default();
        for row in chunk {
            moved.extend(links[row].iter().map(|link| Link {
                source: follow(0, row, link.source),
                pivot: follow(1, row, link.pivot),
            }));
            sort_distinct(moved);
            rows.push(moved.drain(..));
        }
        Ok(rows)
    };
    let mut spool = RaggedSpool::new(job.scratch);
    let tasks = chunks(links.len(), ROWS_PER_TASK);
    map_in_order(tasks, Vec::new, move_links, |rows| spool.append(&rows))?;
    spool.finish()
}

fn sort_distinct(links: &mut Vec<Link>) {
    links.sort_unstable();
    links.dedup();
}
