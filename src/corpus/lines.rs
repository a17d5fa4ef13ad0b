//! The one way that a text file is read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use memchr::{memchr, memchr_iter, memrchr};

use super::bad_lines::NOT_UTF8_REMEDY;
use super::decode::{self, Encoding, Stream};
use crate::{Error, Result};

/// The longest line that any input may have, in bytes.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

/// Below the limit, so that only a line which spans reads can pass it.
const READ_BYTES: usize = 1 << 18;

/// The most that a block of counted lines holds. Three of the longest lines fit.
const COUNTED_BLOCK_BYTES: usize = 4 * MAX_LINE_BYTES;

/// Reads the lines of a text file, however it was saved.
///
/// gzip, xz, zstd and bzip2 are recognised by content. Text is UTF-8 unless a byte order mark or
/// the caller says otherwise. Only LF ends a line, and a CR before it is dropped. A line longer
/// than 1 MiB is an error.
pub struct LineReader {
    path: PathBuf,
    text: BufReader<Stream<'static>>,
    /// Read and not yet handed out. It starts at the start of a line.
    pending: Vec<u8>,
    lines_read: u64,
}

impl LineReader {
    /// Opens a file, or standard input if `path` is `-`.
    pub fn open(path: impl AsRef<Path>, encoding: Option<Encoding>) -> Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Self::from_reader("standard input", io::stdin(), encoding);
        }
        Self::from_reader(path, File::open(path).map_err(Error::io("read", path))?, encoding)
    }

    /// Reads from `reader`, which errors will call `name`. Waits for the first few bytes.
    pub fn from_reader(
        name: impl AsRef<Path>,
        reader: impl Read + Send + 'static,
        encoding: Option<Encoding>,
    ) -> Result<Self> {
        let path = name.as_ref();
        let text = decode::to_text(Box::new(reader), encoding).map_err(Error::io("read", path))?;
        Ok(Self::from_utf8(path, text))
    }

    pub(super) fn from_utf8(path: &Path, text: Stream<'static>) -> Self {
        let text = BufReader::with_capacity(READ_BYTES, text);
        Self { path: path.to_owned(), text, pending: Vec::new(), lines_read: 0 }
    }

    /// The name that errors give this input.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How many lines have been handed out.
    pub(crate) fn lines_read(&self) -> u64 {
        self.lines_read
    }

    /// Returns the next whole lines, a few hundred kilobytes at most, or `None` at the end.
    ///
    /// It waits only until it has one line, so block boundaries depend on how the bytes arrive.
    pub(crate) fn next_block(&mut self) -> Result<Option<LineBlock>> {
        loop {
            if let Some(last) = memrchr(b'\n', &self.pending) {
                return Ok(Some(self.hand_out(last + 1)));
            }
            if !self.read_more()? {
                return Ok(None);
            }
        }
    }

    /// The rest of the file, as tasks for other threads.
    pub(crate) fn blocks(&mut self) -> impl Iterator<Item = Result<LineBlock>> + Send {
        std::iter::from_fn(|| self.next_block().transpose())
    }

    /// Calls `visit` with the number and text of every line. Invalid UTF-8 is an error.
    pub fn for_each_line(mut self, mut visit: impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
        while let Some(block) = self.next_block()? {
            for (number, line) in block.lines() {
                visit(number, line.map_err(|_| self.not_utf8(number))?)?;
            }
        }
        Ok(())
    }

    /// Reads ahead for [`Self::take_lines`], and returns how many of the `wanted` lines are ready:
    /// all, unless the file ends or they are very long.
    pub(super) fn lines_ahead(&mut self, wanted: usize) -> Result<usize> {
        loop {
            let window = &self.pending[..self.pending.len().min(COUNTED_BLOCK_BYTES)];
            let ready = count_lines(window);
            if ready >= wanted || window.len() == COUNTED_BLOCK_BYTES || !self.read_more()? {
                return Ok(ready.min(wanted));
            }
        }
    }

    pub(super) fn take_lines(&mut self, count: usize) -> LineBlock {
        let last = memchr_iter(b'\n', &self.pending).take(count).last();
        self.hand_out(last.map_or(0, |at| at + 1))
    }

    pub(super) fn starts_with(&mut self, prefix: &str) -> Result<bool> {
        self.lines_ahead(1)?;
        Ok(self.pending.starts_with(prefix.as_bytes()))
    }

    fn not_utf8(&self, line: u64) -> Error {
        Error::input(&self.path, Some(line), format!("invalid UTF-8; {NOT_UTF8_REMEDY}"))
    }

    /// Adds one read to `pending`, and ends a last line that lacks its LF. False at the end.
    fn read_more(&mut self) -> Result<bool> {
        let fresh = match self.text.fill_buf() {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => return Ok(true),
            result => result.map_err(Error::io("read", &self.path))?,
        };
        let unfinished = self.pending.len() - memrchr(b'\n', &self.pending).map_or(0, |at| at + 1);
        if fresh.is_empty() {
            if self.lines_read == 0 {
                refuse_bare_returns(&self.path, &self.pending)?;
            }
            self.pending.extend((unfinished > 0).then_some(b'\n'));
            return Ok(unfinished > 0);
        }
        if unfinished + memchr(b'\n', fresh).unwrap_or(fresh.len()) > MAX_LINE_BYTES {
            let line = self.lines_read + count_lines(&self.pending) as u64 + 1;
            let problem = "the line is longer than the limit of 1 MiB; \
                           the file should be text with LF or CRLF line ends";
            return Err(Error::input(&self.path, Some(line), problem));
        }
        let len = fresh.len();
        self.pending.extend_from_slice(fresh);
        self.text.consume(len);
        Ok(true)
    }

    fn hand_out(&mut self, end: usize) -> LineBlock {
        let rest = self.pending.split_off(end);
        let bytes = std::mem::replace(&mut self.pending, rest);
        let block =
            LineBlock { first_line: self.lines_read + 1, line_count: count_lines(&bytes), bytes };
        self.lines_read += block.line_count as u64;
        block
    }
}

/// Several CRs and no LF at all make a file from classic Mac OS, not one very long line.
pub(super) fn refuse_bare_returns(path: &Path, text: &[u8]) -> Result<()> {
    if memchr(b'\n', text).is_none() && memchr_iter(b'\r', text).count() > 2 {
        return Err(Error::input(path, None, "its lines end in CR alone; save it with LF or CRLF"));
    }
    Ok(())
}

fn count_lines(bytes: &[u8]) -> usize {
    memchr_iter(b'\n', bytes).count()
}

/// Whole lines of a file, not yet split or checked: that is left to the thread that uses them.
#[derive(Clone, Debug)]
pub(crate) struct LineBlock {
    /// Ends with LF.
    bytes: Vec<u8>,
    first_line: u64,
    line_count: usize,
}

impl LineBlock {
    /// How many lines the block has.
    pub fn line_count(&self) -> usize {
        self.line_count
    }

    /// Each line's number, from 1, and its text, or its bytes if they are not UTF-8.
    pub fn lines(&self) -> impl Iterator<Item = (u64, Result<&str, &[u8]>)> {
        let all_valid = simdutf8::basic::from_utf8(&self.bytes).ok();
        let mut start = 0;
        (self.first_line..).zip(memchr_iter(b'\n', &self.bytes).map(move |end| {
            let range = std::mem::replace(&mut start, end + 1)..end;
            match all_valid {
                Some(text) => Ok(&text[range]),
                None => {
                    let bytes = &self.bytes[range];
                    str::from_utf8(bytes).map_err(|_| bytes.strip_suffix(b"\r").unwrap_or(bytes))
                }
            }
            // Files joined with `cat` have byte order marks inside.
            .map(|line| line.trim_start_matches('\u{feff}').trim_end_matches('\r'))
        }))
    }
}
