//! HTTP with timeouts, and further attempts at what may yet succeed.

use std::io::{ErrorKind, Read};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant, SystemTime};
use std::{iter, thread};

use ureq::config::ConfigBuilder;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::{AgentScope, WithoutBody};
use ureq::{Agent, Body, RequestBuilder};

use crate::{Error, Progress, Result, Stage};

/// So many failures in a row, with nothing gained, end a request.
const MAX_FAILURES: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(250);

/// A server that asks for a longer pause is left alone, and the user told when to come back.
const MAX_PAUSE: Duration = Duration::from_secs(600);

/// How often a wait looks whether the job has been cancelled.
pub(super) const POLL: Duration = Duration::from_millis(50);

/// The most that is read into memory from one answer.
const MAX_ANSWER_BYTES: usize = 10 << 20;

/// Why an attempt failed.
pub(crate) enum Failure {
    /// Another attempt may succeed.
    Transient(String),
    /// The same, after the pause that the server asked for.
    Busy(String, Duration),
    /// The attempt got further than any before it, so it does not count.
    Advanced,
    /// The server, or the address, will be no different next time.
    Permanent(String),
    /// The fault is on this machine, or the job was cancelled.
    Local(Error),
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::*;
        let untrusted = |cause| {
            Self::Permanent(format!("{cause}; check the system's certificates, or $SSL_CERT_FILE"))
        };
        match error {
            Timeout(_) => Self::Transient("the server timed out".to_owned()),
            Rustls(cause) => untrusted(cause.to_string()),
            // How a refused handshake arrives.
            Io(cause)
                if cause.kind() == ErrorKind::InvalidData
                    && cause.to_string().contains("certificate") =>
            {
                untrusted(cause.to_string())
            }
            Io(cause) => Self::Transient(cause.to_string()),
            Protocol(_) | HostNotFound | ConnectionFailed => Self::Transient(error.to_string()),
            _ => Self::Permanent(error.to_string()),
        }
    }
}

/// It takes any proxy from the environment, and trusts the system's certificates.
pub(crate) fn agent(timeout: Duration) -> Agent {
    config(timeout).build().into()
}

/// The settings of an [`agent`], to add to.
pub(crate) fn config(timeout: Duration) -> ConfigBuilder<AgentScope> {
    Agent::config_builder()
        .user_agent(concat!("pivot/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        // The headers of a refusal matter too.
        .http_status_as_error(false)
        // Ranges and lengths must count the bytes of the file itself.
        .accept_encoding("identity")
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_per_write(Some(timeout))
}

/// Sends a request, and waits for the head of the response.
pub(crate) fn send(
    request: RequestBuilder<WithoutBody>,
    progress: &dyn Progress,
) -> Result<Response<Body>, Failure> {
    let mut responses = cancellable(progress, |sender| drop(sender.send(request.call())));
    responses.next().expect("a request has an outcome")
}

/// The bytes of a body as they arrive.
pub(super) fn chunks(
    body: Body,
    progress: &dyn Progress,
) -> impl Iterator<Item = Result<Vec<u8>, Failure>> {
    cancellable(progress, |sender| {
        let (mut body, mut buffer) = (body.into_reader(), vec![0; 1 << 16]);
        let reads =
            iter::repeat_with(|| Ok(body.read(&mut buffer).map(|len| buffer[..len].to_vec())?));
        let mut reads = reads.take_while(|read| !read.as_ref().is_ok_and(Vec::is_empty));
        let _ = reads.try_for_each(|read| sender.send(read));
    })
}

/// The whole of a small body.
pub(crate) fn read_body(body: Body, progress: &dyn Progress) -> Result<Vec<u8>, Failure> {
    chunks(body, progress).try_fold(Vec::new(), |mut all, chunk| {
        all.extend(chunk?);
        let too_long = || Failure::Permanent("the answer passes the limit of 10 MiB".into());
        (all.len() <= MAX_ANSWER_BYTES).then_some(all).ok_or_else(too_long)
    })
}

/// What `job` sends from a thread of its own. A socket cannot be interrupted, so a cancelled caller
/// leaves that thread behind, to end at its next result or timeout.
fn cancellable<T: Send + 'static>(
    progress: &dyn Progress,
    job: impl FnOnce(SyncSender<Result<T, ureq::Error>>) + Send + 'static,
) -> impl Iterator<Item = Result<T, Failure>> {
    let (sender, results) = sync_channel(4);
    thread::spawn(|| job(sender));
    iter::from_fn(move || {
        while !progress.is_cancelled() {
            match results.recv_timeout(POLL) {
                Ok(result) => return Some(result.map_err(Failure::from)),
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Some(Err(Failure::Local(Error::Cancelled)))
    })
}

/// The response, if its status is one of success.
pub(crate) fn accepted(response: Response<Body>) -> Result<Response<Body>, Failure> {
    let cause = format!("HTTP status {}", response.status());
    match (response.status().as_u16(), retry_after(&response)) {
        (200..300, _) => Ok(response),
        (408 | 429 | 500.., Some(pause)) => Err(Failure::Busy(cause, pause)),
        (408 | 429 | 500.., None) => Err(Failure::Transient(cause)),
        _ => Err(Failure::Permanent(cause)),
    }
}

pub(crate) fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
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
pub(crate) fn retry<T>(
    task: &str,
    progress: &dyn Progress,
    mut attempt: impl FnMut() -> Result<T, Failure>,
) -> Result<T> {
    let mut failures = 0;
    let cause = loop {
        let (cause, asked) = match attempt() {
            Ok(value) => return Ok(value),
            Err(Failure::Local(error)) => return Err(error),
            Err(Failure::Permanent(cause)) => break cause,
            Err(Failure::Advanced) => {
                failures = 0;
                continue;
            }
            Err(Failure::Transient(cause)) => (cause, Duration::ZERO),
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
        let end = Instant::now() + asked.max(FIRST_PAUSE * 2u32.pow(failures - 1));
        while Instant::now() < end {
            progress.step(0)?;
            thread::sleep(POLL);
        }
    };
    Err(Error::Network(format!("cannot {task}: {cause}")))
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use super::*;

    /// Cancels when it is asked for the third time.
    #[derive(Default)]
    struct Impatient(AtomicU32);

    impl Progress for Impatient {
        fn is_cancelled(&self) -> bool {
            self.0.fetch_add(1, Relaxed) >= 2
        }
    }

    #[test]
    fn neither_a_silent_server_nor_a_pause_delays_cancelling() {
        let silent = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", silent.local_addr().unwrap());
        let agent: Agent = Agent::config_builder().proxy(None).build().into();
        let answer = send(agent.get(url), &Impatient::default());
        assert!(matches!(answer, Err(Failure::Local(Error::Cancelled))));

        let busy = || Err::<(), _>(Failure::Busy(String::new(), MAX_PAUSE));
        assert!(matches!(retry("wait", &Impatient::default(), busy), Err(Error::Cancelled)));
    }
}
