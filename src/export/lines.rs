//! Output for each line of an input: made on all cores, written in order, flushed as it is ready.

use std::io::Write;

use itertools::Itertools;

use crate::corpus::{LineBlock, LineReader};
use crate::parallel::try_map_in_order;
use crate::store::RecordBatch;
use crate::{Error, Result};

/// A line of input.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// From 1.
    pub number: u64,
    /// They need not be UTF-8.
    pub bytes: &'a [u8],
}

/// Calls `answer` to append each line's output, with a state from `init` for each thread.
/// Whatever it returns goes to `report`, in order.
pub(crate) fn answer_lines<State, Outcome: Send>(
    mut input: LineReader,
    lines_per_task: usize,
    init: impl Fn() -> Result<State> + Sync,
    answer: impl Fn(&mut State, Line, &mut Vec<u8>) -> Result<Outcome> + Sync,
    mut report: impl FnMut(Outcome) + Send,
    mut out: impl Write + Send,
) -> Result<()> {
    let blocks = input.blocks();
    try_map_in_order(
        blocks.map_ok(|block| split(&block, lines_per_task)).flatten_ok(),
        init,
        |state, task| {
            let (Task { first_line, lines }, mut output) = (task?, Vec::new());
            let outcomes: Vec<_> = (first_line..)
                .zip(lines.iter())
                .map(|(number, bytes)| answer(state, Line { number, bytes }, &mut output))
                .try_collect()?;
            Ok((output, outcomes))
        },
        |(output, outcomes)| {
            outcomes.into_iter().for_each(&mut report);
            out.write_all(&output).and_then(|()| out.flush()).map_err(Error::Output)
        },
    )
}

struct Task {
    first_line: u64,
    lines: RecordBatch,
}

fn split(block: &LineBlock, size: usize) -> Vec<Task> {
    let mut tasks = Vec::new();
    for (at, (number, line)) in block.lines().enumerate() {
        if at % size == 0 {
            tasks.push(Task { first_line: number, lines: RecordBatch::default() });
        }
        tasks[at / size].lines.push(line.map_or_else(|bytes| bytes, str::as_bytes));
    }
    tasks
}
