//! The one answer that is a native class, since a query makes many and must be quick.

use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use crate::convert::{Object, from_python, to_python};

/// Another way to say a phrase.
///
/// Besides `text`, `score`, `probability` and `relation`, it has the fields of `Details`. Those are
/// empty unless the query asked for them.
#[pyclass(frozen, eq, module = "pivot_paraphrase")]
#[derive(PartialEq)]
pub struct Paraphrase(pub pivot::Paraphrase);

#[pymethods]
impl Paraphrase {
    #[new]
    fn new(fields: &Object) -> PyResult<Self> {
        from_python(fields).map(Self)
    }

    /// The paraphrase, in the corpus' usual spelling.
    #[getter]
    fn text(&self) -> &str {
        &self.0.text
    }

    /// The chance that it is right, from 0 to 1.
    #[getter]
    fn score(&self) -> f32 {
        self.0.score
    }

    /// The probability of the paraphrase given the phrase, summed over their shared translations.
    #[getter]
    fn probability(&self) -> f32 {
        self.0.probability
    }

    /// How it stands to the phrase, such as "equivalent" or "related".
    #[getter]
    fn relation(&self) -> &str {
        self.0.relation.as_str()
    }

    /// All its fields as plain data, with the names that `pivot query --format json` gives them.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        to_python(py, &self.0)
    }

    fn __getattr__<'py>(this: &Bound<'py, Self>, name: &str) -> PyResult<Object<'py>> {
        this.py().import("pivot_paraphrase._answers")?.call_method1("detail", (this, name))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Object<'py>,))> {
        Ok((py.get_type::<Self>(), (self.to_dict(py)?,)))
    }

    fn __hash__(&self, py: Python) -> PyResult<isize> {
        PyString::new(py, self.text()).hash()
    }

    fn __str__(&self) -> &str {
        self.text()
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let pivot::Paraphrase { text, score, probability, relation, .. } = &self.0;
        let (text, relation) = (PyString::new(py, text).repr()?, relation.as_str());
        Ok(format!(
            "Paraphrase(text={text}, score={score:.3}, probability={probability:.4}, relation='{relation}')"
        ))
    }
}
