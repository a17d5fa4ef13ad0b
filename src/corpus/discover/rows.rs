//! The corpora in a file of columns.
//!
//! Its languages come from the header, else from columns of codes, else from its name or folder's.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::files::File;
use super::forms::Form;
use super::names::Stem;
use super::{Search, Unused};
use crate::Result;
use crate::corpus::columns::{
    Chooser, Columns, Cut, Format, Frame, Kind, RowLanguages, Sample, TableReader, headings,
};
use crate::corpus::language::{Wanted, are_akin};
use crate::corpus::shape::Shape;
use crate::corpus::{LinkOrder, Text};

const NO_LANGUAGES: &str = "neither its name nor a header gives its two languages";
const NO_SENTENCES: &str = "it has no two columns of text; a list or dictionary in a cell needs a column for each language";

/// Two languages, and the columns that have them.
type Choice = ([String; 2], Columns);

/// A form for each language that a file of columns has beside the source.
pub(super) fn forms(file: &File, shape: &Shape, search: &mut Search) -> Result<Vec<Form>> {
    let choices = match *shape {
        Shape::Table(format) => table_choices(file, format, search)?,
        Shape::Bars(bars) => {
            let columns = Columns { sentences: [0, 1], cut: Cut::Bars(bars) };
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

fn table_choices(file: &File, format: Format, search: &mut Search) -> Result<Vec<Choice>> {
    let (wanted, encoding) = (search.wanted, search.options.encoding);
    let open = |needed| TableReader::open(&file.location, format, encoding, needed);
    let sample = sample(open(None)?, &wanted)?;
    let chooser = sample.chooser(&|it| headings::is_header(it, &wanted));
    let frame = Arc::new(Frame {
        format,
        names: chooser.names().to_vec(),
        header_rows: chooser.header_rows(),
        width: chooser.width(),
    });
    let columns =
        |sentences, languages| Columns { sentences, cut: Cut::Table(frame.clone(), languages) };

    let named = headings::languages(&chooser, &wanted);
    if named.len() > 1 {
        let anchor = named.iter().position(|(_, language)| wanted.is_source(language));
        let pairs =
            (0..named.len()).array_combinations().filter(|at| at.contains(&anchor.unwrap_or(0)));
        let choice = |at: [usize; 2]| {
            (at.map(|at| named[at].1.clone()), columns(at.map(|at| named[at].0), None))
        };
        return Ok(pairs.map(choice).collect());
    }

    let codes = headings::code_columns(&chooser, |cell| !languages_in(cell, &wanted).is_empty());
    // Without a header it is for the reader to say what the rows lack.
    let is_meant = file.stem.pair.is_some() || chooser.columns().len() > 1;
    let first_two =
        Some([0, 1]).filter(|_| is_meant && format.is_tsv() && chooser.names().is_empty());
    let Some(sentences) = headings::sentences(&chooser, &codes).or(first_two) else {
        pass_over(file, search, NO_SENTENCES);
        return Ok(Vec::new());
    };
    let known = named.first().and_then(|(column, language)| {
        Some((sentences.iter().position(|at| at == column)?, language.as_str()))
    });

    let first_key = codes.iter().filter_map(|&at| chooser.cells(at).next()).join("\t");
    if stated_pair(&first_key, known, &wanted).is_some() {
        let mut stated = HashMap::new();
        for row in open(Some(&codes))?.rows().skip(frame.header_rows) {
            let key = RowLanguages::key(&codes, &row?);
            if !stated.contains_key(&key) {
                stated.extend(stated_pair(&key, known, &wanted).map(|pair| (key, pair)));
            }
        }
        // Rows that go either way between two languages are one corpus.
        let pairs = stated.values().cloned().sorted();
        let pairs =
            pairs.unique_by(|pair| pair.iter().cloned().sorted().collect_vec()).collect_vec();
        let stated = Arc::new(stated);
        let choice = |chosen: [String; 2]| {
            let languages = RowLanguages {
                columns: codes.clone(),
                stated: stated.clone(),
                chosen: chosen.clone(),
            };
            (chosen, columns(sentences, Some(languages)))
        };
        return Ok(pairs.into_iter().map(choice).collect());
    }

    if file.stem.pair.is_none() && !format.is_tsv() && !might_be_a_corpus(&chooser, sentences) {
        pass_over(file, search, NO_LANGUAGES);
        return Ok(Vec::new());
    }
    let choice = |pair: [String; 2]| {
        let is_swapped = known.is_some_and(|(side, language)| are_akin(&pair[1 - side], language));
        let order = if is_swapped { LinkOrder::PivotFirst } else { LinkOrder::SourceFirst };
        (order.orient(pair), columns(sentences, None))
    };
    Ok(Vec::from_iter(named_pair(file, search).map(choice)))
}

/// Only a table that was named, or has languages in its name, was meant as a corpus.
fn pass_over(file: &File, search: &mut Search, reason: &str) {
    let path = file.location.path();
    let is_meant = search.is_named(&path) || file.stem.pair.is_some();
    search.pass_over(path, if is_meant { Unused::Problem } else { Unused::NoCorpus }, reason);
}

/// Any row of JSON Lines may bring another language, so a file with one is read to its end.
fn sample(mut reader: TableReader, wanted: &Wanted) -> Result<Sample> {
    let sample = reader.sample()?;
    let has_language = || !headings::languages(&sample.chooser(&|_| false), wanted).is_empty();
    if reader.format() == Format::JsonLines && has_language() {
        return reader.into_sample();
    }
    Ok(sample)
}

/// Not so a table of texts and labels, nor our own output.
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
fn stated_pair(key: &str, known: Option<(usize, &str)>, wanted: &Wanted) -> Option<[String; 2]> {
    let mut languages = key.split('\t').flat_map(|cell| languages_in(cell, wanted)).collect_vec();
    if let (Some((side, language)), 1) = (known, languages.len()) {
        languages.insert(side, language.to_owned());
    }
    languages.into_iter().collect_array().filter(|[first, second]| first != second)
}

/// The one or two languages of a cell such as `deu` or `en-de`.
fn languages_in(cell: &str, wanted: &Wanted) -> Vec<String> {
    let cell = cell.trim();
    match Stem::new(cell, wanted) {
        Stem { pair: Some(pair), key, .. } if key.is_empty() => pair.into(),
        _ => Vec::from_iter(wanted.named_by(cell)),
    }
}
