//! How long jobs tell their caller what they are doing.

/// Receives the progress of a long job, from any thread.
///
/// `()` is the observer that ignores everything.
pub trait Progress: Sync {
    /// A stage begins, and the one before it is over. `steps` is its length, if known.
    fn stage(&self, name: &str, steps: Option<u64>);

    /// The current stage has taken `steps` more steps.
    fn advance(&self, steps: u64);
}

impl Progress for () {
    fn stage(&self, _: &str, _: Option<u64>) {}

    fn advance(&self, _: u64) {}
}
