//! How the parts of the corpora that have no serde of their own are kept in a work folder.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::lang::Vocabulary;
use crate::store::Sections;

impl Serialize for Vocabulary {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut sections = Sections::default();
        self.store(&mut sections, "");
        sections.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Vocabulary {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::open(&Sections::deserialize(from)?, "").map_err(|_| D::Error::custom("no vocabulary"))
    }
}

/// A lexicon, as its words in order of number.
pub(super) mod lexicon {
    use super::*;
    use crate::lang::SharedInterner;

    pub fn serialize<S: Serializer>(lexicon: &SharedInterner, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(lexicon.read().words())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<SharedInterner, D::Error> {
        let lexicon = SharedInterner::default();
        for word in Vec::<String>::deserialize(from)? {
            lexicon.intern(&word);
        }
        Ok(lexicon)
    }
}

/// Reports with their paths, which an index leaves out.
pub(super) mod reports {
    use super::*;
    use crate::index::CorpusReport;

    pub fn serialize<S: Serializer>(reports: &[CorpusReport], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(reports.iter().map(|report| (report, &report.path)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<CorpusReport>, D::Error> {
        let reports = Vec::<(CorpusReport, _)>::deserialize(from)?;
        Ok(reports.into_iter().map(|(report, path)| CorpusReport { path, ..report }).collect())
    }
}
