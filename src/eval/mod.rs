//! How good an index is: against people's substitutes and ratings, by perplexity, or by having its
//! substitutions judged.

mod figures;
mod gold;
mod judged;
mod perplexity;
mod places;
mod sheet;
mod table;

pub use self::figures::{Agreement, Figures, Hits};
pub use self::gold::Gold;
pub use self::judged::{JudgedSheet, Verdicts};
pub use self::perplexity::Perplexity;
pub use self::places::Places;
pub use self::sheet::{Choice, SheetOptions};
