//! The command line: a file per command, each of which calls the library's public API only.

mod align;
mod build;
mod common;
mod completions;
mod cotrain;
mod dirt;
mod dump;
mod eval;
mod fetch;
mod info;
mod progress;
mod query;
mod rewrite;
mod sheet;
mod signals;
mod summary;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Writes a line to stderr, with its control characters escaped. Unlike `eprintln!`, it does not
/// panic if stderr is closed.
macro_rules! note {
    ($($arguments:tt)*) => {{
        use std::io::Write as _;
        let line = $crate::cli::escape_controls(&format!($($arguments)*));
        let _ = writeln!(std::io::stderr(), "{line}");
    }};
}
pub(crate) use note;

/// Names and text from users' files must not steer the terminal. The escapes are JSON's, so that
/// JSON keeps its meaning. Tabs and line feeds stay.
pub(crate) fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && !matches!(c, '\t' | '\n') {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

const EXAMPLES: &str = "\
Examples:
  pivot build --src en --pivot de,fr     in an empty folder, from the built-in sample
  pivot query \"under control\"

  pivot fetch europarl --src en --pivot de,fr
  pivot build --src en --pivot de,fr corpus/
  pivot dump --format solr -o synonyms.txt
  pivot rewrite sentences.txt -n 3

Each command has more: see `pivot COMMAND --help`.
The exit status is 0 when done, 1 if a single query finds nothing, and 2 on an error.";

/// Learn paraphrases from translations
#[derive(Parser)]
#[command(name = "pivot", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Args),
    Query(query::Args),
    Dump(dump::Args),
    Rewrite(rewrite::Args),
    Eval(eval::Args),
    Info(info::Args),
    Align(align::Args),
    Fetch(fetch::Args),
    Dirt(dirt::Args),
    Cotrain(cotrain::Args),
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Build(args) => args.run()?,
            Command::Query(args) => return args.run(),
            Command::Dump(args) => args.run()?,
            Command::Rewrite(args) => args.run()?,
            Command::Eval(args) => args.run()?,
            Command::Info(args) => args.run()?,
            Command::Align(args) => args.run()?,
            Command::Fetch(args) => args.run()?,
            Command::Dirt(args) => args.run()?,
            Command::Cotrain(args) => args.run()?,
            Command::Completions(args) => args.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
