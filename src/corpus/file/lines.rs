//! The one way that a text file is read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use memchr::{memchr, memchr_iter, memrchr};

use super::bad_lines::NOT_UTF8_REMEDY;
use super::encoding::{Encoding, Storage, to_text};
use super::stream::Stream;
use crate::{Error, Result};

/// The longest line that any input may have, in bytes.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

pub(crate) const LINE_TOO_LONG: &str = "the line is longer than the limit of 1 MiB";

/// This is below the limit, so only a line that spans several reads can pass the limit.
const READ_BYTES: usize = 1 << 18;

/// The sentence pairs in a batch, unless they are very long.
pub(crate) const BATCH_RECORDS: usize = 1024;

/// About the most text in a batch. Three of the longest lines fit.
pub(crate) const MAX_BATCH_BYTES: usize = 4 * MAX_LINE_BYTES;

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
    storage: Storage,
    /// Whether the file's last line has been given the LF that it lacks.
    has_added_lf: bool,
    is_in_long_line: bool,
}

/// A part of a file whose lines may have any length.
pub(crate) enum Stretch {
    Lines(LineBlock),
    /// Some bytes of a line that is past the limit, which is never held whole.
    Piece {
        line: u64,
        bytes: Vec<u8>,
        part: Part,
    },
}

/// A line past the limit of 1 MiB comes in pieces. The last ends with its LF.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Whole,
    FirstPiece,
    LaterPiece,
}

/// The outcome of one read.
#[derive(PartialEq)]
enum Fill {
    More,
    End,
    LineTooLong,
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
        let (text, storage) =
            to_text(Box::new(reader), encoding).map_err(Error::io("read", path))?;
        Ok(Self { storage, ..Self::from_utf8(path, text) })
    }

    pub(crate) fn from_utf8(path: &Path, text: Stream<'static>) -> Self {
        Self {
            path: path.to_owned(),
            text: BufReader::with_capacity(READ_BYTES, text),
            pending: Vec::new(),
            lines_read: 0,
            storage: Storage::UTF8,
            has_added_lf: false,
            is_in_long_line: false,
        }
    }

    /// The name that errors give this input.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn storage(&self) -> Storage {
        self.storage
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

    /// As [`Self::next_block`], but a line past the limit comes in pieces, the last with its LF.
    pub(crate) fn next_stretch(&mut self) -> Result<Option<Stretch>> {
        let line = self.lines_read + 1;
        if self.is_in_long_line {
            let mut bytes = Vec::new();
            let len = self.text.by_ref().take(READ_BYTES as u64).read_until(b'\n', &mut bytes);
            bytes.extend((len.map_err(Error::io("read", &self.path))? == 0).then_some(b'\n'));
            self.is_in_long_line = !bytes.ends_with(b"\n");
            self.lines_read += u64::from(!self.is_in_long_line);
            return Ok(Some(Stretch::Piece { line, bytes, part: Part::LaterPiece }));
        }
        loop {
            if let Some(last) = memrchr(b'\n', &self.pending) {
                return Ok(Some(Stretch::Lines(self.hand_out(last + 1))));
            }
            match self.fill()? {
                Fill::More => {}
                Fill::End => return Ok(None),
                Fill::LineTooLong => {
                    self.is_in_long_line = true;
                    let bytes = std::mem::take(&mut self.pending);
                    return Ok(Some(Stretch::Piece { line, bytes, part: Part::FirstPiece }));
                }
            }
        }
    }

    /// The bytes of the next block as the file has them, where the last line may lack its LF.
    pub(crate) fn next_bytes(&mut self) -> Result<Option<Vec<u8>>> {
        let Some(LineBlock { mut bytes, .. }) = self.next_block()? else { return Ok(None) };
        bytes.truncate(bytes.len() - usize::from(self.has_added_lf));
        Ok(Some(bytes))
    }

    /// The next whole lines, which stay unread. It waits for one line, and for `bytes` bytes.
    pub(crate) fn peek(&mut self, bytes: usize) -> Result<&[u8]> {
        let has_line = |pending: &[u8]| memchr(b'\n', pending).is_some();
        while (self.pending.len() < bytes || !has_line(&self.pending)) && self.fill()? == Fill::More
        {
        }
        Ok(&self.pending[..memrchr(b'\n', &self.pending).map_or(0, |last| last + 1)])
    }

    /// The rest of the file, as tasks for other threads.
    pub(crate) fn blocks(&mut self) -> impl Iterator<Item = Result<LineBlock>> + Send {
        std::iter::from_fn(|| self.next_block().transpose())
    }

    /// Calls `visit` with the number and text of every line. Invalid UTF-8 is an error.
    pub fn for_each_line(mut self, mut visit: impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
        while let Some(block) = self.next_block()? {
            for (number, line) in block.lines() {
                visit(number, line.map_err(|_| not_utf8(&self.path, number))?)?;
            }
        }
        Ok(())
    }

    /// Reads ahead for [`Self::take_lines`], and returns how many of the `wanted` lines are ready:
    /// all, unless the file ends or they are very long.
    pub(crate) fn lines_ahead(&mut self, wanted: usize) -> Result<usize> {
        loop {
            let window = &self.pending[..self.pending.len().min(MAX_BATCH_BYTES)];
            let ready = count_lines(window);
            if ready >= wanted || window.len() == MAX_BATCH_BYTES || !self.read_more()? {
                return Ok(ready.min(wanted));
            }
        }
    }

    pub(crate) fn take_lines(&mut self, count: usize) -> LineBlock {
        let last = memchr_iter(b'\n', &self.pending).take(count).last();
        self.hand_out(last.map_or(0, |at| at + 1))
    }

    /// As [`Self::fill`], but a line past the limit is an error. Returns false at the end.
    fn read_more(&mut self) -> Result<bool> {
        let fill = self.fill()?;
        if fill == Fill::LineTooLong {
            let line = self.lines_read + count_lines(&self.pending) as u64 + 1;
            let problem =
                format!("{LINE_TOO_LONG}; the file should be text with LF or CRLF line ends");
            return Err(past_limit(&self.path, line, problem));
        }
        Ok(fill == Fill::More)
    }

    /// Adds one read to `pending`, and ends a last line that lacks its LF.
    fn fill(&mut self) -> Result<Fill> {
        let fresh = match self.text.fill_buf() {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => return Ok(Fill::More),
            result => result.map_err(Error::io("read", &self.path))?,
        };
        let unfinished = self.pending.len() - memrchr(b'\n', &self.pending).map_or(0, |at| at + 1);
        if fresh.is_empty() {
            if self.lines_read == 0 {
                refuse_bare_returns(&self.path, &self.pending)?;
            }
            if unfinished == 0 {
                return Ok(Fill::End);
            }
            self.pending.push(b'\n');
            self.has_added_lf = true;
            return Ok(Fill::More);
        }
        if unfinished + memchr(b'\n', fresh).unwrap_or(fresh.len()) > MAX_LINE_BYTES {
            return Ok(Fill::LineTooLong);
        }
        let len = fresh.len();
        self.pending.extend_from_slice(fresh);
        self.text.consume(len);
        Ok(Fill::More)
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

pub(crate) fn past_limit(path: &Path, line: u64, problem: impl Into<String>) -> Error {
    Error::Limit(Error::input(path, Some(line), problem).to_string())
}

pub(crate) fn not_utf8(path: &Path, line: u64) -> Error {
    Error::input(path, Some(line), format!("invalid UTF-8; {NOT_UTF8_REMEDY}"))
}

/// Several CRs and no LF at all make a file from classic Mac OS, not one very long line.
pub(crate) fn refuse_bare_returns(path: &Path, text: &[u8]) -> Result<()> {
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
