//! Many sentences, rewritten in order on all cores.

mod lines;
mod output;
mod table;

pub(super) use self::lines::rewrite_lines;
pub use self::output::{RewriteFormat, RewriteReport};
pub(super) use self::table::rewrite_columns;
