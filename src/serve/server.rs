//! The socket, and the threads that answer on it.

use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::serve::Listener;
use axum::{Router, middleware};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use pivot::{Error, Index, Result};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

use super::guard::{Hosts, guard};
use super::live::LiveIndex;
use super::{api, assets};

/// A connection is closed if it takes longer to send the head of its next request.
const IDLE_LIMIT: Duration = Duration::from_secs(60);

/// Where to listen. Set what you need, and take the rest from `..Default::default()`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServeOptions {
    /// An address or a name of this machine. The default, 127.0.0.1, keeps other machines out.
    pub host: String,
    /// The port, or 0 for any free one. The default is 7468.
    pub port: u16,
    /// More names that a request's `Host` may have, such as that of a proxy.
    pub allowed_hosts: Vec<String>,
}

impl Default for ServeOptions {
    fn default() -> Self {
        Self { host: "127.0.0.1".into(), port: 7468, allowed_hosts: Vec::new() }
    }
}

/// A running server. It has threads of its own, and stops when it is dropped.
#[derive(Debug)]
#[must_use = "the server stops when it is dropped"]
pub struct Server {
    address: SocketAddr,
    runtime: Option<Runtime>,
}

impl Server {
    /// Starts to serve the index at `path`.
    ///
    /// A request that finds another file there opens that one, and `on_change` hears how it went.
    ///
    /// # Errors
    ///
    /// As for [`Index::open`], and [`Error::Network`] if it cannot listen where it is told to.
    pub fn start(
        path: impl AsRef<Path>,
        options: &ServeOptions,
        on_change: impl Fn(Result<&Index, &Error>) + Send + Sync + 'static,
    ) -> Result<Self> {
        let index = LiveIndex::open(path.as_ref(), Box::new(on_change))?;
        Self::listen(index, options).map_err(|cause| {
            let ServeOptions { host, port, .. } = options;
            let problem = match cause.kind() {
                io::ErrorKind::AddrInUse => {
                    "the port is in use; choose another with `port`, or any free one with `port: 0`"
                        .into()
                }
                _ => format!("{cause}; check `host` and `port`"),
            };
            Error::Network(format!("cannot listen on \"{host}\", port {port}: {problem}"))
        })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The address of the page, such as `http://127.0.0.1:7468/`.
    pub fn url(&self) -> String {
        match self.address.ip().is_unspecified() {
            true => format!("http://localhost:{}/", self.address.port()),
            false => format!("http://{}/", self.address),
        }
    }

    fn listen(index: LiveIndex, options: &ServeOptions) -> io::Result<Self> {
        let host = options.host.trim_matches(['[', ']']);
        let socket = std::net::TcpListener::bind((host, options.port))?;
        socket.set_nonblocking(true)?;
        let runtime = Builder::new_multi_thread().enable_all().build()?;
        let _entered = runtime.enter();
        let address = socket.local_addr()?;
        let hosts = Arc::new(Hosts::new(address.ip(), host, &options.allowed_hosts));
        let router = api::routes(index).merge(assets::routes());
        let router =
            api::with_json_errors(router).layer(middleware::from_fn_with_state(hosts, guard));
        runtime.spawn(accept(TcpListener::from_std(socket)?, router));
        Ok(Self { address, runtime: Some(runtime) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Dropping a runtime would wait for its work, and panic inside another runtime.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

/// As `axum::serve`, which would let a silent client keep its connection for ever.
async fn accept(mut listener: TcpListener, router: Router) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_LIMIT);
    loop {
        let (stream, _) = Listener::accept(&mut listener).await;
        let _ = stream.set_nodelay(true);
        let service = TowerToHyperService::new(router.clone());
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
    }
}
