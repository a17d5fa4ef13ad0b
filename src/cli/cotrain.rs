//! `pivot cotrain`

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        anyhow::bail!("`pivot cotrain` is not built yet")
    }
}
