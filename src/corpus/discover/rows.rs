//! The corpora in a file of columns.

use itertools::Itertools;

use super::Search;
use super::files::File;
use super::forms::Form;
use crate::Result;
use crate::corpus::Text;
use crate::corpus::shape::Shape;

/// A form for each language that a file of columns has beside the source.
pub(super) fn forms(file: &File, shape: &Shape, search: &mut Search) -> Result<Vec<Form>> {
    let mut columns = shape.languages.clone();
    if let (Some(pair), []) = (&file.stem.pair, &columns[..]) {
        columns.extend(shape.text_columns.into_iter().zip(pair.clone()));
    }
    if columns.is_empty() {
        search.cannot_place(file, "neither its name nor a header gives its two languages");
    }
    let anchor = columns.iter().position(|(_, language)| search.wanted.is_source(language));
    let with_anchor = |at: &[usize; 2]| at.contains(&anchor.unwrap_or(0));
    let form = |at: [usize; 2]| {
        let text = Text::Rows(file.location.clone(), shape.columns(at.map(|at| columns[at].0)));
        Form::of_text(file, at.map(|at| columns[at].1.clone()), text)
    };
    Ok((0..columns.len()).array_combinations().filter(with_anchor).map(form).collect())
}
