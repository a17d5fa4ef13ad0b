//! Labelled facts, as `info` and the end of a build print them.

use std::fmt;
use std::path::Path;
use std::time::Instant;

use bytesize::ByteSize;
use indicatif::HumanCount;
use itertools::Itertools;
use pivot::{CorpusReport, Manifest};

pub const SAMPLE_NOTE: &str = "the built-in sample, a few hundred model-written sentences; for real use, build from a corpus (see `pivot fetch`)";

/// A number with its thousands apart.
pub fn grouped(number: u64) -> impl fmt::Display {
    HumanCount(number)
}

/// Lines of a label and a value.
#[derive(Default)]
pub struct Facts(Vec<(&'static str, String)>);

impl Facts {
    pub fn add(&mut self, label: &'static str, value: impl fmt::Display) {
        self.0.push((label, value.to_string()));
    }

    pub fn describe_settings(&mut self, manifest: &Manifest) {
        self.add("Made by", manifest.method);
        self.add("Language", &manifest.language);
        let Some(pivoting) = &manifest.pivoting else { return };
        self.add("Pivot languages", pivoting.languages.join(", "));
        self.add("Max phrase length", pivoting.max_phrase_len);
        self.add("Edges", format!("{:?}", pivoting.edges).to_lowercase());
        self.add("Tokens", if pivoting.verbatim { "verbatim" } else { "normalised" });
        self.add(
            "Language model",
            pivoting.lm_order.map_or("none".into(), |order| format!("order {order}")),
        );
    }

    pub fn describe_contents(&mut self, manifest: &Manifest) {
        if manifest.is_sample {
            self.add("Data", SAMPLE_NOTE);
        }
        for corpus in &manifest.corpora {
            self.describe_corpus(
                corpus,
                manifest.pivoting.is_some() && corpus.language == manifest.language,
            );
        }
        if let Some(pivoting) = &manifest.pivoting {
            self.add("Phrase pairs", grouped(pivoting.phrase_pairs));
            self.add("Shared pivots", grouped(pivoting.pivots));
        }
        self.add("Phrases", grouped(manifest.phrases));
        manifest.notes.iter().for_each(|note| self.add("Note", note));
    }

    pub fn describe_result(&mut self, index: &Path, size: u64, started: Instant) {
        self.add("Index", format!("{}, {}", index.display(), ByteSize(size).display().si()));
        self.add("Time", format!("{:.2} s", started.elapsed().as_secs_f32()));
    }

    fn describe_corpus(&mut self, corpus: &CorpusReport, is_monolingual: bool) {
        let CorpusReport { name, language, format, pairs_read, pairs_used, skipped, links, .. } =
            corpus;
        let unit = if is_monolingual { "lines" } else { "pairs" };
        let (read, used) = (grouped(*pairs_read), grouped(*pairs_used));
        self.add(
            "Corpus",
            format!("{name} ({language}, {format}): {read} {unit} read, {used} used"),
        );
        links.iter().for_each(|links| self.add("", format!("  {links}")));
        skipped.iter().for_each(|skipped| self.add("", format!("  {skipped}")));
    }
}

impl fmt::Display for Facts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width = self.0.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        let lines = self.0.iter().map(|(label, value)| format!("{label:width$}  {value}"));
        write!(out, "{}", lines.format("\n"))
    }
}
