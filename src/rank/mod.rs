//! Which phrases share pivots, and how likely each is to be right.

mod cutoff;
mod difference;
mod filter;
mod gender;
mod join;
pub(crate) mod lists;
mod network;
mod pair;
mod ranker;
mod relation;
mod shortlists;
mod signals;
mod tables;
mod wording;

pub(crate) use cutoff::Cutoff;
pub use filter::Keep;
pub(crate) use gender::{Gender, Genders};
pub use join::Combine;
pub(crate) use join::{Join, Scope, Term};
pub(crate) use network::{Network, chance, flag, log_odds, signals};
pub(crate) use ranker::{Ranked, Ranker, sort};
pub use relation::Relation;
pub(crate) use relation::Relations;
pub(crate) use shortlists::{Likely, Shortlists};
pub(crate) use signals::Signals;
pub(crate) use tables::Tables;
pub(crate) use wording::compare_wording;

/// A hash of the ranking's code and weights, from `build.rs`. An index's finished lists are used
/// only if they were made under the same one.
pub(crate) const FINGERPRINT: u32 = include!(concat!(env!("OUT_DIR"), "/fingerprint.rs"));
