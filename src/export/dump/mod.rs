//! The whole table, in order of key and in other tools' formats.

mod earlier;
mod gzip;
mod layout;
mod meteor;
mod options;
mod output;
mod parquet;
mod ppdb;
mod sink;
mod solr;
mod writer;

pub use self::options::{DumpFormat, DumpOptions};
pub(super) use self::output::dump_to_path;
pub(super) use self::writer::Dump;
pub use self::writer::DumpReport;
