//! `pivot info`

use pivot::Index;

use super::common::{IndexFlag, print};
use super::summary::{Facts, grouped, sized};

const EXAMPLES: &str = "\
Examples:
  pivot info
  pivot info --index europarl.index --verify";

/// Describe an index
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    index: IndexFlag,

    /// Check every byte against its checksum
    #[arg(long)]
    verify: bool,

    /// List every corpus, however many there are
    #[arg(short, long)]
    verbose: bool,

    /// List the parts of the file with their sizes
    #[arg(long)]
    sections: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let index = Index::open(self.index.path())?;
        if self.verify {
            index.verify()?;
        }
        let mut facts = Facts::new(self.verbose);
        facts.add("Index", index.path().display());
        facts.add("Format version", index.manifest().format_version);
        facts.add("Size", sized(index.path().metadata()?.len()));
        facts.describe_settings(index.manifest());
        facts.describe_contents(index.manifest());
        for (name, size) in index.sections().filter(|_| self.sections) {
            facts.add("Section", format!("{name}: {} bytes", grouped(size)));
        }
        if self.verify {
            facts.add("Verified", "ok, every checksum matches");
        }
        Ok(print(format!("{facts}\n"))?)
    }
}
