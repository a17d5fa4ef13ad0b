//! What an index can write.

use std::io::Write;
use std::path::Path;

use super::answers::AnswerFormat;
use super::batch::{BadQuery, answer_batch};
use super::dump::{Dump, DumpOptions, DumpReport, dump_to_path};
use super::rewrites::{RewriteFormat, RewriteReport, rewrite_columns, rewrite_lines};
use crate::corpus::LineReader;
use crate::rewrite::RewriteOptions;
use crate::{Index, Progress, QueryOptions, Result};

impl Index {
    /// Answers each line of `queries`, which is a phrase, or a phrase, a tab and its sentence.
    ///
    /// Answers are flushed as their lines arrive. A bad line gets an empty answer and goes to
    /// `on_bad_query`, and the rest carry on.
    pub fn answer_batch(
        &self,
        queries: LineReader,
        options: &QueryOptions,
        format: AnswerFormat,
        out: impl Write + Send,
        on_bad_query: impl FnMut(BadQuery) + Send,
    ) -> Result<()> {
        answer_batch(self, queries, options, format, out, on_bad_query)
    }

    /// Writes each phrase with the answer that a query for it gets, less the rows that the options
    /// or the format leave out. Text is not compressed. The bytes are the same on any number of threads.
    ///
    /// # Errors
    ///
    /// If an option is out of range or has no meaning here, or a list can't be read. Nothing has
    /// been written then.
    pub fn dump(&self, options: &DumpOptions, out: impl Write + Send) -> Result<DumpReport> {
        Dump::new(self, options)?.write(out, None, &())
    }

    /// As [`Self::dump`], to a file that appears whole or not at all, or to a pipe or device.
    ///
    /// It is gzipped, on all cores, if its name ends in `.gz` or the format is Meteor's.
    ///
    /// # Errors
    ///
    /// Also if `path` is a file that holds anything but an earlier dump, is read-only, or is a
    /// list that `options` names.
    pub fn dump_to_path(
        &self,
        options: &DumpOptions,
        path: impl AsRef<Path>,
        progress: &dyn Progress,
    ) -> Result<DumpReport> {
        dump_to_path(self, options, path.as_ref(), progress)
    }

    /// Rewrites each line of `sentences`. The output is flushed as the lines arrive.
    ///
    /// For a table, which [`LineReader::table_format`] can tell, use [`Self::rewrite_columns`].
    pub fn rewrite_lines(
        &self,
        sentences: LineReader,
        options: &RewriteOptions,
        format: RewriteFormat,
        out: impl Write + Send,
    ) -> Result<RewriteReport> {
        rewrite_lines(self, sentences, options, format, out)
    }

    /// Rewrites some `columns` of a table in CSV, TSV or JSON Lines. Each is a name such as `text`
    /// or `translation.en`, or a number from 1.
    ///
    /// [`RewriteFormat::Text`] writes the table again, in its own encoding, with a row for each
    /// rewrite. All else is copied: the header, other cells, and rows that get no rewrite.
    ///
    /// # Errors
    ///
    /// If the table lacks one of the columns.
    pub fn rewrite_columns(
        &self,
        table: LineReader,
        columns: &[String],
        options: &RewriteOptions,
        format: RewriteFormat,
        out: impl Write + Send,
    ) -> Result<RewriteReport> {
        rewrite_columns(self, table, columns, options, format, out)
    }
}
