//! `pivot dump`

use std::io;

use super::common::{IndexFlag, RankingFlags};

/// Write the whole table of paraphrases
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    index: IndexFlag,

    #[command(flatten)]
    ranking: RankingFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let index = self.index.open()?;
        Ok(index.dump(&self.ranking.options(), pivot::AnswerFormat::Tsv, io::stdout())?)
    }
}
