//! A JSON API over HTTP, and a page to explore an index. `docs/serve.md` describes both.
//!
//! ```no_run
//! use pivot::serve::{ServeOptions, Server};
//!
//! let options = ServeOptions { port: 0, ..Default::default() };
//! let server = Server::start("pivot.index", &options, |_reopened| {})?;
//! println!("{}api/query?phrase=under+control", server.url());
//! # Ok::<(), pivot::Error>(())
//! ```

// It calls only the public API: `tests/public_api.rs` checks that.

mod api;
mod assets;
mod failure;
mod guard;
mod lane;
mod live;
mod params;
mod server;

pub use self::server::{ServeOptions, Server};
