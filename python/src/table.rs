//! The whole table as an Arrow C stream, with the columns of a Parquet dump.

use std::sync::Arc;
use std::thread::{self, ThreadId};

use arrow_array::builder::{ArrayBuilder, Float32Builder, StringBuilder};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_schema::ArrowError;
use pivot::{Entries, Index};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

/// A batch ends with the step that brings it to this many rows.
const BATCH_ROWS: usize = 1 << 16;

/// The phrases that are ranked between two looks for Ctrl-C.
const STEP_PHRASES: usize = 1024;

pub fn stream(py: Python<'_>, index: Index, entries: Entries) -> PyResult<Bound<'_, PyCapsule>> {
    let batches = Batches { index, entries, caller: thread::current().id() };
    let reader = RecordBatchIterator::new(batches, Columns::default().finish().schema());
    PyCapsule::new_with_value(
        py,
        FFI_ArrowArrayStream::new(Box::new(reader)),
        c"arrow_array_stream",
    )
}

struct Batches {
    index: Index,
    entries: Entries,
    /// Only this thread may take the GIL. Another could wait for it while the consumer holds it.
    caller: ThreadId,
}

impl Iterator for Batches {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut columns = Columns::default();
        while columns.score.len() < BATCH_ROWS && !self.entries.remaining().is_empty() {
            let outcome = if thread::current().id() == self.caller {
                Python::attach(|py| {
                    check_signals(py).and_then(|()| py.detach(|| self.step(&mut columns)))
                })
            } else {
                self.step(&mut columns)
            };
            if let Err(error) = outcome {
                return Some(Err(ArrowError::ExternalError(error.into())));
            }
        }
        (!columns.score.is_empty()).then(|| Ok(columns.finish()))
    }
}

impl Batches {
    fn step(&mut self, columns: &mut Columns) -> pivot::Result<()> {
        let Self { index, entries, .. } = self;
        let unread = entries.remaining();
        let end = unread.end.min(unread.start + STEP_PHRASES);
        entries.seek(unread.start..end);
        index.while_unchanged(|| {
            while let Some((phrase, paraphrases)) = entries.next_where(|_| true)? {
                paraphrases.iter().for_each(|paraphrase| columns.push(phrase, paraphrase));
            }
            Ok(())
        })?;
        entries.seek(end..unread.end);
        Ok(())
    }
}

/// An exception cannot pass through the stream, so Ctrl-C is sent again for when the consumer returns.
fn check_signals(py: Python) -> pivot::Result<()> {
    py.check_signals().map_err(|_| {
        let _ = py.import("_thread").and_then(|module| module.call_method0("interrupt_main"));
        pivot::Error::Cancelled
    })
}

#[derive(Default)]
struct Columns {
    phrase: StringBuilder,
    paraphrase: StringBuilder,
    score: Float32Builder,
    probability: Float32Builder,
    relation: StringBuilder,
}

impl Columns {
    fn push(&mut self, phrase: &str, paraphrase: &pivot::Paraphrase) {
        self.phrase.append_value(phrase);
        self.paraphrase.append_value(&paraphrase.text);
        self.score.append_value(paraphrase.score);
        self.probability.append_value(paraphrase.probability);
        self.relation.append_value(paraphrase.relation.as_str());
    }

    fn finish(mut self) -> RecordBatch {
        let columns = RecordBatch::try_from_iter([
            ("phrase", Arc::new(self.phrase.finish()) as _),
            ("paraphrase", Arc::new(self.paraphrase.finish()) as _),
            ("score", Arc::new(self.score.finish()) as _),
            ("probability", Arc::new(self.probability.finish()) as _),
            ("relation", Arc::new(self.relation.finish()) as _),
        ]);
        columns.expect("the columns are equally long")
    }
}
