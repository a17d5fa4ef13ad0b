//! Building an index, and aligning on its own.

use std::path::PathBuf;

use pivot::align::{Settings, align_files};
use pivot::corpus::{self, Unused};
use pivot::{BuildOptions, Error, LanguageModelSource};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;

use crate::convert::{Object, exception, option, size};
use crate::executor::Dispatcher;
use crate::job::Job;

/// For each sentence pair, the positions of the words that translate each other.
type Links = Vec<Vec<(usize, usize)>>;

#[pyclass(frozen, module = "pivot_paraphrase._native")]
pub struct Input(corpus::Input);

#[pymethods]
impl Input {
    #[staticmethod]
    fn sample() -> Self {
        Self(corpus::Input::sample())
    }

    #[staticmethod]
    fn path(path: PathBuf) -> Self {
        Self(corpus::Input::path(path))
    }

    #[staticmethod]
    fn pair(first: (String, PathBuf), second: (String, PathBuf)) -> Self {
        Self(corpus::Input::pair((&first.0, first.1), (&second.0, second.1)))
    }

    #[staticmethod]
    fn rows(name: &str, rows: &Object) -> PyResult<Self> {
        let rows = rows.try_iter()?.map(|row| row?.extract::<Vec<(PyBackedStr, PyBackedStr)>>());
        corpus::Input::rows(name, rows).map(Self).map_err(exception)
    }
}

/// Returns the warnings.
#[pyfunction]
pub fn build(
    inputs: Vec<PyRef<Input>>,
    given: &Bound<PyDict>,
    index: PathBuf,
    dispatcher: Option<Dispatcher>,
    job: Job,
) -> PyResult<Vec<String>> {
    let inputs = inputs.iter().map(|input| input.0.clone()).collect();
    let options = BuildOptions { inputs, ..build_options(given)? };
    let built = job.run(given.py(), |progress| match &dispatcher {
        Some(dispatcher) => pivot::build_with(&options, index, dispatcher, progress),
        None => pivot::build(&options, index, progress),
    })?;
    let problems = built.passed_over.iter().filter(|file| file.kind == Unused::Problem);
    Ok(problems.map(|file| format!("not used: {file}")).chain(built.warnings).collect())
}

fn build_options(given: &Bound<PyDict>) -> PyResult<BuildOptions> {
    let mut options = BuildOptions::default();
    // Sets each place to the value that is given under the place's last name.
    macro_rules! set {
        ($($($name:ident).+),+) => {$(
            let [.., key] = [$(stringify!($name)),+];
            if let Some(value) = given.get_item(key)? {
                $($name).+ = option(key, &value)?;
            }
        )+};
    }
    set!(options.source, options.pivots, options.max_phrase_len, options.edges, options.verbatim);
    set!(options.examples, options.save_links, options.temp_dir, options.work_dir);
    set!(options.read.recursive, options.read.encoding, options.read.symmetrization);
    set!(options.read.link_order, options.read.link_base);

    if let Some(lm) = given.get_item("lm")? {
        match lm.extract() {
            Ok(true) => {}
            Ok(false) => options.language_model = LanguageModelSource::None,
            Err(_) => options.language_model = LanguageModelSource::Arpa(lm.extract()?),
        }
    }
    if let LanguageModelSource::Train { order: lm_order, extra_text: lm_text } =
        &mut options.language_model
    {
        let (mut order, mut extra_text) = (*lm_order, Vec::new());
        set!(order, extra_text);
        (*lm_order, *lm_text) = (order, extra_text);
    } else if given.contains("order")? || given.contains("extra_text")? {
        let problem =
            "`order` and `extra_text` are for training a language model, which `lm` turns off";
        return Err(exception(Error::Request(problem.into())));
    }
    if let Some(memory) = given.get_item("memory")? {
        options.memory = Some(size("memory", &memory)?);
    }
    Ok(options)
}

/// Returns the links and the warnings.
#[pyfunction]
pub fn align(
    files: [PathBuf; 2],
    encoding: &Object,
    threshold: Option<f32>,
    grow: bool,
    job: Job,
) -> PyResult<(Links, Vec<String>)> {
    let (py, encoding, [first, second]) = (encoding.py(), option("encoding", encoding)?, files);
    let settings = Settings { threshold: threshold.unwrap_or(Settings::default().threshold), grow };
    job.run(py, |progress| {
        let alignment = align_files(first, second, encoding, settings, progress)?;
        let warnings =
            alignment.skipped().iter().map(ToString::to_string).chain(alignment.warning());
        Ok((alignment.links().map(Iterator::collect).collect(), warnings.collect()))
    })
}
