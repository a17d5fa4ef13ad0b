//! Which words occur in the same sentences, so that a sentence can choose a phrase's sense.

use crate::ingest::Corpora;
use crate::store::{Checked, Scratch, Sections};
use crate::{Progress, Result};

pub(crate) struct Topics;

impl Topics {
    pub fn write(_: &Corpora, _: &Scratch, _: &dyn Progress, _: &mut Sections) -> Result<()> {
        Ok(())
    }

    pub fn open(_: &Sections) -> Checked<Option<Self>> {
        Ok(None)
    }
}
