//! Joins the two voices of a path, so that they are listed together or not at all.

use super::path::{Article, Path};
use super::reading::Reading;
use super::templates::Template;
use crate::lang::IndexSet;

/// A reading that stands for both voices. Its path number indexes [`Frames::actives`].
pub(super) type Frame = Reading;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    Active,
    Passive,
}

/// A path in the active voice, though the corpus may have only its passive.
pub(super) struct Active {
    pub path: Path,
    /// How often it was seen, in both voices together.
    pub count: u64,
    /// The usual article of its noun.
    pub article: Article,
    /// For each voice, the reading of a template that says the same.
    readings: [Option<Reading>; 2],
}

/// Translates between the readings of some templates and their frames.
pub(super) struct Frames {
    pub actives: Vec<Active>,
    by_template: Vec<(Frame, Voice)>,
}

impl Frames {
    pub fn new(templates: &[&Template]) -> Self {
        let (mut numbers, mut actives, mut by_template) =
            (IndexSet::default(), Vec::new(), Vec::new());
        for (at, template) in templates.iter().enumerate() {
            let (path, is_swapped) = template.path.active();
            let voice = if path == template.path { Voice::Active } else { Voice::Passive };
            let (number, is_new) = numbers.insert_full(path);
            if is_new {
                let article = template.wording.article;
                actives.push(Active { path, count: 0, article, readings: [None; 2] });
            }
            actives[number].count += template.count;
            actives[number].readings[voice as usize] =
                Some(Reading::of(at).reversed_if(is_swapped));
            by_template.push((Frame::of(number).reversed_if(is_swapped), voice));
        }
        Self { actives, by_template }
    }

    pub fn frame(&self, reading: Reading) -> (Frame, Voice) {
        let (frame, voice) = self.by_template[reading.path()];
        (frame.reversed_if(reading.is_reversed()), voice)
    }

    /// The frame of a template that is not reversed.
    pub fn own(&self, template: usize) -> Frame {
        self.by_template[template].0
    }

    pub fn active(&self, frame: Frame) -> &Active {
        &self.actives[frame.path()]
    }

    /// `None` if the corpus lacks that voice.
    pub fn reading(&self, frame: Frame, voice: Voice) -> Option<Reading> {
        Some(self.active(frame).readings[voice as usize]?.reversed_if(frame.is_reversed()))
    }
}
