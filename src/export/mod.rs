//! How other tools want the answers.

mod batch;
mod dump;
mod rows;
mod table;

pub use batch::BadQuery;
pub use dump::{DumpFormat, DumpOptions, DumpReport};
pub use rows::AnswerFormat;
