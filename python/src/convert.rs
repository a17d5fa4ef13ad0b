//! Options, answers and errors, between Rust and Python.

use std::fmt::Display;
use std::path::PathBuf;

use bytesize::ByteSize;
use pivot::corpus::LineReader;
use pivot::{Error, Foreign};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub type Object<'py> = Bound<'py, PyAny>;

/// Options from plain Python data.
pub fn from_python<T: DeserializeOwned>(options: &Object) -> PyResult<T> {
    let fields = &mut pythonize::Depythonizer::from_object(options);
    serde_path_to_error::deserialize(fields)
        .map_err(|error| bad_option(error.path(), error.inner()))
}

/// The value of the option `name`.
pub fn option<T: DeserializeOwned>(name: &str, value: &Object) -> PyResult<T> {
    pythonize::depythonize(value).map_err(|cause| bad_option(name, cause))
}

/// A number of bytes, or a string such as "800M".
pub fn size(name: &str, value: &Object) -> PyResult<u64> {
    let size = value.to_string().parse::<ByteSize>();
    Ok(size.map_err(|_| bad_option(name, "give bytes, or a size such as \"800M\""))?.as_u64())
}

fn bad_option(name: impl Display, cause: impl Display) -> PyErr {
    exception(Error::Request(format!("`{name}` is not valid: {cause}")))
}

/// An answer as plain Python data.
pub fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Object<'py>> {
    Ok(pythonize::pythonize(py, value)?)
}

#[pyfunction]
pub fn parse_foreign<'py>(py: Python<'py>, text: &str) -> PyResult<Object<'py>> {
    let Ok(foreign) = text.parse::<Foreign>();
    to_python(py, &foreign)
}

#[pyfunction]
pub fn read_rejected(path: PathBuf) -> PyResult<Vec<(String, String)>> {
    LineReader::open(path, None).and_then(pivot::eval::read_rejected).map_err(exception)
}

/// The exception for a kind of error.
pub fn exception(error: Error) -> PyErr {
    let (message, mut location) = (error.to_string(), (None, None));
    let class = match error {
        // Given its number, `OSError` turns into a subclass such as `FileNotFoundError`.
        Error::Io { cause, path, .. } => match (cause.raw_os_error(), cause.downcast::<PyErr>()) {
            (_, Ok(raised_by_iterator)) => return raised_by_iterator,
            (Some(number), Err(cause)) if cfg!(unix) => {
                let reason = cause.to_string().replace(&format!(" (os error {number})"), "");
                return PyOSError::new_err((number, reason, path.into_os_string()));
            }
            (_, Err(cause)) => return std::io::Error::new(cause.kind(), message).into(),
        },
        Error::Output(cause) => return cause.into(),
        Error::Cancelled => return PyKeyboardInterrupt::new_err(()),
        Error::Input { path, line, .. } => {
            location = (Some(path), line);
            "InputError"
        }
        Error::Index { path, .. } => {
            location.0 = Some(path);
            "IndexFileError"
        }
        Error::NoCorpus(_) => "InputError",
        Error::Request(_) => "RequestError",
        Error::Unsupported(_) => "UnsupportedError",
        Error::Limit(_) => "LimitError",
        Error::Memory(_) => "MemoryLimitError",
        Error::Network(_) => "NetworkError",
        _ => "Error",
    };
    Python::attach(|py| {
        let errors = py.import("pivot_paraphrase._errors");
        let made =
            errors.and_then(|it| it.call_method1("make", (class, message, location.0, location.1)));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}
