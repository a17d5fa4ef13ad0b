//! HTTP with timeouts, and further attempts at what may yet succeed.

use std::thread;
use std::time::Duration;

use ureq::Agent;

use crate::{Error, Result};

const ATTEMPTS: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(250);

/// Why an attempt failed.
pub(super) enum Failure {
    /// Another attempt may succeed.
    Passing(String),
    /// The server, or the address, will be no different next time.
    Lasting(String),
    /// The fault is on this machine.
    Local(Error),
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::*;
        match error {
            StatusCode(status @ (408 | 429 | 500..)) => {
                Self::Passing(format!("HTTP status {status}"))
            }
            StatusCode(status) => Self::Lasting(format!("HTTP status {status}")),
            Timeout(_) => Self::Passing("the server timed out".to_owned()),
            Io(_) | Protocol(_) | HostNotFound | ConnectionFailed => {
                Self::Passing(error.to_string())
            }
            _ => Self::Lasting(error.to_string()),
        }
    }
}

pub(super) fn agent(timeout: Duration) -> Agent {
    let config = Agent::config_builder()
        .user_agent(concat!("pivot/", env!("CARGO_PKG_VERSION")))
        // Ranges and lengths must count the bytes of the file itself.
        .accept_encoding("identity")
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_per_write(Some(timeout));
    config.build().into()
}

/// Runs `attempt` until it succeeds, with ever longer pauses.
pub(super) fn retry<T>(url: &str, mut attempt: impl FnMut() -> Result<T, Failure>) -> Result<T> {
    let mut attempts = 1;
    let cause = loop {
        match attempt() {
            Ok(value) => return Ok(value),
            Err(Failure::Local(error)) => return Err(error),
            Err(Failure::Lasting(cause)) => break cause,
            Err(Failure::Passing(cause)) if attempts == ATTEMPTS => {
                break format!("{cause}, after {ATTEMPTS} attempts; try again later");
            }
            Err(Failure::Passing(_)) => thread::sleep(FIRST_PAUSE * 2u32.pow(attempts - 1)),
        }
        attempts += 1;
    };
    Err(Error::Request(format!("cannot download {url}: {cause}")))
}
