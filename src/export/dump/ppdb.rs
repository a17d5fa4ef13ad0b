//! The Paraphrase Database's rules, as they are and as nlpaug needs them.

use super::layout::{Layout, words};
use super::options::DumpFormat;
use crate::{Manifest, Method, Paraphrase, Relation, Result};

const FEATURES: [&str; 4] = ["PPDB2.0Score=", "Score=", "-logp(e2|e1)=", "-logp(e1|e2)="];

/// Writes `[X] ||| phrase ||| paraphrase ||| features ||| links ||| relation`, as PPDB 2.0 does.
pub(super) struct Ppdb {
    for_nlpaug: bool,
    has_templates: bool,
    /// The start of each line of the entry.
    head: Vec<u8>,
}

impl Ppdb {
    pub fn new(format: DumpFormat, manifest: &Manifest) -> Self {
        let has_templates = manifest.method == Method::Dirt;
        Self { for_nlpaug: format == DumpFormat::Nlpaug, has_templates, head: Vec::new() }
    }
}

impl Layout for Ppdb {
    fn takes(&mut self, phrase: &str) -> bool {
        if !self.for_nlpaug {
            return words(phrase).next().is_some();
        }
        // nlpaug looks up one token at a time. A template is never one, and is kept for other uses.
        suits_nlpaug(phrase) && (words(phrase).nth(1).is_none() || self.has_templates)
    }

    fn write(&mut self, out: &mut Vec<u8>, phrase: &str, rows: &[Paraphrase]) -> Result<usize> {
        self.head.clear();
        // nlpaug files a rule under each part of speech in its label, and `[X]` has none.
        self.head.extend_from_slice(if self.for_nlpaug { b"[NN/VB/JJ/RB]" } else { b"[X]" });
        write_field(&mut self.head, phrase);

        let length = self.for_nlpaug.then(|| words(phrase).count());
        let fits = |row: &&Paraphrase| match length {
            Some(length) => words(&row.text).count() == length && suits_nlpaug(&row.text),
            None => words(&row.text).next().is_some(),
        };
        let mut written = 0;
        for row in rows.iter().filter(fits) {
            out.extend_from_slice(&self.head);
            write_field(out, &row.text);
            write_features(out, row);
            // An index has no links between paraphrases, but two single words can have only one.
            let is_word_for_word = !phrase.contains(' ') && !row.text.contains(' ');
            out.extend_from_slice(if is_word_for_word { b" ||| 0-0 ||| " } else { b" |||  ||| " });
            out.extend_from_slice(match row.relation {
                Relation::Equivalent | Relation::Spelling => b"Equivalence\n",
                Relation::Inflection | Relation::Related => b"OtherRelated\n",
            });
            written += 1;
        }
        Ok(written)
    }
}

/// Whether `line` is a rule as this or an earlier release writes them. PPDB's own have other features.
pub(super) fn is_rule(line: &str) -> bool {
    let is_ours = |feature: &str| FEATURES.iter().any(|name| feature.starts_with(name));
    let features = line.split(" ||| ").nth(3);
    line.starts_with('[') && features.is_some_and(|features| features.split(' ').all(is_ours))
}

/// nlpaug would put an escaped `|||` into sentences. It takes `xc3` and `\ x` for broken encoding,
/// and skips their lines.
fn suits_nlpaug(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
        && !["|||", "xc3", "\\ x"].iter().any(|part| text.contains(part))
}

/// Appends a separator and `text`, with Moses' escapes for what would read as a separator or as a
/// nonterminal such as `[X,1]`.
fn write_field(out: &mut Vec<u8>, text: &str) {
    let is_plain = |byte| (b' '..=b'z').contains(&byte) & (byte != b'[');
    if text.bytes().fold(true, |plain, byte| plain & is_plain(byte)) {
        out.extend_from_slice(b" ||| ");
        return out.extend_from_slice(text.as_bytes());
    }
    out.extend_from_slice(b" |||");
    for word in words(text) {
        out.push(b' ');
        let is_syntax = word.contains("|||")
            || word.starts_with('[') && word.ends_with(']') && word.contains(',');
        for byte in word.bytes() {
            match byte {
                b'|' if is_syntax => out.extend_from_slice(b"&#124;"),
                b'[' if is_syntax => out.extend_from_slice(b"&#91;"),
                b']' if is_syntax => out.extend_from_slice(b"&#93;"),
                _ => out.push(byte),
            }
        }
    }
}

fn write_features(out: &mut Vec<u8>, row: &Paraphrase) {
    // Rounding may take a probability past 1, and no cost should read as -0.
    let cost = |probability: f32| 0.0 - probability.min(1.0).ln();
    let mut number = zmij::Buffer::new();
    out.extend_from_slice(b" |||");
    let mut feature = |name: &str, value: f32| {
        out.push(b' ');
        out.extend_from_slice(name.as_bytes());
        out.extend_from_slice(number.format(value).as_bytes());
    };
    let [ppdb_score, score, forward_cost, backward_cost] = FEATURES;
    feature(ppdb_score, row.score);
    feature(score, row.score);
    feature(forward_cost, cost(row.probability));
    if let Some(backward) = row.reverse_probability.filter(|&backward| backward > 0.0) {
        feature(backward_cost, cost(backward));
    }
}
