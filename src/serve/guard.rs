//! Keeps other web sites away from the index, and corpus text from running as a script.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::failure::Failure;

/// The page loads its own files and calls its own API. No string may become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

/// Every response has these.
static HEADERS: [(HeaderName, HeaderValue); 5] = [
    fixed("content-security-policy", POLICY),
    fixed("cross-origin-resource-policy", "same-origin"),
    fixed("x-content-type-options", "nosniff"),
    fixed("referrer-policy", "same-origin"),
    fixed("cache-control", "no-store"),
];

const fn fixed(name: &'static str, value: &'static str) -> (HeaderName, HeaderValue) {
    (HeaderName::from_static(name), HeaderValue::from_static(value))
}

/// The names that this server goes by. Any other is a site that has pointed its own name at this
/// machine, to read the answers from a visitor's browser: DNS rebinding.
pub(super) struct Hosts {
    own: Vec<String>,
    allowed: Vec<String>,
    is_public: bool,
}

impl Hosts {
    pub fn new(address: IpAddr, host: &str, allowed: &[String]) -> Self {
        let own = ["localhost", host].into_iter().filter_map(name_of).collect();
        let allowed = allowed.iter().filter_map(|it| name_of(it)).collect();
        Self { own, allowed, is_public: !address.is_loopback() }
    }

    /// The port does not count, as a tunnel or a container changes it.
    fn admit(&self, authority: &str) -> bool {
        self.is_allowed(authority)
            || name_of(authority).is_some_and(|name| {
                let is_own = |address: IpAddr| self.is_public || address.is_loopback();
                name.trim_matches(['[', ']']).parse().is_ok_and(is_own) || self.own.contains(&name)
            })
    }

    fn check(&self, request: &Request) -> Result<(), Failure> {
        let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
        let host = request.headers().get(header::HOST).map(text).unwrap_or_default();
        let origin = request.headers().get(header::ORIGIN).map(text);
        let problem = if !self.admit(&host) {
            format!("the host \"{host}\" is not one of this server's allowed hosts")
        } else if let Some(origin) = origin
            && !origin
                .split_once("://")
                .is_some_and(|(_, site)| site == host || self.is_allowed(site))
        {
            format!("a page from \"{origin}\" may not call this server")
        } else {
            return Ok(());
        };
        Err(Failure::new(StatusCode::FORBIDDEN, problem))
    }

    /// Such a name may also be a page's `Origin`, since a proxy may rewrite `Host` alone.
    fn is_allowed(&self, authority: &str) -> bool {
        name_of(authority).is_some_and(|name| self.allowed.contains(&name))
    }
}

fn name_of(authority: &str) -> Option<String> {
    let authority: Authority = authority.parse().ok().filter(|_| !authority.contains('@'))?;
    Some(authority.host().to_ascii_lowercase())
}

pub(super) async fn guard(
    State(hosts): State<Arc<Hosts>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match hosts.check(&request) {
        Ok(()) => next.run(request).await,
        Err(failure) => failure.into_response(),
    };
    response.headers_mut().extend(HEADERS.clone());
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_addresses_are_admitted_only_off_loopback_and_other_names_never() {
        let allowed = ["Terms.example:443".to_owned()];
        let [private, public] =
            ["127.0.0.1", "0.0.0.0"].map(|host| Hosts::new(host.parse().unwrap(), host, &allowed));
        for host in ["localhost", "LOCALHOST:80", "127.0.0.1:7468", "[::1]:1", "terms.example"] {
            assert!(private.admit(host) && public.admit(host), "{host}");
        }
        for host in ["192.0.2.1:7468", "[2001:db8::1]"] {
            assert!(!private.admit(host) && public.admit(host), "{host}");
        }
        for host in ["", "other.example", "localhost.example", "127.0.0.1.example", "a@localhost"] {
            assert!(!private.admit(host) && !public.admit(host), "{host}");
        }
    }
}
