//! Output for each line of an input: made on all cores, written in order, flushed as it is ready.

use std::io::Write;

use itertools::Itertools;

use crate::corpus::{LineReader, Part, Stretch};
use crate::parallel::try_map_in_order;
use crate::store::Rows;
use crate::{Error, Index, Result};

/// A line of input.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: u64,
    /// They need not be UTF-8.
    pub bytes: &'a [u8],
    pub part: Part,
}

/// So many phrases make a task that is worth handing out, and whose rows take little memory.
pub(super) fn phrases_per_task(top: usize) -> usize {
    const ROWS: usize = 1 << 15;
    (ROWS / top.max(1)).clamp(16, 4096)
}

/// Calls `answer` to append the output of some lines, with a state from `init` for each thread.
/// Whatever it returns goes to `report`, in order.
pub(super) fn answer_lines<State, Outcome: Send>(
    index: &Index,
    mut input: LineReader,
    lines_per_task: usize,
    init: impl Fn() -> Result<State> + Sync,
    answer: impl Fn(&mut State, &[Line], &mut Vec<u8>) -> Result<Outcome> + Sync,
    mut report: impl FnMut(Outcome) + Send,
    mut out: impl Write + Send,
) -> Result<()> {
    let stretches = std::iter::from_fn(|| input.next_stretch().transpose());
    try_map_in_order(
        stretches.map_ok(|stretch| split(stretch, lines_per_task)).flatten_ok(),
        init,
        |state, task| {
            index.while_unchanged(|| {
                let (Task { first_line, lines, part }, mut output) = (task?, Vec::new());
                let line = |(number, bytes)| Line { number, bytes, part };
                let lines = (first_line..).zip(lines.iter()).map(line).collect_vec();
                answer(state, &lines, &mut output).map(|outcome| (output, outcome))
            })
        },
        |(output, outcome)| {
            report(outcome);
            out.write_all(&output).and_then(|()| out.flush()).map_err(Error::Output)
        },
    )
}

struct Task {
    first_line: u64,
    lines: Rows<u8>,
    part: Part,
}

fn split(stretch: Stretch, size: usize) -> Vec<Task> {
    let block = match stretch {
        Stretch::Lines(block) => block,
        Stretch::Piece { line, bytes, part } => {
            let mut lines = Rows::<u8>::default();
            lines.push(&bytes);
            return vec![Task { first_line: line, lines, part }];
        }
    };
    let mut tasks = Vec::new();
    for (at, (number, line)) in block.lines().enumerate() {
        if at % size == 0 {
            tasks.push(Task {
                first_line: number,
                lines: Rows::<u8>::default(),
                part: Part::Whole,
            });
        }
        tasks[at / size].lines.push(line.map_or_else(|bytes| bytes, str::as_bytes));
    }
    tasks
}
