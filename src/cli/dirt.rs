//! `pivot dirt`

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        anyhow::bail!("`pivot dirt` is not built yet")
    }
}
