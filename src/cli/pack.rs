//! `pivot pack`

use std::path::PathBuf;

use bytesize::ByteSize;
use pivot::{PackOptions, Packed};

use super::common::{EncodingFlag, IndexFlag, RejectFlag, ThreadsFlag, clean_up_on_interrupt};
use super::note;
use super::progress::Reporter;
use super::summary::{grouped, sized};

const EXAMPLES: &str = "\
Examples:
  pivot pack -o small.index
  pivot pack -i europarl.index -o small.index --size 20M

A packed index has the rows of a default dump, and serves `query` and `dump`. \
It can't explain, weigh a sentence or rank in another way.";

/// Write a small index for shipping
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The packed index to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Keep the best rows that fit in this size, such as 20M
    #[arg(long)]
    size: Option<ByteSize>,

    #[command(flatten)]
    reject: RejectFlag,

    #[command(flatten)]
    index: IndexFlag,

    #[command(flatten)]
    encoding: EncodingFlag,

    #[command(flatten)]
    threads: ThreadsFlag,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.threads.apply()?;
        let (index, rejected) = (self.index.open()?, self.reject.read(&self.encoding)?);
        let options = PackOptions { size: self.size.map(|size| size.0), rejected };
        clean_up_on_interrupt()?;
        let Packed { packing, left_out, size, .. } =
            pivot::pack(&index, &options, &self.output, &Reporter::default())?;
        let (rows, size) = (grouped(packing.rows), sized(size));
        note!("Wrote {}: {rows} rows, {size}", self.output.display());
        if left_out > 0 {
            let (rows, floor) = (grouped(left_out), packing.min_score);
            note!("note: {rows} rows with scores under {floor:.3} did not fit");
        }
        Ok(())
    }
}
