//! Answers as other tools want them.
//!
//! | To write | Use |
//! |---|---|
//! | One answer | [`AnswerFormat::write`] |
//! | The answer to each line of a file or pipe | [`Index::answer_batch`](crate::Index::answer_batch) |
//! | The whole table | [`Index::dump`](crate::Index::dump), [`Index::dump_to_path`](crate::Index::dump_to_path) |

mod batch;
mod dump;
mod lines;
mod rows;
mod table;

pub use batch::BadQuery;
pub use dump::{DumpFormat, DumpOptions, DumpReport};
pub(crate) use lines::{Line, answer_lines};
pub use rows::AnswerFormat;
pub(crate) use rows::{breaks_cell, write_json};

/// So many phrases make a task that is worth handing out, and whose rows take little memory.
fn phrases_per_task(top: usize) -> usize {
    const ROWS: usize = 1 << 15;
    (ROWS / top.max(1)).clamp(16, 4096)
}
