//! The extension module `pivot_paraphrase._native`, which only converts.
//!
//! Options arrive as dictionaries and most answers leave as dictionaries, both through serde. So a
//! new field needs no change here, except that `build_options` must list a build's. `_native.pyi`
//! has the types, and the package has the docstrings.

mod build;
mod convert;
mod executor;
mod index;
mod job;
mod model;
mod paraphrase;
mod pool;
mod table;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::build::{Input, align, build};
    #[pymodule_export]
    use crate::convert::{parse_foreign, read_rejected};
    #[pymodule_export]
    use crate::executor::run_task;
    #[pymodule_export]
    use crate::index::{Index, Rewriter, Searcher};
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::paraphrase::Paraphrase;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `pivot` command. After a panic the status is 101, as for any Rust program.
    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| std::panic::catch_unwind(|| pivot::cli::run(arguments)).unwrap_or(101))
    }
}
