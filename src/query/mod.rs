//! What the answer is: for a phrase, for a phrase in its sentence, and for the whole table.

mod answer;
mod completion;
mod entries;
mod examples;
mod explain;
mod filter;
mod methods;
mod missing;
mod reasons;
mod request;
mod searcher;
mod senses;
mod shared;
mod translations;
mod worker;

pub use self::answer::{Paraphrase, Substitute};
pub use self::entries::{Entries, Entry};
pub use self::examples::Example;
pub(crate) use self::examples::{add_new, examples};
pub use self::explain::{Explanation, SharedPivot, Signal};
pub use self::filter::EntryOptions;
pub use self::missing::{Missing, Reason};
pub use self::request::Query;
pub use self::searcher::Searcher;
pub(crate) use self::senses::Distribution;
pub use self::senses::Sense;
pub(crate) use self::shared::{Shared, shared_pivots};
pub use self::translations::Translation;
