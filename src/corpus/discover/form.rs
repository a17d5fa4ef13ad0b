//! A corpus may be present in several *forms*, such as TMX and line-aligned text.

use std::path::PathBuf;

use super::classify::File;
use super::names::Stem;
use crate::corpus::file::Location;
use crate::corpus::language::{Languages, are_akin, is_same_pair};
use crate::corpus::links::LinkOrder;
use crate::corpus::read::{Content, Text};

/// A corpus in one form. Its content has the languages in their order here, whichever is the source.
#[derive(Clone, Debug)]
pub(super) struct Form {
    pub stem: Stem,
    /// `None` if the caller put the files together.
    pub folder: Option<PathBuf>,
    pub languages: [String; 2],
    pub content: Content,
}

impl Form {
    pub fn new(file: &File, languages: [String; 2], content: Content) -> Self {
        Self { stem: file.stem.clone(), folder: Some(file.folder.clone()), languages, content }
    }

    pub fn of_text(file: &File, languages: [String; 2], text: Text) -> Self {
        Self::new(file, languages, Content::Pairs(text, Vec::new()))
    }

    /// The order of links whose first language is `first`.
    pub fn order_with_first(&self, first: &str) -> LinkOrder {
        let is_second = *first == self.languages[1] || !are_akin(first, &self.languages[0]);
        if is_second { LinkOrder::PivotFirst } else { LinkOrder::SourceFirst }
    }

    /// If its languages are the source and a wanted pivot: their order, and the pivot's code.
    pub fn orient(&self, wanted: &Languages) -> Option<(LinkOrder, String)> {
        wanted.orient(self.languages.each_ref().map(String::as_str))
    }

    pub fn is_same_corpus(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.content, &other.content);
        let same_languages = |same| is_same_pair(&self.languages, &other.languages, same);
        if self.folder.is_none() || other.folder.is_none() {
            return same_languages(str::eq) && ours.locations().eq(theirs.locations());
        }
        // Two archives may well both hold a `train.de`.
        let in_different_archives = match (ours.main_location(), theirs.main_location()) {
            (one @ Location::Member(a), other @ Location::Member(b)) => {
                one.container() != other.container() && a.size != b.size
            }
            _ => false,
        };
        let same_format = ours.format() == theirs.format();
        // `news.de-en` and `news.en-de` may each hold what was first written in one language.
        let named_apart = same_format
            && matches!((&self.stem.pair, &other.stem.pair), (Some(a), Some(b)) if a != b);
        (&self.folder, &self.stem.key) == (&other.folder, &other.stem.key)
            && same_languages(if same_format { str::eq } else { are_akin })
            && !in_different_archives
            && !named_apart
    }
}
