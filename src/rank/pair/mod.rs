//! How likely a paraphrase is to be right, whatever its sentence.

mod difference;
mod filter;
mod gender;
mod grammar;
mod join;
mod measure;
mod relation;
mod scorer;
mod shortlists;
mod signals;
mod wording;

pub use self::filter::Keep;
pub(crate) use self::gender::{Gender, Genders};
pub(crate) use self::grammar::keeps_pronouns;
pub use self::join::Combine;
pub(crate) use self::join::{Join, Scope};
pub(crate) use self::relation::Relations;
pub(crate) use self::scorer::PairScorer;
pub(crate) use self::shortlists::{ShortlistRow, Shortlists};
pub(crate) use self::signals::Signals;
pub(crate) use self::wording::compare_wording;
