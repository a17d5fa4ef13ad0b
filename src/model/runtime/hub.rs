//! Models from the Hugging Face hub, kept in the cache that its own clients use.
//!
//! The crate `hf-hub` would bring an async runtime and a second HTTP client for three files.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, io};

use ureq::config::RedirectAuthHeaders;
use ureq::http::Request;
use ureq::http::header::{AUTHORIZATION, HeaderValue};
use ureq::middleware::MiddlewareNext;
use ureq::{Agent, SendBody};

use super::files::{self, CONFIG, TOKENIZER, WEIGHTS};
use crate::net::{self, Failure, Format};
use crate::store::Array;
use crate::{Error, Progress, Result};

const JSON: Format = Format {
    name: "JSON",
    magic: b"{",
    is_whole: |path| File::open(path).is_ok_and(|file| check_json(&file).is_ok()),
    verify: |file, _| check_json(file),
};

const SAFETENSORS: Format = Format {
    name: "safetensors",
    magic: b"",
    is_whole: |path| File::open(path).is_ok_and(|file| files::check_weights(&file).is_ok()),
    verify: |file, _| files::check_weights(file),
};

fn check_json(file: &File) -> io::Result<()> {
    serde_json::from_slice::<serde::de::IgnoredAny>(&Array::<u8>::mapped(file)?)?;
    Ok(())
}

/// Where models come from, and where they are kept.
pub(super) struct Hub {
    pub endpoint: String,
    pub cache: PathBuf,
    pub token: Option<String>,
    pub is_offline: bool,
    pub timeout: Duration,
}

impl Hub {
    /// With the settings that `variable` gives, which are named as for the hub's own clients.
    pub fn new(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let variable = |name| variable(name).filter(|value| !value.is_empty());
        let path = |name| variable(name).map(PathBuf::from);
        let caches = || path("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let home = path("HF_HOME").or_else(|| Some(caches()?.join("huggingface")));
        let cache = path("HF_HUB_CACHE").or_else(|| Some(home.as_ref()?.join("hub")));
        let token_file = path("HF_TOKEN_PATH").or_else(|| Some(home.as_ref()?.join("token")));
        let saved_token = || fs::read_to_string(token_file?).ok();
        let is_set = |it: String| ["1", "true", "yes", "on"].contains(&&*it.to_lowercase());
        let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|it| it.parse::<u32>().ok());
        Ok(Self {
            endpoint: variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
            cache: cache.ok_or_else(|| {
                Error::Request("there is no home folder to keep models in; set $HF_HOME".into())
            })?,
            token: variable("HF_TOKEN").or_else(saved_token),
            is_offline: variable("HF_HUB_OFFLINE").is_some_and(is_set),
            timeout: Duration::from_secs(seconds.unwrap_or(10).into()),
        })
    }

    /// The folder that has the files of the model `name`. The network is used only if some are
    /// missing.
    pub fn folder(&self, name: &str, progress: &dyn Progress) -> Result<PathBuf> {
        let repository = self.cache.join(format!("models--{}", name.replace('/', "--")));
        let (main, snapshots) = (repository.join("refs/main"), repository.join("snapshots"));
        let known = fs::read_to_string(&main).ok().filter(|commit| is_commit(commit));
        if let Some(folder) = known.map(|commit| snapshots.join(commit))
            && [CONFIG, TOKENIZER, WEIGHTS].iter().all(|file| folder.join(file).is_file())
        {
            return Ok(folder);
        }
        if self.is_offline {
            return Err(Error::Network(format!(
                "the model \"{name}\" is not in {}, and $HF_HUB_OFFLINE forbids a download",
                self.cache.display()
            )));
        }

        let agent = self.agent();
        let commit = self.latest_commit(&agent, name, progress)?;
        let folder = snapshots.join(&commit);
        for folder in [&folder, &repository.join("refs")] {
            fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        }
        let save = |file, format| {
            net::save(&agent, &self.url(name, &commit, file), &folder.join(file), format, progress)
        };
        save(CONFIG, &JSON)?;
        // An unknown architecture is refused before its weights are fetched.
        files::read_config(&folder)?;
        save(TOKENIZER, &JSON)?;
        save(WEIGHTS, &SAFETENSORS)?;
        fs::write(&main, &commit).map_err(Error::io("write", &main))?;
        Ok(folder)
    }

    fn latest_commit(&self, agent: &Agent, name: &str, progress: &dyn Progress) -> Result<String> {
        let url = self.url(name, "main", CONFIG);
        let commit = net::retry(&format!("get the model \"{name}\" from {url}"), progress, || {
            let response = net::accepted(net::send(agent.head(&url), progress)?)?;
            let commit = net::header(&response, "x-repo-commit").filter(|it| is_commit(it));
            commit.map(str::to_owned).ok_or(Failure::Permanent("the answer is not a hub's".into()))
        });
        commit.map_err(|error| match error {
            Error::Network(problem) => Error::Network(format!(
                "{problem}\nCheck the name and the network, or give `model` a folder that has {CONFIG}, {TOKENIZER} and {WEIGHTS}."
            )),
            other => other,
        })
    }

    fn url(&self, name: &str, revision: &str, file: &str) -> String {
        format!("{}/{name}/resolve/{revision}/{file}", self.endpoint.trim_end_matches('/'))
    }

    /// It shows the token to the hub, and to no other host.
    fn agent(&self) -> Agent {
        let bearer = |token: &String| HeaderValue::from_str(&format!("Bearer {}", token.trim()));
        let bearer = self.token.as_ref().and_then(|token| bearer(token).ok());
        let sign = move |mut request: Request<SendBody>, next: MiddlewareNext| {
            request.headers_mut().extend(bearer.clone().map(|value| (AUTHORIZATION, value)));
            next.handle(request)
        };
        let config = net::config(self.timeout).redirect_auth_headers(RedirectAuthHeaders::SameHost);
        config.middleware(sign).build().into()
    }
}

fn is_commit(text: &str) -> bool {
    text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether `text` has the form of a model's name: "owner/model", or only "model".
pub(super) fn is_name(text: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
    };
    text.splitn(2, '/').all(is_part)
}
