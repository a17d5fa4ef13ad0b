//! The routes under `/api`. Each turns its parameters into one call of the library.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use pivot::corpus::LineReader;
use pivot::eval::read_rejected;
use pivot::export::{AnswerFormat, DumpFormat, DumpOptions};
use pivot::{Error, Index, Progress, Query, QueryOptions, TermOptions};
use serde::Serialize;
use serde_json::json;

use super::failure::{Failure, JSON};
use super::lane::{ExpressLane, Lane};
use super::live::{LiveIndex, Served};
use super::params::{
    CompleteParams, FileParams, QueryParams, SubstitutesParams, SynonymsParams, Valid,
};

const TIME_LIMIT: Duration = Duration::from_secs(10);
const TABLE_TIME_LIMIT: Duration = Duration::from_secs(300);

/// A synonyms file is made in memory.
const MAX_SYNONYMS_BYTES: usize = 100_000_000;

type Reply = Result<Response, Failure>;
type Shared = State<Arc<Api>>;

struct Api {
    index: LiveIndex,
    /// For lists that the index has stored.
    lookups: ExpressLane,
    /// For lists that are ranked anew, explained, or fitted to a sentence.
    searches: Lane,
    /// For work on the whole table, which takes all cores.
    tables: Lane,
}

pub(super) fn routes(index: LiveIndex) -> Router {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let api = Api {
        index,
        lookups: ExpressLane::new(Lane::new(cores.clamp(8, 32), 4096, TIME_LIMIT)),
        searches: Lane::new(cores.clamp(4, 32), 256, TIME_LIMIT),
        tables: Lane::new(2, 4, TABLE_TIME_LIMIT),
    };
    Router::new()
        .route("/api/info", get(info))
        .route("/api/query", get(query).post(query))
        .route("/api/missing", get(missing).post(missing))
        .route("/api/complete", get(complete).post(complete))
        .route("/api/substitutes", post(substitutes))
        .route("/api/terms", get(terms).post(terms))
        .route("/api/rejected", post(rejected))
        .route("/api/synonyms", get(synonyms).post(synonyms))
        .with_state(Arc::new(api))
}

/// Makes a wrong path or method fail as any other request does.
pub(super) fn with_json_errors(router: Router) -> Router {
    router
        .fallback(async || Failure::new(StatusCode::NOT_FOUND, "there is nothing at this path"))
        .method_not_allowed_fallback(async |method: Method, uri: Uri| {
            let problem = format!("{} does not take {method}", uri.path());
            Failure::new(StatusCode::METHOD_NOT_ALLOWED, problem)
        })
}

impl Api {
    /// Runs `work` in its `lane`, on the index of the moment.
    async fn reply(
        self: &Arc<Self>,
        lane: &Lane,
        work: impl FnOnce(&Served, &dyn Progress) -> pivot::Result<Response> + Send + 'static,
    ) -> Reply {
        let api = Arc::clone(self);
        lane.run(move |progress| api.index.with(|served| work(served, progress))).await
    }

    /// As [`Self::reply`], for work that takes microseconds as a rule.
    async fn look_up(
        self: &Arc<Self>,
        work: impl FnOnce(&Served) -> pivot::Result<Response> + Send + 'static,
    ) -> Reply {
        let api = Arc::clone(self);
        self.lookups.run(move || api.index.with(work)).await
    }
}

async fn info(State(api): Shared) -> Reply {
    api.look_up(|Served { index, .. }| {
        let (manifest, name) = (index.manifest(), index.path().file_name().unwrap_or_default());
        Ok(as_json(&json!({
            "name": name.to_string_lossy(),
            "has_pivots": manifest.has_pivots(),
            "has_examples": manifest.pivoting.as_ref().is_some_and(|it| it.examples > 0),
            "manifest": manifest,
        })))
    })
    .await
}

async fn query(State(api): Shared, Valid(params): Valid<QueryParams>) -> Reply {
    let (options, plain) = (params.options(), QueryOptions::default());
    let is_plain = params.context.is_none()
        && options == QueryOptions { top: options.top.min(plain.top), ..plain };
    let answer = move |served: &Served| {
        let QueryParams { phrase, context, .. } = &params;
        let query = Query { sentence: context.as_deref(), ..Query::new(phrase) };
        served.search(&options, |searcher| {
            let mut body = Vec::new();
            AnswerFormat::Json.write(&mut body, phrase, searcher.query(query)?);
            Ok(typed(JSON, body))
        })
    };
    match is_plain {
        true => api.look_up(answer).await,
        false => api.reply(&api.searches, move |served, _| answer(served)).await,
    }
}

async fn missing(State(api): Shared, Valid(params): Valid<QueryParams>) -> Reply {
    api.reply(&api.searches, move |served, _| {
        served.search(&params.options(), |searcher| {
            let missing = searcher.why_missing(&params.phrase)?;
            let (message, near) = (missing.reason.to_string(), missing.near);
            Ok(as_json(&json!({"reason": missing.reason, "message": message, "near": near})))
        })
    })
    .await
}

async fn complete(State(api): Shared, Valid(params): Valid<CompleteParams>) -> Reply {
    api.reply(&api.searches, move |served, _| {
        Ok(named("phrases", served.index.complete(&params.prefix, params.top)?))
    })
    .await
}

async fn substitutes(State(api): Shared, Valid(params): Valid<SubstitutesParams>) -> Reply {
    api.reply(&api.searches, move |served, progress| {
        let SubstitutesParams { sentence, spans, top, rejected } = params;
        served.search(&QueryOptions { top, rejected, ..Default::default() }, |searcher| {
            let lists = spans.into_iter().map(|span| match progress.is_cancelled() {
                true => Err(Error::Cancelled),
                false => searcher.substitutes(&Query::at(&sentence, span)),
            });
            Ok(named("substitutes", lists.collect::<Result<Vec<_>, _>>()?))
        })
    })
    .await
}

async fn terms(State(api): Shared, Valid(options): Valid<TermOptions>) -> Reply {
    api.reply(&api.tables, move |served, progress| {
        Ok(named("groups", &*served.terms(options, progress)?))
    })
    .await
}

async fn rejected(State(api): Shared, Valid(file): Valid<FileParams>) -> Reply {
    api.reply(&api.searches, move |_, _| {
        let lines = LineReader::from_reader(file.name, io::Cursor::new(file.text), None)?;
        Ok(named("rejected", read_rejected(lines)?))
    })
    .await
}

async fn synonyms(State(api): Shared, Valid(params): Valid<SynonymsParams>) -> Reply {
    api.reply(&api.tables, move |served, progress| {
        let file = synonyms_file(&served.index, params.rejected, MAX_SYNONYMS_BYTES, progress)?;
        Ok(typed("text/plain; charset=utf-8", file))
    })
    .await
}

fn synonyms_file(
    index: &Index,
    rejected: Vec<(String, String)>,
    limit: usize,
    progress: &dyn Progress,
) -> pivot::Result<Vec<u8>> {
    let options = DumpOptions { format: DumpFormat::Solr, rejected, ..Default::default() };
    let mut file = Download { bytes: Vec::new(), limit, progress };
    match index.dump(&options, &mut file) {
        Err(Error::Output(cause)) => Err(Error::Limit(cause.to_string())),
        outcome => outcome.map(|_| file.bytes),
    }
}

/// A file in memory. A write to it fails, and so ends a dump, once it is too large or unwanted.
struct Download<'a> {
    bytes: Vec<u8>,
    limit: usize,
    progress: &'a dyn Progress,
}

impl Write for Download<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.progress.is_cancelled() || self.bytes.len() + bytes.len() > self.limit {
            let problem = format!("the limit is {} bytes; use `dump` for more", self.limit);
            return Err(io::Error::other(problem));
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An object with one member. `json!` would widen each `f32`, and so print more digits.
fn named(name: &str, value: impl Serialize) -> Response {
    as_json(&BTreeMap::from([(name, value)]))
}

fn as_json(value: &impl Serialize) -> Response {
    let mut body = serde_json::to_vec(value).expect("plain data can always be written to memory");
    body.push(b'\n');
    typed(JSON, body)
}

fn typed(content_type: &'static str, body: Vec<u8>) -> Response {
    ([(header::CONTENT_TYPE, HeaderValue::from_static(content_type))], body).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_synonyms_file_past_the_limit_is_a_bad_request() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/released/v2-pivot.index");
        let error = synonyms_file(&Index::open(path).unwrap(), Vec::new(), 1, &()).unwrap_err();
        assert_eq!(Failure::from(error).status, StatusCode::BAD_REQUEST);
    }
}
