//! What the user can say about files that don't say it themselves.

use serde::{Deserialize, Serialize};

use super::file::Encoding;
use super::links::{LinkBase, LinkOrder, Symmetrization};

/// How to read corpora. The default works everything out from the files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadOptions {
    /// Search below every folder, and not only below those that hold no corpus themselves.
    pub recursive: bool,
    /// The encoding of files without a byte order mark, if it is not UTF-8.
    pub encoding: Option<Encoding>,
    /// Which side is first in links, and in a phrase table whose name has no languages.
    pub link_order: Option<LinkOrder>,
    /// The number that links give to a sentence's first word.
    pub link_base: Option<LinkBase>,
    /// How two directional link files are merged.
    pub symmetrization: Symmetrization,
}
