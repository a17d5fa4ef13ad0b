//! What an index says of itself.
//!
//! `bincode` stores fields by position, so any change to these types is a new format version.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::store::{Checked, Damaged, Sections};

const SECTION: &str = "manifest";
const SIZE_LIMIT: usize = 64 << 20;

/// How an index was made, and what it holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The method that found the paraphrases.
    pub method: Method,
    /// The code of the phrases' language.
    pub language: String,
    /// The settings of [`Method::Pivot`].
    pub pivoting: Option<Pivoting>,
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// The fingerprint of the ranking behind the finished lists.
    pub(crate) ranking: u32,
}

/// What may stand at the edges of a phrase pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edges {
    /// Any word, as in Moses.
    Loose,
    /// Only linked words, as in Thrax.
    Tight,
    /// The loose pairs that are worth their room. A pivot's edge must be linked or a content word,
    /// and a phrase whose own edges are never linked must occur three times. An unlinked negation
    /// stays with the word that it negates.
    Mixed,
}

/// How much of one corpus was used, and why not the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// How its links, or its columns if it is a phrase table, were read.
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

/// A way to find paraphrases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// Shared translations.
    Pivot,
    /// Dependency paths that link the same nouns.
    Dirt,
    /// Differences between translations of one text.
    Cotrain,
}

impl fmt::Display for Method {
    /// The command that makes such an index.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Pivot => "pivot build",
            Self::Dirt => "pivot dirt",
            Self::Cotrain => "pivot cotrain",
        })
    }
}

impl Manifest {
    pub(crate) fn new(method: Method, language: &str) -> Self {
        Self {
            method,
            language: language.to_owned(),
            pivoting: None,
            corpora: Vec::new(),
            is_sample: false,
            phrases: 0,
            notes: Vec::new(),
        }
    }

    pub(super) fn store(&self, sections: &mut Sections) {
        let bytes = bincode::serde::encode_to_vec(self, bincode::config::standard());
        sections.insert(SECTION, bytes.expect("plain data can always be written to memory"));
    }

    pub(super) fn open(sections: &Sections) -> Checked<Self> {
        let config = bincode::config::standard().with_limit::<SIZE_LIMIT>();
        let decoded = bincode::serde::decode_from_slice(sections.get(SECTION)?.all()?, config);
        decoded.map(|(manifest, _)| manifest).map_err(|_| Damaged)
    }
}
