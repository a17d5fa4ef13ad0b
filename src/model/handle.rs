//! A loaded model.

use std::fmt;
use std::sync::Arc;

use super::blank::{Blank, Fill, Filling};
use crate::Result;

/// A masked language model, which reranks the paraphrases of a phrase in its sentence.
///
/// `Model::load` makes one, with the feature `model`. It is cheap to clone, and threads share it.
#[derive(Clone)]
pub struct Model {
    name: Arc<str>,
    runtime: Arc<dyn Fill>,
}

impl Model {
    #[cfg_attr(not(feature = "model"), allow(dead_code))]
    pub(super) fn new(name: &str, runtime: impl Fill + 'static) -> Self {
        Self { name: name.into(), runtime: Arc::new(runtime) }
    }

    /// Its name on the hub, or its folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// See [`Fill::fill`].
    pub(crate) fn fill(&self, blanks: &[Blank]) -> Result<Vec<Filling>> {
        self.runtime.fill(blanks)
    }

    /// See [`Fill::is_multilingual`].
    pub(crate) fn is_multilingual(&self) -> bool {
        self.runtime.is_multilingual()
    }
}

/// A model equals only its clones.
impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.runtime, &other.runtime)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Model").field(&self.name).finish()
    }
}
