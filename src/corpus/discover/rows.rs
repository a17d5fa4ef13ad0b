//! The corpora in a file of columns.
//!
//! Its languages come from the header, else from columns of codes, else from its name or folder's.

use std::sync::Arc;

use itertools::Itertools;

use super::classify::{File, FileRole};
use super::form::Form;
use super::names::Stem;
use super::search::Search;
use super::unused::Unused;
use crate::Result;
use crate::corpus::columns::{
    Chooser, Columns, Format, Kind, RowLanguages, Sample, Schema, Shape, Split, TableReader,
    headings,
};
use crate::corpus::language::{Languages, are_akin};
use crate::corpus::read::Text;

const NO_LANGUAGES: &str = "neither its name nor a header gives its two languages";
const NO_SENTENCES: &str = "it has no two columns of text; a list or dictionary in a cell needs a column for each language";

/// Two languages, and the columns that have them.
type Choice = ([String; 2], Columns);

/// A form for each language that a file of columns has beside the source.
pub(super) fn forms(file: &File, shape: &Shape, search: &mut Search) -> Result<Vec<Form>> {
    let choices = match *shape {
        Shape::Table(format) => table_choices(file, format, search)?,
        Shape::Bars(bars) => {
            let columns = Columns { sentences: [0, 1], split: Split::Bars(bars) };
            Vec::from_iter(named_pair(file, search).map(|pair| (pair, columns)))
        }
        Shape::Unreadable(reason) => {
            pass_over(file, search, reason);
            Vec::new()
        }
    };
    let form =
        |(pair, columns)| Form::of_text(file, pair, Text::Rows(file.location.clone(), columns));
    Ok(choices.into_iter().map(form).collect())
}

/// Whether the first rows of a table name two languages, whatever is wrong with later ones.
pub(super) fn has_language_columns(file: &File, search: &Search) -> bool {
    let FileRole::Rows(shape) = file.role else { return false };
    let head = file.location.head(search.options.encoding);
    head.is_ok_and(|head| shape.names_languages(&head, &search.wanted))
}

fn table_choices(file: &File, format: Format, search: &mut Search) -> Result<Vec<Choice>> {
    let (wanted, encoding) = (search.wanted, search.options.encoding);
    let open = |needed| TableReader::open(&file.location, format, encoding, needed);
    let sample = sample(open(None)?, &wanted)?;
    let chooser = sample.chooser(&|it| headings::is_header(it, &wanted));
    let schema = Arc::new(Schema {
        format,
        names: chooser.names().to_vec(),
        header_rows: chooser.header_rows(),
        width: chooser.width(),
        key_column: headings::key_column(&chooser),
    });
    let columns = |sentences, languages| Columns {
        sentences,
        split: Split::Table(schema.clone(), languages),
    };

    let named = headings::languages(&chooser, &wanted);
    if named.len() > 1 {
        let pairs = with_source(&named, &wanted);
        return Ok(pairs.map(|(pair, sentences)| (pair, columns(sentences, None))).collect());
    }

    let codes = headings::code_columns(&chooser, |cell| !languages_in(cell, &wanted).is_empty());
    let Some(sentences) =
        headings::sentences(&chooser, &codes).or_else(|| first_two(file, format, &chooser))
    else {
        pass_over(file, search, NO_SENTENCES);
        return Ok(Vec::new());
    };
    let known = named.first().and_then(|(column, language)| {
        Some((sentences.iter().position(|at| at == column)?, language.as_str()))
    });

    let first_key = codes.iter().filter_map(|&at| chooser.cells(at).next()).join("\t");
    if stated_pair(&first_key, known, &wanted).is_some() {
        let mut rows = open(Some(&codes))?;
        rows.skip(schema.header_rows)?;
        let all = RowLanguages::all(rows, &codes, |key| stated_pair(key, known, &wanted))?;
        return Ok(all
            .into_iter()
            .map(|it| (it.chosen.clone(), columns(sentences, Some(it))))
            .collect());
    }

    if file.stem.pair.is_none() && !format.is_tsv() && !might_be_a_corpus(&chooser, sentences) {
        pass_over(file, search, NO_LANGUAGES);
        return Ok(Vec::new());
    }
    let Some(mut pair) = named_pair(file, search) else { return Ok(Vec::new()) };
    if known.is_some_and(|(side, language)| are_akin(&pair[1 - side], language)) {
        pair.reverse();
    }
    Ok(vec![(pair, columns(sentences, None))])
}

/// Pairs the source's column, or else the first, with each other one. Gives languages and numbers.
pub(super) fn with_source<'a>(
    named: &'a [(usize, String)],
    wanted: &Languages,
) -> impl Iterator<Item = ([String; 2], [usize; 2])> + use<'a> {
    let anchor = named.iter().position(|(_, language)| wanted.is_source(language)).unwrap_or(0);
    let pairs =
        (0..named.len()).array_combinations().filter(move |at: &[usize; 2]| at.contains(&anchor));
    pairs.map(|at| (at.map(|at| named[at].1.clone()), at.map(|at| named[at].0)))
}

/// The columns to try in TSV that has no header and no two columns of text. Reading them gives a
/// better error than we could here.
fn first_two(file: &File, format: Format, chooser: &Chooser) -> Option<[usize; 2]> {
    let is_meant = file.stem.pair.is_some() || chooser.columns().len() > 1;
    (is_meant && format.is_tsv() && chooser.names().is_empty()).then_some([0, 1])
}

/// Only a table that was named, or has languages in its name, was meant as a corpus.
fn pass_over(file: &File, search: &mut Search, reason: &str) {
    let path = file.location.path();
    let is_meant = search.is_named(&path) || file.stem.pair.is_some();
    search.pass_over(path, if is_meant { Unused::Problem } else { Unused::NoCorpus }, reason);
}

/// Any row of JSON Lines may bring another language, so a file with one is read to its end.
fn sample(mut reader: TableReader, wanted: &Languages) -> Result<Sample> {
    let sample = reader.sample()?;
    let has_language = || !headings::languages(&sample.chooser(&|_| false), wanted).is_empty();
    if reader.format() == Format::JsonLines && has_language() {
        return reader.into_sample();
    }
    Ok(sample)
}

/// False for a table of texts and labels, and for our own output.
fn might_be_a_corpus(chooser: &Chooser, sentences: [usize; 2]) -> bool {
    sentences.iter().all(|&at| chooser.kind(at) == Kind::Text)
        && chooser.named(["paraphrase"]).is_none()
}

/// The languages in the name of a file, or of its folder, as in `de-en/train.parquet`.
fn named_pair(file: &File, search: &mut Search) -> Option<[String; 2]> {
    let in_folder = || {
        let inner = file.location.container().and_then(|(_, folder)| folder?.file_name());
        let folder = inner.or(file.folder.file_name())?.to_str()?;
        let stem = Stem::new(folder, &search.wanted);
        // A name such as `my-de-en-project` says nothing of the order of columns.
        stem.pair.filter(|_| stem.key.is_empty())
    };
    let pair = file.stem.pair.clone().or_else(in_folder);
    if pair.is_none() {
        search.cannot_place(file, NO_LANGUAGES);
    }
    pair
}

/// The languages of a row's sentences, from its cells of codes and a side that is `known`.
fn stated_pair(key: &str, known: Option<(usize, &str)>, wanted: &Languages) -> Option<[String; 2]> {
    let mut languages = key.split('\t').flat_map(|cell| languages_in(cell, wanted)).collect_vec();
    if let (Some((side, language)), 1) = (known, languages.len()) {
        languages.insert(side, language.to_owned());
    }
    languages.into_iter().collect_array().filter(|[first, second]| first != second)
}

/// The one or two languages of a cell such as `deu` or `en-de`.
fn languages_in(cell: &str, wanted: &Languages) -> Vec<String> {
    let cell = cell.trim();
    match Stem::new(cell, wanted) {
        Stem { pair: Some(pair), key, .. } if key.is_empty() => pair.into(),
        _ => Vec::from_iter(wanted.named_by(cell)),
    }
}
