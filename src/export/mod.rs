//! Answers as other tools want them.
//!
//! | To write | Use |
//! |---|---|
//! | One answer | [`AnswerFormat::write`] |
//! | Groups of terms | [`AnswerFormat::write_terms`] |
//! | The answer to each line of a file or pipe | [`Index::answer_batch`](crate::Index::answer_batch) |
//! | The whole table | [`Index::dump`](crate::Index::dump), [`Index::dump_to_path`](crate::Index::dump_to_path) |
//! | The rewrites of each line or cell | [`Index::rewrite_lines`](crate::Index::rewrite_lines), [`Index::rewrite_columns`](crate::Index::rewrite_columns) |

mod answers;
mod batch;
mod dump;
mod examples;
mod lines;
mod methods;
mod rewrites;
mod terms;
mod text;

pub use self::answers::AnswerFormat;
pub use self::batch::BadQuery;
pub use self::dump::{DumpFormat, DumpOptions, DumpReport};
pub use self::rewrites::{RewriteFormat, RewriteReport};
pub(crate) use self::text::breaks_cell;
