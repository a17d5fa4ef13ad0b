//! The files of the page, which are part of the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;

/// The path, media type and text of each file in `page/`.
macro_rules! files {
    ($($media_type:literal: $($name:literal),+;)+) => {
        [$($((concat!("/", $name), $media_type, include_str!(concat!("page/", $name)))),+),+]
    };
}

pub(super) fn routes() -> Router {
    let files = files! {
        "text/html; charset=utf-8": "index.html";
        "text/css; charset=utf-8": "style.css";
        "image/svg+xml": "icon.svg";
        "text/javascript; charset=utf-8":
            "address.js", "api.js", "completion.js", "dom.js", "examples.js", "flow.js", "main.js",
            "language.js", "offsets.js", "phrase.js", "refusals.js", "review.js", "sentence.js",
            "terms.js", "widgets.js";
    };
    files.into_iter().fold(Router::new(), |router, (path, media_type, text)| {
        let file = get(move || async move { ([(header::CONTENT_TYPE, media_type)], text) });
        router.route(path.trim_end_matches("index.html"), file)
    })
}
