//! Lends each Python thread a searcher or a rewriter of its own.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;

use crate::convert::exception;

type Make<T> = dyn Fn(&pivot::Index) -> pivot::Result<T> + Send + Sync;

pub struct Pool<T> {
    index: pivot::Index,
    make: Box<Make<T>>,
    /// It is locked only while the GIL is held, so a `fork` never finds it locked.
    idle: Mutex<Vec<T>>,
}

impl<T: Send> Pool<T> {
    pub fn new(
        index: &pivot::Index,
        make: impl Fn(&pivot::Index) -> pivot::Result<T> + Send + Sync + 'static,
    ) -> Self {
        Self { index: index.clone(), make: Box::new(make), idle: Mutex::default() }
    }

    /// Runs `work` without the GIL.
    pub fn run<U: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut T) -> pivot::Result<U> + Send,
    ) -> PyResult<U> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = idle().pop();
        let outcome = py.detach(|| {
            self.index.check_unchanged()?;
            let mut item = taken.map_or_else(|| (self.make)(&self.index), Ok)?;
            Ok((work(&mut item), item))
        });
        let (result, item) = outcome.map_err(exception)?;
        idle().push(item);
        result.map_err(exception)
    }
}
