//! HTTP with timeouts, and further attempts at what may yet succeed.

use std::io::ErrorKind;
use std::thread;
use std::time::{Duration, SystemTime};

use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::{Error, Progress, Result, Stage};

/// So many failures in a row, with nothing gained, end a request.
const MAX_FAILURES: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(250);

/// A server that asks for a longer pause is left alone, and the user told when to come back.
const MAX_PAUSE: Duration = Duration::from_secs(600);

/// Why an attempt failed.
pub(super) enum Failure {
    /// Another attempt may succeed.
    Passing(String),
    /// The same, after the pause that the server asked for.
    Busy(String, Duration),
    /// The attempt got further than any before it, so it does not count.
    Advanced,
    /// The server, or the address, will be no different next time.
    Lasting(String),
    /// The fault is on this machine.
    Local(Error),
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::*;
        let untrusted = |cause| {
            Self::Lasting(format!("{cause}; check the system's certificates, or $SSL_CERT_FILE"))
        };
        match error {
            Timeout(_) => Self::Passing("the server timed out".to_owned()),
            Rustls(cause) => untrusted(cause.to_string()),
            // How a refused handshake arrives.
            Io(cause)
                if cause.kind() == ErrorKind::InvalidData
                    && cause.to_string().contains("certificate") =>
            {
                untrusted(cause.to_string())
            }
            Io(cause) => Self::Passing(cause.to_string()),
            Protocol(_) | HostNotFound | ConnectionFailed => Self::Passing(error.to_string()),
            _ => Self::Lasting(error.to_string()),
        }
    }
}

/// It takes any proxy from the environment, and trusts the system's certificates.
pub(super) fn agent(timeout: Duration) -> Agent {
    let config = Agent::config_builder()
        .user_agent(concat!("pivot/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        // The headers of a refusal matter too.
        .http_status_as_error(false)
        // Ranges and lengths must count the bytes of the file itself.
        .accept_encoding("identity")
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_per_write(Some(timeout));
    config.build().into()
}

/// The response, if its status is one of success.
pub(super) fn accepted(response: Response<Body>) -> Result<Response<Body>, Failure> {
    let cause = format!("HTTP status {}", response.status());
    match (response.status().as_u16(), retry_after(&response)) {
        (200..300, _) => Ok(response),
        (408 | 429 | 500.., Some(pause)) => Err(Failure::Busy(cause, pause)),
        (408 | 429 | 500.., None) => Err(Failure::Passing(cause)),
        _ => Err(Failure::Lasting(cause)),
    }
}

pub(super) fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// The header holds seconds or a date.
fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let value = header(response, "retry-after")?.trim();
    let until_date =
        || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
    value.parse().ok().map(Duration::from_secs).or_else(until_date)
}

/// Runs `attempt` until it succeeds, with ever longer pauses. `task` follows "cannot" in an error.
pub(super) fn retry<T>(
    task: &str,
    progress: &dyn Progress,
    mut attempt: impl FnMut() -> Result<T, Failure>,
) -> Result<T> {
    let mut failures = 0;
    let cause = loop {
        let (cause, asked) = match attempt() {
            Ok(value) => return Ok(value),
            Err(Failure::Local(error)) => return Err(error),
            Err(Failure::Lasting(cause)) => break cause,
            Err(Failure::Advanced) => {
                failures = 0;
                continue;
            }
            Err(Failure::Passing(cause)) => (cause, Duration::ZERO),
            Err(Failure::Busy(cause, pause)) => (cause, pause),
        };
        failures += 1;
        if asked > MAX_PAUSE {
            let minutes = asked.as_secs().div_ceil(60);
            break format!("{cause}; the server asks to try again in {minutes} minutes");
        }
        if failures == MAX_FAILURES {
            break format!("{cause}, after {MAX_FAILURES} attempts; try again later");
        }
        if !asked.is_zero() {
            progress.stage(Stage::WaitingForServer { seconds: asked.as_secs() }, None);
        }
        thread::sleep(asked.max(FIRST_PAUSE * 2u32.pow(failures - 1)));
    };
    Err(Error::Request(format!("cannot {task}: {cause}")))
}
