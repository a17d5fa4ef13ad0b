//! How likely a paraphrase is to be right in one slot of a sentence.

mod association;
mod fit;
mod fluency;
mod frames;
mod rivals;
mod scorer;
mod sentence;
mod signals;
mod slot;
mod splice;

pub(crate) use self::fit::Fit;
pub(crate) use self::rivals::LEADERS;
pub(super) use self::scorer::ContextScorer;
pub(crate) use self::sentence::Sentence;
pub(crate) use self::signals::Signals;
pub(crate) use self::slot::Slot;
