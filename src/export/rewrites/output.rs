//! What is written for a sentence, and what is reported of them all.

use serde::Serialize;

use crate::rewrite::{Edit, Rewrite};

/// The most rewrites that one task makes, unless a single sentence has more.
pub(super) const REWRITES_PER_TASK: usize = 128;

/// How rewrites are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RewriteFormat {
    /// A line for each rewrite. A sentence without one is copied as it is. If more than one rewrite
    /// was asked for, each line begins with the number of its input line and a tab.
    Text,
    /// One object on one line for each input line, with the edits.
    Json,
}

/// What became of the lines of an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RewriteReport {
    /// The lines that are not blank.
    pub sentences: u64,
    /// Those that got no rewrite.
    pub unchanged: u64,
    /// Those among them for which a rewrite with a score of 0.5 or more was found and held back.
    pub held_back: u64,
    /// The number of the first that got none because it is not UTF-8.
    pub first_not_utf8: Option<u64>,
    /// The number of the first that got none because it is longer than 1 MiB.
    pub first_too_long: Option<u64>,
    /// The line of the first row of a table that got none because its columns are not the table's.
    pub first_bad_row: Option<u64>,
}

impl RewriteReport {
    /// Counts a sentence, and its rewrites.
    pub(super) fn count(&mut self, sentence: &[u8], rewrites: &[Rewrite], is_held_back: bool) {
        self.held_back += u64::from(is_held_back);
        let is_sentence = !sentence.trim_ascii().is_empty();
        self.sentences += u64::from(is_sentence);
        self.unchanged += u64::from(is_sentence && rewrites.is_empty());
    }

    /// Adds the report of later lines.
    pub(super) fn add(&mut self, later: Self) {
        self.sentences += later.sentences;
        self.unchanged += later.unchanged;
        self.held_back += later.held_back;
        self.first_not_utf8 = self.first_not_utf8.or(later.first_not_utf8);
        self.first_too_long = self.first_too_long.or(later.first_too_long);
        self.first_bad_row = self.first_bad_row.or(later.first_bad_row);
    }
}

#[derive(Serialize)]
pub(super) struct LineObject<'a> {
    line: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<&'a str>,
    sentence: &'a str,
    paraphrases: Vec<RewriteObject<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct RewriteObject<'a> {
    text: &'a str,
    score: f32,
    edits: Vec<EditObject<'a>>,
}

/// Offsets count characters, as most readers of JSON do.
#[derive(Serialize)]
struct EditObject<'a> {
    start: usize,
    end: usize,
    original: &'a str,
    replacement: &'a str,
    score: f32,
}

impl<'a> LineObject<'a> {
    pub fn new(
        line: u64,
        sentence: &'a str,
        rewrites: &'a [Rewrite],
        error: Option<&'a str>,
    ) -> Self {
        let paraphrases = rewrites.iter().map(|one| RewriteObject::new(sentence, one)).collect();
        Self { line, column: None, sentence, paraphrases, error }
    }

    /// For a cell of a table.
    pub fn in_column(self, name: &'a str) -> Self {
        Self { column: Some(name), ..self }
    }
}

impl<'a> RewriteObject<'a> {
    fn new(sentence: &'a str, rewrite: &'a Rewrite) -> Self {
        let (mut byte, mut characters) = (0, 0);
        let mut offset = |next: usize| {
            characters += sentence[std::mem::replace(&mut byte, next)..next].chars().count();
            characters
        };
        let edit = |Edit { span, replacement, score }: &'a Edit| EditObject {
            start: offset(span.start),
            end: offset(span.end),
            original: &sentence[span.clone()],
            replacement,
            score: *score,
        };
        Self {
            text: &rewrite.text,
            score: rewrite.score,
            edits: rewrite.edits.iter().map(edit).collect(),
        }
    }
}
