//! Options, answers and errors, between Rust and Python.

use pivot::{Error, Foreign};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub type Object<'py> = Bound<'py, PyAny>;

/// Options from plain Python data.
pub fn from_python<T: DeserializeOwned>(value: &Object) -> PyResult<T> {
    pythonize::depythonize(value).map_err(|cause| exception(Error::Request(cause.to_string())))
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
