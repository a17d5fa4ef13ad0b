//! `pivot fetch`

use std::path::PathBuf;
use std::time::Duration;

use pivot::fetch::{Fetch, OPUS_API, Offer};

use super::common::{clean_up_on_interrupt, print};
use super::note;
use super::progress::Reporter;
use super::summary::sized;

const EXAMPLES: &str = "\
Examples:
  pivot fetch europarl --src en --pivot de,fr
  pivot build --src en --pivot de,fr

  pivot fetch OpenSubtitles --src es --pivot en -o subtitles";

/// Download a corpus from OPUS, and print the paths of its files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The corpus, as OPUS names it, in any case
    corpus: String,

    /// The language to paraphrase
    #[arg(long, value_name = "LANG")]
    src: String,

    /// The languages to pivot through, separated by commas
    #[arg(long, value_name = "LANGS", value_delimiter = ',', required = true)]
    pivot: Vec<String>,

    /// The folder to download into; files that it has already are kept
    #[arg(short, long, value_name = "DIR", default_value = "corpus")]
    output: PathBuf,

    /// The address of an OPUS API
    #[arg(long, value_name = "URL", default_value = OPUS_API)]
    api: String,

    /// How long to wait for a silent server, on each attempt
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        clean_up_on_interrupt()?;
        let fetch = Fetch {
            folder: self.output,
            api: self.api,
            timeout: Duration::from_secs(self.timeout),
            ..Fetch::new(&self.corpus, &self.src, &self.pivot)
        };
        let offers = fetch.offers(&Reporter::default())?;
        offers.iter().filter(|offer| !offer.is_present).for_each(announce);
        let mut paths = String::new();
        for offer in &offers {
            let file = fetch.download(offer, &Reporter::default())?;
            let verb = if file.was_present { "Kept" } else { "Downloaded" };
            let pairs = file.pairs.map(|pairs| format!(", {pairs} pairs")).unwrap_or_default();
            note!("{verb} {} ({}{pairs})", file.path.display(), sized(file.bytes));
            paths += &format!("{}\n", file.path.display());
        }
        Ok(print(paths)?)
    }
}

/// A zip can have tens of gigabytes, so its size comes before its first byte.
fn announce(offer: &Offer) {
    let size = offer.bytes.map_or("size unknown".into(), |bytes| sized(bytes).to_string());
    let resumed = match offer.partial_bytes {
        0 => String::new(),
        bytes => format!(", resuming after {}", sized(bytes)),
    };
    note!("To download: {} ({size}{resumed})", offer.path.display());
}
