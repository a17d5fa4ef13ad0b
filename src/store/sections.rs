//! All the sections of an index.

use std::sync::Arc;

use super::layout::Directory;
use super::origin::Origin;
use super::{Checked, Damaged, FORMAT_VERSION, Section};

/// Sections by name. A build fills one, and an open index has one, so the same readers serve both.
#[derive(Clone, Default)]
pub(crate) struct Sections {
    pub(super) by_name: Directory,
    /// `None` unless they were opened from a file.
    pub(super) origin: Option<Arc<Origin>>,
}

impl Sections {
    pub fn insert(&mut self, name: impl Into<String>, section: impl Into<Section>) {
        self.by_name.insert(name.into(), section.into());
    }

    /// Adds all of `others`, in place of any with the same name.
    pub fn merge(&mut self, others: Self) {
        self.by_name.extend(others.by_name);
    }

    pub fn contains(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn get(&self, name: &str) -> Checked<Section> {
        self.by_name.get(name).cloned().ok_or(Damaged)
    }

    /// Opens a table that an index may lack. It is there if the section `name` is.
    pub fn optional<T>(
        &self,
        name: &str,
        open: impl FnOnce(&Self) -> Checked<T>,
    ) -> Checked<Option<T>> {
        self.contains(name).then(|| open(self)).transpose()
    }

    /// The format version of their file, or else the one that they will be written in.
    pub fn format_version(&self) -> u32 {
        self.origin.as_ref().map_or(FORMAT_VERSION, |origin| origin.format_version)
    }

    /// Whether their file has been given other content since it was mapped.
    pub fn are_overwritten(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| !origin.is_unchanged())
    }

    /// In order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Section)> {
        self.by_name.iter().map(|(name, section)| (name.as_str(), section))
    }
}
