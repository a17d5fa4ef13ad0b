//! `pivot serve`

use pivot::serve::{ServeOptions, Server};

use super::common::{IndexFlag, clean_up_on_interrupt, print};
use super::note;
use super::wording::reword_error;

const EXAMPLES: &str = "\
Examples:
  pivot serve
  pivot serve --port 0
  curl 'http://127.0.0.1:7468/api/query?phrase=under+control'

The first line on stdout is the address of the page. A rebuilt index is picked up.";

/// Explore an index in the browser, and answer queries over HTTP
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The port, or 0 for any free one
    #[arg(long, value_name = "N", default_value_t = ServeOptions::default().port)]
    port: u16,

    /// The address to listen on; whoever can reach it can read the index
    #[arg(long, value_name = "ADDRESS", default_value_t = ServeOptions::default().host)]
    host: String,

    /// Answer requests for these host names too, as behind a proxy
    #[arg(long = "allow-host", value_name = "NAMES", value_delimiter = ',')]
    allowed_hosts: Vec<String>,

    #[command(flatten)]
    index: IndexFlag,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { port, host, allowed_hosts, index } = self;
        clean_up_on_interrupt()?;
        let options = ServeOptions { host, port, allowed_hosts };
        let server = Server::start(index.open()?.path(), &options, |change| match change {
            Ok(index) => note!("Opened {} again, as it has changed", index.path().display()),
            Err(error) => note!("warning: {}", reword_error(error)),
        })?;
        print(server.url() + "\n")?;
        if !server.address().ip().is_loopback() {
            note!("warning: there is no login; whoever can reach this port can read the index");
        }
        note!("Open that address in a browser. Ctrl-C stops the server.");
        loop {
            std::thread::park();
        }
    }
}
