//! What an index says of itself.
//!
//! `bincode` stores fields by position, so any change to these types is a new format version.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::build::count::Edges;
use crate::build::read::CorpusReport;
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
