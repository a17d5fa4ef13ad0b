//! Translation memories and catalogues, each a sequence of units with a text per language.

mod entry;
mod format;
mod gettext;
mod inline;
mod join;
mod mo;
mod plural_forms;
mod po;
mod selection;
mod survey;
mod tmx;
mod xliff;
mod xml;

pub(super) use self::entry::UNSTATED;
pub(super) use self::format::UnitFormat;
pub(super) use self::join::{Catalogue, Join, SourceTexts};
pub(super) use self::selection::{Selection, Unit, select};
