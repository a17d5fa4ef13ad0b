//! Groups of terms as a table, TSV or JSON.

use std::io::Write;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::answers::AnswerFormat;
use super::examples::{marked, pivot_names, place};
use super::text::{printable, write_cell, write_json};
use crate::{Relation, TermGroup, Variant};

impl AnswerFormat {
    /// Appends groups of terms. JSON has a line for each group. TSV has a row for each variant: the
    /// group's number, the term, its count, score and relation, and its places.
    pub fn write_terms(self, out: &mut Vec<u8>, groups: &[TermGroup]) {
        for (number, group) in (1..).zip(groups) {
            match self {
                Self::Table => write_table(out, number, group),
                Self::Tsv => write_tsv(out, number, group),
                Self::Json => write_json(out, group),
            }
        }
    }
}

fn write_table(out: &mut Vec<u8>, number: usize, TermGroup { variants, pivots, .. }: &TermGroup) {
    let mut line = |text: String| writeln!(out, "{}", printable(&text)).unwrap_or_default();
    if number > 1 {
        line(String::new());
    }
    let names = variants.iter().map(|variant| &variant.text).join(" / ");
    line(format!("{number}. {names}  ({})", pivot_names(pivots)));
    let width = variants.iter().map(|variant| variant.text.width()).max().unwrap_or(0);
    for Variant { text, count, relation, places, .. } in variants {
        let note = if *relation == Relation::Spelling { "  spelling" } else { "" };
        line(format!("  {text}{}  {count:6}{note}", " ".repeat(width - text.width())));
        for example in places {
            line(format!("      {}  {}", place(example), marked(&example.text, &example.span)));
        }
    }
}

fn write_tsv(out: &mut Vec<u8>, number: usize, group: &TermGroup) {
    for Variant { text, count, score, relation, places } in &group.variants {
        let _ = write!(out, "{number}\t");
        write_cell(out, text);
        let _ = write!(out, "\t{count}\t{score:.3}\t{relation}\t");
        write_cell(out, &places.iter().map(place).join("; "));
        out.push(b'\n');
    }
}
