//! How a paraphrase stands to its phrase.

use serde::{Deserialize, Serialize};
use strum::{Display, FromRepr, IntoStaticStr};

/// How a paraphrase stands to its phrase.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    FromRepr,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum Relation {
    /// Other words that are more likely right than wrong: "in check" for "under control".
    #[default]
    Equivalent = 0,
    /// The same words in another spelling: "color" for "colour".
    Spelling = 1,
    /// The same words in another form: "children" for "child".
    Inflection = 2,
    /// Other words that share translations, but are not known to replace the phrase.
    Related = 3,
}

impl Relation {
    /// For other words that have this chance of being right.
    pub(crate) fn from_score(chance: f32) -> Self {
        if chance >= 0.5 { Self::Equivalent } else { Self::Related }
    }

    /// Its name in lower case, as JSON has it.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}
