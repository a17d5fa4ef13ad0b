//! Hands a build's tasks to Python as JSON, and runs such a task in a worker.

use std::io;

use pivot::{Error, Executor, Progress, Task};
use pyo3::prelude::*;

use crate::convert::exception;
use crate::job::Job;

/// Python's `_executor.Dispatcher`.
#[derive(FromPyObject)]
pub struct Dispatcher(Py<PyAny>);

impl Executor for Dispatcher {
    fn run(&self, tasks: &[Task], progress: &dyn Progress) -> pivot::Result<()> {
        let json = tasks.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>();
        let json = json.map_err(|cause| Error::Request(format!("`work_dir`: {cause}")))?;
        let are_done = Python::attach(|py| {
            self.0.call_method1(py, "submit", (json,))?;
            while !progress.is_cancelled() {
                if self.0.call_method0(py, "wait")?.is_truthy(py)? {
                    return Ok(true);
                }
            }
            Ok(false)
        });
        // `exception` raises such a cause as it is.
        let failed = |error: PyErr| Error::Io {
            action: "run",
            path: "a task".into(),
            cause: io::Error::other(error),
        };
        if are_done.map_err(failed)? { Ok(()) } else { Err(Error::Cancelled) }
    }
}

#[pyfunction]
pub fn run_task(py: Python, task: &str, job: Job) -> PyResult<()> {
    let task = serde_json::from_str(task);
    let task = task.map_err(|cause| exception(Error::Request(format!("not a task: {cause}"))))?;
    job.run(py, |progress| pivot::run_task(&task, progress))
}
