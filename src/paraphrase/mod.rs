//! Which phrases share pivots, and which of them are good.

mod filter;
mod join;
pub(crate) mod lists;
mod morphology;
mod negation;
mod ranker;
mod signals;
mod weights;
mod words;

pub use filter::Keep;
pub use join::Combine;
pub(crate) use join::{Scope, Term};
pub(crate) use ranker::{Ranked, Ranker, before_noise, sort};
pub(crate) use signals::{Signals, signals};
pub(crate) use weights::WEIGHTS;
pub(crate) use words::{Word, Words};

/// Rises when a release changes what the ranking gives, so that older finished lists go unused.
pub(crate) const RANKING_VERSION: u32 = 1;
