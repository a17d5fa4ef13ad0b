//! Flags and set-up that several commands share.

use std::path::{Path, PathBuf};

const DEFAULT_INDEX: &str = "pivot.index";

#[derive(clap::Args)]
pub struct IndexFlag {
    /// The index file [default: $PIVOT_INDEX, else pivot.index]
    #[arg(short, long, value_name = "PATH")]
    index: Option<PathBuf>,
}

impl IndexFlag {
    pub fn path(&self) -> PathBuf {
        let from_environment = || std::env::var_os("PIVOT_INDEX").filter(|path| !path.is_empty());
        self.index
            .clone()
            .unwrap_or_else(|| from_environment().unwrap_or(DEFAULT_INDEX.into()).into())
    }
}

#[derive(clap::Args)]
pub struct ThreadsFlag {
    /// Threads to use; the result is the same with any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsFlag {
    pub fn apply(&self) -> anyhow::Result<()> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        Ok(())
    }
}

/// Makes Ctrl-C and SIGTERM remove half-written files. Call it before writing any.
pub fn clean_up_on_interrupt() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| {
        pivot::discard_unfinished_files();
        std::process::exit(130);
    })?)
}
