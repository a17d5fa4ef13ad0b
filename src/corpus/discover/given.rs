//! The forms of files that the caller has put together, as with `--pair`.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Search;
use super::classify::{Role, classify};
use super::files::{File, identity};
use super::forms::{Form, texts};
use super::names::{self, Stem};
use crate::corpus::columns::Format;
use crate::corpus::input::GivenPair;
use crate::corpus::language::canonical;
use crate::corpus::shape::Shape;
use crate::corpus::units::Markup;
use crate::corpus::{Content, LinkFile, Location, Text};
use crate::{Error, Result};

/// The form of files whose languages the caller has stated.
pub(super) fn forms(pair: &GivenPair, search: &mut Search) -> Result<Vec<Form>> {
    let languages = pair.languages.each_ref().map(|language| canonical(language));
    let mut forms = match pair.sides.each_ref().map(|side| side.file().map(identity)) {
        [Some(first), Some(second)] if first == second => {
            both_sides(&pair.sides[0], languages, search)?
        }
        _ => {
            pair.sides.iter().try_for_each(|side| refuse_structured(side, search))?;
            let name = match &pair.sides[usize::from(search.wanted.is_source(&languages[1]))] {
                Location::Memory { name, .. } => name.clone(),
                side => {
                    names::split_extension(names::strip_compression(&side.file_name())).0.into()
                }
            };
            let stem = Stem { text: name, ..Stem::default() };
            let content = Content::Pairs(Text::Sides(pair.sides.clone()), Vec::new());
            vec![Form { stem, folder: None, languages, content }]
        }
    };
    for form in &mut forms {
        let links = pair.links.iter().map(|location| {
            let named = location.file().and(Stem::new(&location.file_name(), &search.wanted).pair);
            let first = named.as_ref().map_or(&form.languages[0], |[first, _]| first);
            LinkFile { location: location.clone(), presumed: Some(form.order_with_first(first)) }
        });
        let links = links.collect_vec();
        match &mut form.content {
            Content::Pairs(text, own) if text.takes_links() => *own = links,
            _ if links.is_empty() => {}
            other => {
                let problem = "it has links of its own or can have none; leave out links:FILE";
                return Err(Error::input(&other.main_location().path(), None, problem));
            }
        }
        form.folder = None;
    }
    Ok(forms)
}

/// Fails if one side of a text is a catalogue or a table, whose syntax would pass for words.
fn refuse_structured(side: &Location, search: &Search) -> Result<()> {
    let Some(path) = side.file().filter(|path| path.is_file()) else { return Ok(()) };
    let extension = names::split_extension(names::strip_compression(&side.file_name())).1;
    let is_table = Format::of_name(path).is_some() || extension == "json";
    let problem = match Markup::of_extension(&extension) {
        Some(markup) => format!(
            "it is {}, not a sentence a line; leave out --pair, and name catalogues as en.{extension} and de.{extension}",
            markup.name()
        ),
        None if is_table => match Shape::of(&side.head(search.options.encoding)?, &search.wanted) {
            Some(Shape::Table(format)) => format!(
                "it is {}, not a sentence a line; save its column of text alone, or put both languages in one table",
                format.name()
            ),
            _ => return Ok(()),
        },
        None => return Ok(()),
    };
    Err(Error::input(path, None, problem))
}

/// The form of one file that is said to have both `languages`.
fn both_sides(
    location: &Location,
    languages: [String; 2],
    search: &mut Search,
) -> Result<Vec<Form>> {
    let head = || location.head(search.options.encoding);
    let failure = |problem| Error::input(&location.path(), None, problem);
    if location.file().is_some_and(Path::exists) && !location.can_be_read_twice() {
        return Err(failure("one pipe cannot be both sides; save it to a file first"));
    }
    let (stem, mut role) = classify(&location.file_name(), true, &search.wanted, head)?;
    if !matches!(role, Role::Rows(_) | Role::Units(_) | Role::Table(_)) {
        let shape = Shape::of(&head()?, &search.wanted);
        role = Role::Rows(shape.ok_or_else(|| failure("it is both sides, but has no columns"))?);
    }
    let stem = Stem { pair: Some(languages), ..stem };
    let file = File { location: location.clone(), folder: PathBuf::new(), stem, role };
    let mut forms = texts(std::slice::from_ref(&file), search)?;
    forms.extend(super::tables::form(&file, &[], search)?);
    Ok(forms)
}
