//! `pivot fetch`

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        anyhow::bail!("`pivot fetch` is not built yet")
    }
}
