//! Which terms of a corpus compete: "folder" and "directory", or "email" and "e-mail".
//!
//! [`candidates`] picks the phrases that may be terms, [`pairs`] finds those that paraphrase each
//! other, and [`groups`] keeps each disagreement once.

mod candidates;
mod grammar;
mod groups;
mod pairs;
mod report;

pub use self::report::{TermGroup, TermOptions, Variant};
use crate::index::Index;
use crate::parallel::cancellable;
use crate::rank::MAX_EXAMPLES;
use crate::{Error, Progress, Result};

impl Index {
    /// Groups of terms that the corpus uses for one thing, the worst first. It reads the whole
    /// index, on all cores.
    ///
    /// # Errors
    ///
    /// If an option is out of range, or the index was not made by pivoting with counts.
    pub fn terms(&self, options: &TermOptions, progress: &dyn Progress) -> Result<Vec<TermGroup>> {
        let (tables, &TermOptions { top, places, .. }) =
            (self.tables("looking for terms")?, options);
        if top == 0 {
            return Err(Error::Request("`top` is 0, and must be 1 or more".into()));
        }
        if places > MAX_EXAMPLES {
            return Err(Error::Request(format!(
                "`places` is {places}, and must be {MAX_EXAMPLES} at most"
            )));
        }
        if !tables.pivoting.has_counts {
            let problem =
                "terms are ranked by their counts, and a phrase table of this index had none";
            return Err(Error::Unsupported(problem.into()));
        }
        let work = || {
            let terms = candidates::find(self, tables, progress)?;
            let pairs = pairs::find(self, tables, &terms, &options.rejected, progress)?;
            let mut groups = groups::form(&pairs)?;
            groups.truncate(top);
            report::describe(self, tables, &groups, places, progress)
        };
        self.while_unchanged(|| cancellable(progress, work))
    }
}
