//! How other tools want the answers.

mod batch;
mod dump;
mod rows;
mod table;

pub use batch::BadQuery;
pub use rows::AnswerFormat;
