//! What an index holds: the stored form and the reader of each table.

#[cfg(feature = "build")]
mod destination;
pub(crate) mod examples;
pub(crate) mod graph;
pub(crate) mod listings;
pub(crate) mod lists;
pub(crate) mod lm;
mod lookup;
mod manifest;
mod open;
pub(crate) mod phrasebook;
mod relation;
pub(crate) mod spelling;
pub(crate) mod tables;
pub(crate) mod words;

#[cfg(feature = "build")]
pub use self::destination::Destination;
pub use self::lm::Likelihood;
pub(crate) use self::lookup::Lookup;
pub use self::manifest::{CorpusReport, Edges, Manifest, Method, Packing, Pivoting, Skipped};
pub(crate) use self::open::Contents;
pub use self::open::Index;
pub(crate) use self::phrasebook::Phrasebook;
pub use self::relation::Relation;
pub(crate) use self::tables::Tables;
