//! Cuts a file between sentences, so that threads can parse the parts.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::REMEDY;
use super::parser::{FIRST_RANGE, ends_sentence};
use crate::corpus::file::LineBlock;
use crate::{Error, Result};

/// The lines that a worker takes at a time, roughly.
const BATCH_LINES: u64 = 20_000;

/// A file that goes on for so long without starting a sentence is something else.
const MAX_SENTENCE_LINES: u64 = 50_000;

/// Whole sentences, not yet parsed. The first and the last block may have others' lines too.
pub(super) struct Batch {
    blocks: Vec<Arc<LineBlock>>,
    lines: Range<u64>,
}

impl Batch {
    /// As [`LineBlock::lines`].
    pub fn lines(&self) -> impl Iterator<Item = (u64, Result<&str, &[u8]>)> {
        let lines = self.blocks.iter().flat_map(|block| block.lines());
        let lines = lines.skip_while(|&(number, _)| number < self.lines.start);
        lines.take_while(|&(number, _)| number < self.lines.end)
    }
}

pub(super) struct Batches<'a, Blocks> {
    path: &'a Path,
    unread: Blocks,
    /// What has been read and not handed out.
    waiting: Batch,
}

impl<'a, Blocks: Iterator<Item = Result<LineBlock>>> Batches<'a, Blocks> {
    pub fn new(path: &'a Path, blocks: Blocks) -> Self {
        Self { path, unread: blocks, waiting: Batch { blocks: Vec::new(), lines: 1..1 } }
    }

    pub fn next_batch(&mut self) -> Result<Option<Batch>> {
        while let Some(block) = self.unread.next() {
            let block = Arc::new(block?);
            self.waiting.blocks.push(Arc::clone(&block));
            self.waiting.lines.end += block.line_count() as u64;
            let waiting = self.waiting.lines.end - self.waiting.lines.start;
            if waiting < BATCH_LINES {
                continue;
            }
            // The block before may have ended in a range.
            let mut previous = FIRST_RANGE;
            let mut ends = |line| ends_sentence(std::mem::replace(&mut previous, line), line);
            let end = block.lines().find(|(_, line)| line.is_ok_and(&mut ends));
            if let Some((line, _)) = end {
                return Ok(Some(self.cut_before(line, vec![block])));
            }
            if waiting > BATCH_LINES + MAX_SENTENCE_LINES {
                let problem = format!("no sentence ends, so this is not CoNLL-U; {REMEDY}");
                return Err(Error::input(self.path, None, problem));
            }
        }
        let end = self.waiting.lines.end;
        Ok((!self.waiting.blocks.is_empty()).then(|| self.cut_before(end, Vec::new())))
    }

    /// `blocks` hold what has been read from `line` on.
    fn cut_before(&mut self, line: u64, blocks: Vec<Arc<LineBlock>>) -> Batch {
        let end = std::mem::replace(&mut self.waiting.lines.end, line);
        std::mem::replace(&mut self.waiting, Batch { blocks, lines: line..end })
    }
}
