//! JSON Lines, where each path to a value, such as `translation.en`, is a column.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::value::RawValue;

use super::row::{Cell, Row, content};
use crate::corpus::file::fault::NO_OBJECT;

/// Objects that lie deeper are cells themselves.
const MAX_DEPTH: usize = 4;

/// Later names are ignored: they are data, not columns.
const MAX_COLUMNS: usize = 1000;

/// Numbers the columns in the order in which they first appear.
#[derive(Default)]
pub(super) struct Splitter {
    names: IndexSet<String>,
    lines: u64,
}

impl Splitter {
    pub fn names(&self) -> Vec<String> {
        self.names.iter().cloned().collect()
    }

    pub fn split(&mut self, lines: &[u8]) -> Vec<Row> {
        lines.split_inclusive(|&byte| byte == b'\n').map(|line| self.row(line)).collect()
    }

    fn row(&mut self, bytes: &[u8]) -> Row {
        self.lines += 1;
        // A line in another encoding still shows its columns, and whoever uses it will refuse it.
        let masked: String;
        let text = match simdutf8::basic::from_utf8(bytes) {
            Ok(text) => text,
            Err(_) => {
                masked =
                    bytes.iter().map(|&it| if it.is_ascii() { it.into() } else { '?' }).collect();
                &masked
            }
        };
        // Python writes a missing value as NaN. Its replacement is as long, so cells stay in place.
        match self.cells(text).or_else(|_| self.cells(&text.replace("\": NaN", "\":null"))) {
            Ok(cells) => Row::new(self.lines, bytes, cells),
            Err(_) => Row { flaw: Some(NO_OBJECT), ..Row::new(self.lines, bytes, Vec::new()) },
        }
    }

    fn cells(&mut self, line: &str) -> serde_json::Result<Vec<Cell>> {
        let (object, mut cells) = (line[content(line.as_bytes())].trim(), Vec::new());
        if !object.is_empty() {
            self.add_cells(line, object, "", MAX_DEPTH, &mut cells)?;
        }
        Ok(cells)
    }

    /// `object` is a part of `line`.
    fn add_cells(
        &mut self,
        line: &str,
        object: &str,
        prefix: &str,
        depth: usize,
        cells: &mut Vec<Cell>,
    ) -> serde_json::Result<()> {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(object)?;
        let members = members.into_iter().map(|(key, value)| (key, value.get()));
        for (key, value) in members.sorted_by_key(|(_, value)| value.as_ptr()) {
            let name = format!("{prefix}{key}");
            if value.starts_with('{') && depth > 1 {
                self.add_cells(line, value, &(name + "."), depth - 1, cells)?;
            } else if let Some(column) = self.column(name)
                && value != "null"
            {
                let start = value.as_ptr().addr() - line.as_ptr().addr();
                let unquoted =
                    value.starts_with('"').then(|| serde_json::from_str(value)).transpose()?;
                cells.resize(cells.len().max(column + 1), Cell::default());
                cells[column] = Cell { span: start..start + value.len(), unquoted };
            }
        }
        Ok(())
    }

    fn column(&mut self, name: String) -> Option<usize> {
        match self.names.len() {
            MAX_COLUMNS => self.names.get_index_of(&name),
            _ => Some(self.names.insert_full(name).0),
        }
    }
}
