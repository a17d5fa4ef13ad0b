//! Which phrases share pivots, and which of them are good.

mod filter;
mod join;
pub(crate) mod lists;
mod ranker;
mod signals;
mod weights;
mod wording;

pub use filter::Keep;
pub use join::Combine;
pub(crate) use join::{Join, Scope, Term};
pub(crate) use ranker::{Ranked, Ranker, before_noise, sort};
pub(crate) use signals::{Signals, signals};
pub(crate) use weights::WEIGHTS;

/// Rises when a release changes what the ranking gives, so that older finished lists go unused.
pub(crate) const RANKING_VERSION: u32 = 2;
