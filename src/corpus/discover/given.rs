//! The forms of texts that the caller has put together, and which need no search.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::classify::{File, FileRole, classify};
use super::files::identity;
use super::form::Form;
use super::names::{self, Stem};
use super::search::Search;
use super::{phrase_tables, rows, sample, texts};
use crate::corpus::columns::{Format, Shape, headings};
use crate::corpus::file::Location;
use crate::corpus::input::{Given, GivenPair, Input};
use crate::corpus::language::{Languages, canonical};
use crate::corpus::read::{Content, LinkFile, Text};
use crate::corpus::units::UnitFormat;
use crate::{Error, Result};

pub(super) fn forms(input: &Input, search: &mut Search) -> Result<Vec<Form>> {
    match &input.0 {
        Given::Path { .. } => Ok(Vec::new()),
        Given::Pair(pair) => of_pair(pair, search),
        Given::Columns { name, columns } => of_columns(name, columns, search),
        Given::Sample => {
            let inputs = sample::inputs(search.wanted.source, search.wanted.pivots);
            let lack = || Error::NoCorpus("the built-in sample has only de, en and fr".into());
            inputs.ok_or_else(lack)?.iter().map(|it| forms(it, search)).flatten_ok().collect()
        }
    }
}

fn of_sides(name: String, languages: [String; 2], sides: [Location; 2]) -> Form {
    let content = Content::Pairs(Text::Sides(sides), Vec::new());
    Form { stem: Stem { text: name, ..Stem::default() }, folder: None, languages, content }
}

fn of_columns(name: &str, columns: &[(String, Location)], search: &Search) -> Result<Vec<Form>> {
    let Languages { source, pivots } = search.wanted;
    let language = |at: usize| match &*columns[at].0 {
        heading if heading.ends_with("_id") => None,
        heading => Some((at, headings::language_of(heading, &search.wanted)?)),
    };
    // The shortest heading of a language has its text: `en`, and not `en_original`.
    let named = (0..columns.len()).sorted_by_key(|&at| columns[at].0.len()).filter_map(language);
    let mut named = named.unique_by(|(_, language)| language.clone()).collect_vec();
    if named.is_empty() && columns.len() == 1 + pivots.len() {
        let requested = [source].into_iter().chain(pivots.iter().map(String::as_str));
        named.extend(requested.map(canonical).enumerate());
    }
    if named.len() < 2 {
        let headings = columns.iter().map(|(heading, _)| heading).collect_vec();
        let problem = format!(
            "the columns of text are {headings:?}; name them for their languages, or give one for \
             `source` and then one for each of `pivots`"
        );
        return Err(Error::input(Path::new(name), None, problem));
    }
    let form = |(languages, at): (_, [usize; 2])| {
        of_sides(name.to_owned(), languages, at.map(|at| columns[at].1.clone()))
    };
    Ok(rows::with_source(&named, &search.wanted).map(form).collect())
}

fn of_pair(pair: &GivenPair, search: &mut Search) -> Result<Vec<Form>> {
    let languages = pair.languages.each_ref().map(|language| canonical(language));
    let mut forms = match pair.sides.each_ref().map(|side| side.file().map(identity)) {
        [Some(first), Some(second)] if first == second => {
            both_sides(&pair.sides[0], languages, search)?
        }
        _ => {
            pair.sides.iter().try_for_each(|side| refuse_structured(side, search))?;
            let name = match &pair.sides[usize::from(search.wanted.is_source(&languages[1]))] {
                Location::Supplied { name, .. } => name.clone(),
                side => {
                    names::split_extension(names::strip_compression(&side.file_name())).0.into()
                }
            };
            vec![of_sides(name, languages, pair.sides.clone())]
        }
    };
    if pair.links.len() > 2 {
        return Err(Error::Request("a text takes one link file, or one for each direction".into()));
    }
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
    let problem = match extension.parse::<UnitFormat>().ok() {
        Some(format) => format!(
            "it is {}, not a sentence a line; leave out `Input::pair`, and name catalogues as en.{extension} and de.{extension}",
            <&str>::from(format)
        ),
        None if is_table => {
            match Shape::of(&side.head(search.options.encoding)?, None, &search.wanted) {
                Some(Shape::Table(format)) => format!(
                    "it is {}, not a sentence a line; save its column of text alone, or put both languages in one table",
                    format.name()
                ),
                _ => return Ok(()),
            }
        }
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
    if !matches!(role, FileRole::Rows(_) | FileRole::Units(_) | FileRole::Table(_)) {
        let shape = Shape::of(&head()?, None, &search.wanted);
        role =
            FileRole::Rows(shape.ok_or_else(|| failure("it is both sides, but has no columns"))?);
    }
    let stem = Stem { pair: Some(languages), ..stem };
    let file = File { location: location.clone(), folder: PathBuf::new(), stem, role };
    let mut forms = texts::forms(std::slice::from_ref(&file), search)?;
    forms.extend(phrase_tables::form(&file, &[], search)?);
    Ok(forms)
}
