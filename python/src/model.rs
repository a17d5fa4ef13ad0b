//! A loaded model, the one option that serde cannot carry.

use std::path::PathBuf;

use pivot::QueryOptions;
use pivot::rewrite::RewriteOptions;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{Object, from_python};
use crate::job::Job;

#[pyclass(frozen, module = "pivot_paraphrase._native")]
pub struct Model(pivot::Model);

#[pymethods]
impl Model {
    #[new]
    fn load(py: Python, source: PathBuf, language: &str, job: Job) -> PyResult<Self> {
        job.run(py, |progress| pivot::Model::load(source, language, progress)).map(Self)
    }
}

pub fn query_options(fields: &Object) -> PyResult<QueryOptions> {
    let (model, rest) = take_model(fields)?;
    Ok(QueryOptions { model, ..from_python(&rest)? })
}

pub fn rewrite_options(fields: &Object) -> PyResult<RewriteOptions> {
    let (model, rest) = take_model(fields)?;
    Ok(RewriteOptions { model, ..from_python(&rest)? })
}

fn take_model<'py>(fields: &Object<'py>) -> PyResult<(Option<pivot::Model>, Object<'py>)> {
    let rest = fields.cast::<PyDict>()?.copy()?.into_any();
    let model = rest.call_method1("pop", ("model", fields.py().None()))?;
    let model = model.extract::<Option<PyRef<Model>>>()?.map(|model| model.0.clone());
    Ok((model, rest))
}
