//! `pivot rewrite`

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        anyhow::bail!("`pivot rewrite` is not built yet")
    }
}
