//! How good an index is: against people's substitutes and ratings, by perplexity, or by having its
//! substitutions judged.
//!
//! ```no_run
//! use pivot::corpus::LineReader;
//! use pivot::eval::{Figures, Gold};
//!
//! let index = pivot::Index::open("pivot.index")?;
//! let gold = Gold::read(LineReader::open("substitutes.tsv", None)?)?;
//! if let Figures::Substitutes { alone, .. } = index.evaluate(&gold, &Default::default(), None)? {
//!     println!("P@1 {:.3}", alone.first);
//! }
//! # Ok::<(), pivot::Error>(())
//! ```

mod agreement;
mod gold;
mod hits;
mod judged;
mod methods;
mod places;
mod rejected;
mod sheet;
mod table;

pub use self::agreement::Agreement;
pub use self::gold::Gold;
pub use self::hits::Hits;
pub use self::judged::Verdicts;
pub use self::methods::{Figures, Perplexity};
pub use self::places::Places;
pub use self::rejected::read_rejected;
pub use self::sheet::{Choice, SheetOptions};
