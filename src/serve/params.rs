//! What a request may ask for, and its limits.

use std::ops::Range;
use std::time::Duration;

use axum::extract::{FromRequest, Query, Request};
use axum::http::{Method, StatusCode};
use pivot::{Combine, Keep, QueryOptions, Rank, TermOptions};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};

use super::failure::Failure;

const MAX_BODY_BYTES: usize = 1_000_000;
const BODY_TIME_LIMIT: Duration = Duration::from_secs(10);
const MAX_PHRASE_BYTES: usize = 1000;
const MAX_SENTENCE_BYTES: usize = 4000;
const MAX_SPANS: usize = 1000;
const MAX_TOP: usize = 1000;
/// For lists whose rows are dear: with examples or senses, for many spans, or of completions.
const MAX_SHORT_TOP: usize = 100;
const MAX_EXAMPLES: usize = 10;

type Pairs = Vec<(String, String)>;

/// The parameters of one route.
pub(super) trait Params: DeserializeOwned {
    /// Fails if one passes its limit. All are within that of the body already.
    fn check(&self) -> Result<(), Failure> {
        Ok(())
    }
}

/// Parameters within their limits: the query string of a GET, or the JSON body of a POST.
pub(super) struct Valid<T>(pub T);

impl<T: Params, S: Sync> FromRequest<S> for Valid<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, _: &S) -> Result<Self, Failure> {
        let params: T = if request.method() == Method::POST {
            serde_json::from_slice(&body(request).await?).map_err(|cause| {
                Failure::bad_request(format!("the body is not the JSON that is expected: {cause}"))
            })?
        } else {
            let query = Query::try_from_uri(request.uri());
            query.map_err(|cause| Failure::bad_request(cause.body_text()))?.0
        };
        params.check().map(|()| Self(params))
    }
}

async fn body(request: Request) -> Result<axum::body::Bytes, Failure> {
    let body = axum::body::to_bytes(request.into_body(), MAX_BODY_BYTES);
    let body = tokio::time::timeout(BODY_TIME_LIMIT, body).await.map_err(|_| {
        let problem = format!("the body did not arrive within {BODY_TIME_LIMIT:?}");
        Failure::new(StatusCode::REQUEST_TIMEOUT, problem)
    })?;
    body.map_err(|_| {
        let problem = format!("the body must be whole, and {MAX_BODY_BYTES} bytes at most");
        Failure::new(StatusCode::PAYLOAD_TOO_LARGE, problem)
    })
}

/// The flags of `pivot query`, by the same names.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct QueryParams {
    pub phrase: String,
    pub context: Option<String>,
    #[serde(default = "default_top")]
    top: usize,
    #[serde(default, deserialize_with = "switch")]
    all: bool,
    min_score: Option<f32>,
    #[serde(default)]
    rank: Rank,
    #[serde(default, deserialize_with = "keep")]
    keep: Keep,
    combine: Option<Combine>,
    #[serde(default, deserialize_with = "list")]
    pivot: Vec<String>,
    via: Option<String>,
    #[serde(default, deserialize_with = "switch")]
    explain: bool,
    #[serde(default, deserialize_with = "switch")]
    senses: bool,
    #[serde(default)]
    examples: usize,
    #[serde(default)]
    rejected: Pairs,
}

impl QueryParams {
    pub fn options(&self) -> QueryOptions {
        QueryOptions {
            top: self.top,
            all: self.all,
            min_score: self.min_score,
            rank: self.rank,
            keep: self.keep,
            combine: self.combine,
            pivots: self.pivot.clone(),
            via: self.via.as_deref().and_then(|via| via.parse().ok()),
            explain: self.explain,
            senses: self.senses,
            examples: self.examples,
            rejected: self.rejected.clone(),
            ..Default::default()
        }
    }
}

impl Params for QueryParams {
    fn check(&self) -> Result<(), Failure> {
        at_most("the length of `phrase` in bytes", self.phrase.len(), MAX_PHRASE_BYTES)?;
        let [context, via] =
            [&self.context, &self.via].map(|it| it.as_ref().map_or(0, String::len));
        at_most("the length of `context` in bytes", context, MAX_SENTENCE_BYTES)?;
        at_most("the length of `via` in bytes", via, MAX_PHRASE_BYTES)?;
        at_most("`examples`", self.examples, MAX_EXAMPLES)?;
        match self.senses || self.examples > 0 {
            true => at_most("with `examples` or `senses`, `top`", self.top, MAX_SHORT_TOP),
            false => at_most("`top`", self.top, MAX_TOP),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CompleteParams {
    pub prefix: String,
    #[serde(default = "default_top")]
    pub top: usize,
}

impl Params for CompleteParams {
    fn check(&self) -> Result<(), Failure> {
        at_most("the length of `prefix` in bytes", self.prefix.len(), MAX_PHRASE_BYTES)?;
        at_most("`top`", self.top, MAX_SHORT_TOP)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SubstitutesParams {
    pub sentence: String,
    pub spans: Vec<Range<usize>>,
    #[serde(default = "default_top")]
    pub top: usize,
    #[serde(default)]
    pub rejected: Pairs,
}

impl Params for SubstitutesParams {
    fn check(&self) -> Result<(), Failure> {
        at_most("the length of `sentence` in bytes", self.sentence.len(), MAX_SENTENCE_BYTES)?;
        at_most("the number of `spans`", self.spans.len(), MAX_SPANS)?;
        at_most("`top`", self.top, MAX_SHORT_TOP)
    }
}

impl Params for TermOptions {
    fn check(&self) -> Result<(), Failure> {
        at_most("`top`", self.top, MAX_TOP)?;
        at_most("`places`", self.places, MAX_EXAMPLES)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SynonymsParams {
    #[serde(default)]
    pub rejected: Pairs,
}

impl Params for SynonymsParams {}

/// A reject list. Its name is for errors, and its ending may tell the format.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FileParams {
    pub name: String,
    pub text: String,
}

impl Params for FileParams {}

fn at_most(what: &str, value: usize, limit: usize) -> Result<(), Failure> {
    match value <= limit {
        true => Ok(()),
        false => Err(Failure::bad_request(format!("{what} is {value}, and the limit is {limit}"))),
    }
}

fn default_top() -> usize {
    QueryOptions::default().top
}

/// A query string may say `explain`, `explain=1` or `explain=true`.
fn switch<'de, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    let value = serde_json::Value::deserialize(from)?;
    match value.as_str() {
        Some("" | "1" | "true") => Ok(true),
        Some("0" | "false") => Ok(false),
        _ => value.as_bool().ok_or_else(|| D::Error::custom("expected true or false")),
    }
}

/// Names that are joined by commas.
fn list<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Ok(String::deserialize(from)?.split_terminator(',').map(String::from).collect())
}

fn keep<'de, D: Deserializer<'de>>(from: D) -> Result<Keep, D::Error> {
    let kinds = list(from)?.into_iter().map(|kind| (kind, true));
    Keep::deserialize(serde::de::value::MapDeserializer::new(kinds))
}
