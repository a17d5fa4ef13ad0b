//! The Paraphrase Database's rules, as they are and as nlpaug needs them.

use super::layout::{Entry, Layout, words};
use crate::index::graph::PhraseId;
use crate::index::{Index, Method};
use crate::query::{MAX_TOP, Paraphrase, QueryOptions, Ranking};
use crate::store::{Checked, Damaged};
use crate::{Relation, Result};

const FEATURES: [&str; 4] = ["PPDB2.0Score=", "Score=", "-logp(e2|e1)=", "-logp(e1|e2)="];

/// Writes `[X] ||| phrase ||| paraphrase ||| features ||| links ||| relation`, as PPDB 2.0 does.
pub(super) struct Ppdb<'a> {
    index: &'a Index,
    for_nlpaug: bool,
    ranking: Ranking<'a>,
    /// The start of each line of the entry.
    head: Vec<u8>,
}

impl<'a> Ppdb<'a> {
    pub fn new(index: &'a Index) -> Result<Self> {
        let ranking = Ranking::new(index, &QueryOptions::default())?;
        Ok(Self { index, for_nlpaug: false, ranking, head: Vec::new() })
    }

    pub fn for_nlpaug(index: &'a Index) -> Result<Self> {
        Ok(Self { for_nlpaug: true, ..Self::new(index)? })
    }

    /// p(e1|e2), if the index has it.
    fn backward(&mut self, phrase: PhraseId, row: &Paraphrase) -> Checked<Option<f32>> {
        match &self.index.manifest().pivoting {
            // p(e2|e1) c(e1) = Σ c(e1,f) c(e2,f) / c(f), which is the same both ways.
            Some(pivoting) if pivoting.has_counts => {
                let count = |id| self.index.graph.phrases.get(id)?.count();
                Ok(Some(row.probability * count(phrase)? / count(row.id)?))
            }
            Some(_) => {
                let join = &mut self.ranking.ranker(row.id)?.ok_or(Damaged)?.join;
                join.include(std::iter::once(phrase));
                Ok(join.candidates.place_of(phrase).map(|at| join.support[at].probability as f32))
            }
            None => {
                let list = self.ranking.uncut(row.id, MAX_TOP)?;
                Ok(list.iter().find(|back| back.phrase == phrase).map(|back| back.probability))
            }
        }
    }
}

impl Layout for Ppdb<'_> {
    fn takes(&mut self, phrase: &str) -> bool {
        if !self.for_nlpaug {
            return words(phrase).next().is_some();
        }
        // nlpaug looks up one token at a time. A template is never one, and is kept for other uses.
        suits_nlpaug(phrase)
            && (words(phrase).nth(1).is_none() || self.index.manifest().method == Method::Dirt)
    }

    fn write(&mut self, out: &mut Vec<u8>, entry: Entry) -> Checked<usize> {
        self.head.clear();
        // nlpaug files a rule under each part of speech in its label, and `[X]` has none.
        self.head.extend_from_slice(if self.for_nlpaug { b"[NN/VB/JJ/RB]" } else { b"[X]" });
        write_field(&mut self.head, entry.text);

        let length = self.for_nlpaug.then(|| words(entry.text).count());
        let fits = |row: &&Paraphrase| match length {
            Some(length) => words(&row.text).count() == length && suits_nlpaug(&row.text),
            None => words(&row.text).next().is_some(),
        };
        let mut written = 0;
        for row in entry.paraphrases.iter().filter(fits) {
            out.extend_from_slice(&self.head);
            write_field(out, &row.text);
            write_features(out, row, self.backward(entry.id, row)?);
            // An index has no links between paraphrases, but two single words can have only one.
            let is_word_for_word = !entry.text.contains(' ') && !row.text.contains(' ');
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

fn write_features(out: &mut Vec<u8>, row: &Paraphrase, backward: Option<f32>) {
    // Rounding may take a probability past 1, and no cost should read as -0.
    let cost = |probability: f32| 0.0 - probability.min(1.0).ln();
    let mut number = zmij::Buffer::new();
    let mut feature = |name: &[u8], value: f32| {
        out.extend_from_slice(name);
        out.extend_from_slice(number.format(value).as_bytes());
    };
    feature(b" ||| PPDB2.0Score=", row.score);
    feature(b" Score=", row.score);
    feature(b" -logp(e2|e1)=", cost(row.probability));
    if let Some(backward) = backward.filter(|&backward| backward > 0.0) {
        feature(b" -logp(e1|e2)=", cost(backward));
    }
}
