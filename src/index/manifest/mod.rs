//! What an index says of itself.
//!
//! It is stored as JSON. A field that is absent gets its default and an unknown one is ignored, so
//! these types can gain fields without a new format version.

mod version_1;

use std::borrow::Cow;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::store::{Checked, Damaged, FORMAT_VERSION, Sections};

const SECTION: &str = "manifest";

/// How an index was made, and what it holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Manifest {
    /// The format version of the file, which may be older than [`FORMAT_VERSION`].
    #[serde(skip)]
    pub format_version: u32,
    /// The method that found the paraphrases.
    pub method: Method,
    /// The code of the phrases' language.
    pub language: String,
    /// The settings of [`Method::Pivot`].
    pub pivoting: Option<Pivoting>,
    /// Set if it was packed from another index, which the other fields describe.
    pub packing: Option<Packing>,
    /// What was read.
    pub corpora: Vec<CorpusReport>,
    /// Whether that was only the sample that comes with the program.
    pub is_sample: bool,
    /// The phrases in the index.
    pub phrases: u64,
    /// Whatever else the method has to report, a line each.
    pub notes: Vec<String>,
}

/// The settings and counts of a build by bilingual pivoting.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Pivoting {
    /// The codes of the pivot languages, in alphabetical order.
    pub languages: Vec<String>,
    /// The most words in a phrase.
    pub max_phrase_len: usize,
    /// What may stand at a phrase's edges.
    pub edges: Edges,
    /// Whether tokens stayed as the corpus wrote them.
    pub verbatim: bool,
    /// False if a phrase table gave only probabilities. Languages then merge by their mean.
    pub has_counts: bool,
    /// The order of the language model, if there is one.
    pub lm_order: Option<usize>,
    /// The distinct phrase pairs that were counted.
    pub phrase_pairs: u64,
    /// The pivots with more than one translation.
    pub pivots: u64,
    /// The sentence pairs that are kept as examples. It is 0 unless the build asked for them.
    pub examples: u64,
    /// The fingerprint of the ranking behind the finished lists.
    pub(crate) ranking: u32,
}

/// What a packed index has kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Packing {
    /// The paraphrases of all its phrases.
    pub rows: u64,
    /// It has every row with this score or more, up to ten for a phrase.
    pub min_score: f32,
}

/// What may stand at the edges of a phrase pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edges {
    /// Any word, as in Moses.
    Loose,
    /// Only linked words, as in Thrax.
    Tight,
    /// The loose pairs that are worth their room. A pivot's edge must be linked or a content word,
    /// and a phrase whose own edges are never linked must occur three times. An unlinked negation
    /// stays with the word that it negates.
    #[default]
    Mixed,
}

/// How much of one corpus was used, and why not the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CorpusReport {
    /// The corpus' name, without a folder.
    pub name: String,
    /// The code of its pivot language, or of the source for the language model's own text.
    pub language: String,
    /// The form it came in, such as "TMX".
    pub format: String,
    /// The sentence pairs, table rows or lines that it has.
    pub pairs_read: u64,
    /// Those that the build learned from.
    pub pairs_used: u64,
    /// The others, by reason.
    pub skipped: Vec<Skipped>,
    /// How its links, or its columns if it is a phrase table, were read. It also notes pairs that
    /// got no links because they seem out of step.
    pub links: Option<String>,
    /// Its first file. Only the build that read it knows: an index does not store it.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

/// The lines or pairs that were skipped for one reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// Why, in a few words, such as "empty".
    pub reason: Cow<'static, str>,
    /// How many.
    pub count: u64,
    /// The line of the first of them, counted from 1.
    pub first_line: u64,
}

impl Skipped {
    /// Whether every good corpus has some such pairs. Other reasons point to a fault in a file.
    pub fn is_routine(&self) -> bool {
        const ROUTINE: [&str; 11] = [
            "absurd length ratio",
            "credits",
            "empty",
            "fuzzy",
            "marked as missing",
            "missing in the source language",
            "obsolete",
            "repeated",
            "untranslated",
            "with a key for text",
            "without words",
        ];
        ROUTINE.contains(&&*self.reason)
    }
}

/// A way to find paraphrases. It displays as the command that makes such an index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Shared translations.
    #[default]
    #[strum(to_string = "pivot build")]
    Pivot,
    /// Dependency paths that link the same nouns.
    #[strum(to_string = "pivot dirt")]
    Dirt,
    /// Differences between translations of one text.
    #[strum(to_string = "pivot cotrain")]
    Cotrain,
}

impl Manifest {
    pub(crate) fn new(method: Method, language: &str) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            method,
            language: language.into(),
            ..Self::default()
        }
    }

    /// Whether the index has translations, and so can rank anew, explain by them and weigh a sentence.
    pub fn has_pivots(&self) -> bool {
        self.pivoting.is_some() && self.packing.is_none()
    }

    pub(crate) fn store(&self, sections: &mut Sections) {
        sections.insert(SECTION, serde_json::to_vec(self).expect("a manifest is plain data"));
    }

    pub(crate) fn open(sections: &Sections) -> Checked<Self> {
        let (section, format_version) = (sections.get(SECTION)?, sections.format_version());
        let manifest = match format_version {
            1 => version_1::decode(section.all()?),
            _ => serde_json::from_slice(section.all()?).ok(),
        };
        Ok(Self { format_version, ..manifest.ok_or(Damaged)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Container;

    #[test]
    fn a_version_1_manifest_is_converted_and_stored_without_loss() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/released/v1-pivot.index");
        let old = Manifest::open(&Container::open(path.as_ref()).unwrap()).unwrap();
        let pivoting = old.pivoting.as_ref().unwrap();
        assert_eq!((old.format_version, old.method, &*old.language), (1, Method::Pivot, "en"));
        assert_eq!((pivoting.edges, pivoting.lm_order), (Edges::Mixed, Some(3)));
        assert!(old.corpora.iter().map(|corpus| &corpus.language).eq(&pivoting.languages));

        let mut sections = Sections::default();
        old.store(&mut sections);
        assert_eq!(
            Manifest::open(&sections),
            Ok(Manifest { format_version: FORMAT_VERSION, ..old })
        );
    }

    #[test]
    fn fields_may_be_absent_or_unknown() {
        let mut sections = Sections::default();
        sections.insert(SECTION, br#"{"method": "dirt", "language": "en", "later": [1]}"#.to_vec());
        assert_eq!(Manifest::open(&sections), Ok(Manifest::new(Method::Dirt, "en")));
    }
}
