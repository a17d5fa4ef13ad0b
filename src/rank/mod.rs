//! Which candidates a phrase has, how likely each is to be right, and where the list stops.
//!
//! A [`Ranker`] is the whole pipeline. It takes [`candidates`] from the finished lists or the
//! [`pair`] scorer, lets the [`context`] scorer weigh them in their sentence, lets a model
//! [`rerank`] them if there is one, and applies the [`cutoff`].

mod candidates;
pub(crate) mod context;
mod cutoff;
mod network;
mod options;
pub(crate) mod pair;
mod pivots;
mod ranker;
mod rejected;
pub(crate) mod rerank;

pub(crate) use self::cutoff::Cutoff;
pub(crate) use self::network::{Network, chance, flag, log_odds, signals};
pub use self::options::{Foreign, MAX_EXAMPLES, MAX_TOP, QueryOptions, Rank};
pub use self::pair::{Combine, Keep};
pub(crate) use self::pair::{PairScorer, Scope};
pub(crate) use self::ranker::Ranker;
