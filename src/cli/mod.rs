//! The `pivot` command, as a function.

// Each command has a file, and calls only the public API: `tests/public_api.rs` checks that.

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
mod model;
mod pack;
mod pair;
mod progress;
mod query;
mod rewrite;
#[cfg(feature = "serve")]
mod serve;
mod sheet;
mod signals;
mod summary;
mod terms;
mod wording;

use std::ffi::OsString;
use std::io::{self, Write};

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
use note;

/// Names and text from users' files must not steer the terminal. The escapes are JSON's, so that
/// JSON keeps its meaning. Tabs and line feeds stay.
fn escape_controls(text: &str) -> String {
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

const NOTHING_FOUND: u8 = 1;
const FAILURE: u8 = 2;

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
#[command(name = "pivot", bin_name = "pivot", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Args),
    Query(query::Args),
    Dump(dump::Args),
    Rewrite(rewrite::Args),
    Terms(terms::Args),
    Pack(pack::Args),
    #[cfg(feature = "serve")]
    Serve(serve::Args),
    Eval(eval::Args),
    Info(info::Args),
    Align(align::Args),
    Fetch(fetch::Args),
    Dirt(dirt::Args),
    Cotrain(cotrain::Args),
    Completions(completions::Args),
}

/// Runs a command line, whose first word is the program's name, and returns the exit status: 0
/// when done, 1 if a single query finds nothing, and 2 on an error.
///
/// It uses the standard streams, and may set up rayon's global pool and handlers for signals. So
/// call it once, as the whole work of a process.
pub fn run(arguments: impl IntoIterator<Item: Into<OsString> + Clone>) -> u8 {
    let outcome = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli.command.run(),
        // Help and the version come this way too.
        Err(usage) => {
            let _ = usage.print();
            Ok(if usage.use_stderr() { FAILURE } else { 0 })
        }
    };
    // A host such as Python does not flush Rust's buffer when it exits.
    let _ = io::stdout().flush();
    outcome.unwrap_or_else(|error| report(&error))
}

/// Prints an error, and returns the exit status.
fn report(error: &anyhow::Error) -> u8 {
    match error.downcast_ref() {
        // The reader of our output has left, as `head` does.
        Some(pivot::Error::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => return 0,
        Some(error) => note!("error: {}", wording::reword_error(error)),
        None => note!("error: {error:#}"),
    }
    FAILURE
}

impl Command {
    fn run(self) -> anyhow::Result<u8> {
        match self {
            Self::Build(args) => args.run()?,
            Self::Query(args) => return Ok(if args.run()? { 0 } else { NOTHING_FOUND }),
            Self::Dump(args) => args.run()?,
            Self::Rewrite(args) => args.run()?,
            Self::Terms(args) => args.run()?,
            Self::Pack(args) => args.run()?,
            #[cfg(feature = "serve")]
            Self::Serve(args) => args.run()?,
            Self::Eval(args) => args.run()?,
            Self::Info(args) => args.run()?,
            Self::Align(args) => args.run()?,
            Self::Fetch(args) => args.run()?,
            Self::Dirt(args) => args.run()?,
            Self::Cotrain(args) => args.run()?,
            Self::Completions(args) => args.run()?,
        }
        Ok(0)
    }
}
