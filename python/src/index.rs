//! An open index, and what it can be asked.

use std::path::PathBuf;

use pivot::{PackOptions, Query, cancellable};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyCapsule;

use crate::convert::{Object, exception, from_python, size, to_python};
use crate::job::Job;
use crate::model::{query_options, rewrite_options};
use crate::paraphrase::Paraphrase;
use crate::pool::Pool;
use crate::table;

#[pyclass(frozen, module = "pivot_paraphrase._native")]
pub struct Index(pivot::Index);

#[pymethods]
impl Index {
    #[new]
    fn open(path: PathBuf) -> PyResult<Self> {
        pivot::Index::open(path).map(Self).map_err(exception)
    }

    fn manifest<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        to_python(py, self.0.manifest())
    }

    fn searcher(&self, options: &Object) -> PyResult<Searcher> {
        let options = query_options(options)?;
        Ok(Searcher(Pool::new(&self.0, move |index| index.searcher(&options))))
    }

    fn rewriter(&self, options: &Object) -> PyResult<Rewriter> {
        let options = rewrite_options(options)?;
        Ok(Rewriter(Pool::new(&self.0, move |index| index.rewriter(&options))))
    }

    fn query_many(
        &self,
        phrases: Vec<PyBackedStr>,
        sentences: Vec<Option<PyBackedStr>>,
        options: &Object,
        job: Job,
    ) -> PyResult<Vec<Vec<Paraphrase>>> {
        let (py, options) = (options.py(), query_options(options)?);
        let queries = phrases.iter().enumerate().map(|(at, phrase)| Query {
            sentence: sentences.get(at).and_then(Option::as_deref),
            ..Query::new(phrase)
        });
        let answers =
            job.run(py, |progress| cancellable(progress, || self.0.query_many(queries, &options)))?;
        Ok(answers.into_iter().map(wrap).collect())
    }

    fn rewrite_many<'py>(
        &self,
        sentences: Vec<PyBackedStr>,
        options: &Object<'py>,
        job: Job,
    ) -> PyResult<Object<'py>> {
        let (py, options) = (options.py(), rewrite_options(options)?);
        let rewrite = || self.0.rewrite_many(&sentences, &options);
        to_python(py, &job.run(py, |progress| cancellable(progress, rewrite))?)
    }

    fn complete(&self, py: Python, prefix: &str, limit: usize) -> PyResult<Vec<String>> {
        py.detach(|| self.0.complete(prefix, limit)).map_err(exception)
    }

    fn translations<'py>(
        &self,
        py: Python<'py>,
        phrase: &str,
        limit: usize,
    ) -> PyResult<Object<'py>> {
        to_python(py, &py.detach(|| self.0.translations(phrase, limit)).map_err(exception)?)
    }

    fn terms<'py>(&self, options: &Object<'py>, job: Job) -> PyResult<Object<'py>> {
        let (py, options) = (options.py(), from_python(options)?);
        to_python(py, &job.run(py, |progress| self.0.terms(&options, progress))?)
    }

    fn pack(
        &self,
        path: PathBuf,
        limit: Option<Object>,
        options: &Object,
        job: Job,
    ) -> PyResult<()> {
        let size = limit.map(|limit| size("size", &limit)).transpose()?;
        let (py, options) = (options.py(), PackOptions { size, ..from_python(options)? });
        job.run(py, |progress| pivot::pack(&self.0, &options, path, progress)).map(drop)
    }

    fn arrow_stream<'py>(&self, options: &Object<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let entries = self.0.entries(&from_python(options)?).map_err(exception)?;
        table::stream(options.py(), self.0.clone(), entries)
    }
}

/// Answers single queries with fixed options, from any thread.
#[pyclass(frozen, module = "pivot_paraphrase._native")]
pub struct Searcher(Pool<pivot::Searcher>);

#[pymethods]
impl Searcher {
    fn query(&self, py: Python, phrase: &str, sentence: Option<&str>) -> PyResult<Vec<Paraphrase>> {
        let query = Query { sentence, ..Query::new(phrase) };
        self.0.run(py, |searcher| Ok(wrap(searcher.query(query)?.to_vec())))
    }

    /// The reason as a sentence, and phrases near it.
    fn why_missing(&self, py: Python, phrase: &str) -> PyResult<(String, Vec<String>)> {
        let missing = self.0.run(py, |searcher| searcher.why_missing(phrase))?;
        Ok((missing.reason.to_string(), missing.near))
    }
}

/// Rewrites single sentences with fixed options, from any thread.
#[pyclass(frozen, module = "pivot_paraphrase._native")]
pub struct Rewriter(Pool<pivot::rewrite::Rewriter>);

#[pymethods]
impl Rewriter {
    fn rewrite<'py>(&self, py: Python<'py>, sentence: &str) -> PyResult<Object<'py>> {
        to_python(py, &self.0.run(py, |rewriter| rewriter.rewrite(sentence))?)
    }
}

fn wrap(answer: Vec<pivot::Paraphrase>) -> Vec<Paraphrase> {
    answer.into_iter().map(Paraphrase).collect()
}
