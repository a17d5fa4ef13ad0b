//! Expands each word of a search with its best paraphrases. Without an index, it uses the sample.
//!
//!     cargo run --example expand_query -- "buy big car" [INDEX]

use std::path::PathBuf;

use pivot::corpus::Input;
use pivot::{BuildOptions, Index, QueryOptions};

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let search = arguments.next().unwrap_or("buy big car".into());
    let folder = tempfile::tempdir()?;
    let path = match arguments.next() {
        Some(path) => PathBuf::from(path),
        None => {
            let sample = Input::path(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/sample"));
            let path = folder.path().join("sample.index");
            pivot::build(&BuildOptions { inputs: vec![sample], ..Default::default() }, &path, &())?;
            path
        }
    };

    let index = Index::open(path)?;
    let mut searcher = index.searcher(&QueryOptions { top: 2, ..Default::default() })?;
    let mut clauses = Vec::new();
    for word in search.split_whitespace() {
        let mut terms = vec![word];
        terms.extend(searcher.query(word)?.iter().map(|paraphrase| paraphrase.text.as_str()));
        clauses.push(format!("(\"{}\")", terms.join("\" OR \"")));
    }
    println!("{}", clauses.join(" AND "));
    Ok(())
}
