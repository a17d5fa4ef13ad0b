//! `pivot completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use super::common::print;

const EXAMPLES: &str = "\
Examples:
  pivot completions bash > ~/.local/share/bash-completion/completions/pivot
  pivot completions zsh > ~/.zfunc/_pivot        with ~/.zfunc in $fpath
  pivot completions fish > ~/.config/fish/completions/pivot.fish";

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell that will load the script
    shell: Shell,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        // `generate` panics if a write fails, as it does on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "pivot", &mut script);
        Ok(print(script)?)
    }
}
