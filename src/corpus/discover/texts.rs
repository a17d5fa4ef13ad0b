//! Puts files together into texts with their translations, in whichever languages they have.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::classify::{File, FileRole};
use super::form::Form;
use super::names::{self, LinkName};
use super::search::Search;
use super::unused::Unused;
use crate::Result;
use crate::corpus::language::canonical;
use crate::corpus::read::Text;
use crate::corpus::units::{Selection, UnitFormat};
use crate::lang::code_of_name;

/// So many units of a translation memory are taken to bear out the languages in its name.
const UNITS_TO_CONFIRM_NAME: u64 = 1000;

/// A text of at most this many lines is not the other side of a large file.
const LINES_OF_A_NOTE: usize = 100;

/// Every text among `files`, as yet without link files.
pub(super) fn forms(files: &[File], search: &mut Search) -> Result<Vec<Form>> {
    let mut forms = line_aligned(files, search);
    for neighbours in files.chunk_by(|a, b| a.folder == b.folder) {
        for file in neighbours {
            let found = match &file.role {
                FileRole::Rows(shape) => super::rows::forms(file, shape, search),
                FileRole::Units(UnitFormat::Tmx) => translation_memory(file, search),
                FileRole::Text { .. } if might_be_a_side(file, neighbours) => {
                    let reason = match file.stem.pair {
                        Some(_) => "no columns split by tabs or |||",
                        None => "no language in its name, and no columns split by tabs or |||",
                    };
                    // A program's own data often has no extension either.
                    let is_likely =
                        names::strip_compression(&file.location.file_name()).contains('.');
                    let kind = if is_likely { Unused::Problem } else { Unused::NoCorpus };
                    search.has_unplaced = true;
                    search.pass_over(file.location.path(), kind, reason);
                    continue;
                }
                _ => continue,
            };
            match found {
                Ok(found) => forms.extend(found),
                Err(error) => {
                    let matters = file.stem.pair.is_some()
                        || search.is_meant(&file.location)
                        || super::rows::has_language_columns(file, search);
                    search.fail_or_pass(&file.location.path(), &file.stem, matters, error)?
                }
            }
        }
    }
    forms.extend(super::catalogues::forms(files, search)?);
    add_giza_texts(&mut forms, files);
    Ok(forms)
}

/// Two `A3.final` files hold their own sentences, for when no other file does.
fn add_giza_texts(forms: &mut Vec<Form>, files: &[File]) {
    let giza = files.iter().filter(|file| matches!(file.role, FileRole::Links(LinkName::Giza)));
    for [one, other] in giza.array_combinations() {
        if let (Some(languages), Some(reverse)) = (&one.stem.pair, &other.stem.pair)
            && languages.iter().eq(reverse.iter().rev())
            && one.stem.key == other.stem.key
            && !forms.iter().any(|form| one.stem.allows(&form.languages))
        {
            let sides = Text::GizaSides([one, other].map(|file| file.location.clone()));
            forms.push(Form::of_text(one, languages.clone(), sides));
        }
    }
}

/// Pairs the sides that lie together and share a stem.
fn line_aligned(files: &[File], search: &mut Search) -> Vec<Form> {
    let sides = files.iter().filter_map(|file| match &file.role {
        FileRole::Side(language) => Some((file, language)),
        _ => None,
    });
    let groups = sides.into_group_map_by(|&(file, _)| {
        (&file.folder, file.location.container(), file.stem.text.to_lowercase())
    });
    let mut forms = Vec::new();
    for (_, mut group) in groups.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
        // The shorter name is the uncompressed one.
        group.sort_by_key(|(file, language)| (*language, file.location.file_name().len()));
        group.dedup_by(|(copy, language), (kept, same)| {
            let is_copy = language == same;
            if is_copy {
                let reason = format!("same as {}", kept.location.file_name());
                search.pass_over(copy.location.path(), Unused::Duplicate, reason);
            }
            is_copy
        });
        if let [(file, language)] = group[..]
            && (search.wanted.is_requested(language) || file.stem.pair.is_some())
        {
            search.cannot_place(file, "no file of the same name has another language");
        }
        let has_source = group.iter().any(|(_, language)| search.wanted.is_source(language));
        for [(one, first), (other, second)] in group.into_iter().array_combinations() {
            if !has_source || search.wanted.is_source(first) != search.wanted.is_source(second) {
                let sides = Text::Sides([one, other].map(|file| file.location.clone()));
                forms.push(Form::of_text(one, [first.clone(), second.clone()], sides));
            }
        }
    }
    forms
}

/// A form for each pair of languages that a TMX file has.
fn translation_memory(file: &File, search: &mut Search) -> Result<Vec<Form>> {
    let wanted = search.wanted;
    let seen_enough = |pairs: &BTreeSet<[String; 2]>, units: u64| {
        let has = |pivot: &String| {
            pairs.iter().any(|[a, b]| wanted.orient([a, b]).is_some_and(|(_, it)| it == *pivot))
        };
        let as_named = file.stem.pair.is_some() && pairs.iter().all(|pair| file.stem.allows(pair));
        as_named && units >= UNITS_TO_CONFIRM_NAME
            || !wanted.pivots.is_empty() && wanted.pivots.iter().all(has)
    };
    let encoding = search.options.encoding;
    let stated = UnitFormat::Tmx.language_pairs(&file.location, encoding, &wanted, seen_enough)?;
    if stated.is_empty() {
        search.cannot_place(file, "it has no unit in two stated languages");
    }
    // All varieties of a requested language are read as one corpus.
    let as_requested = |code: String| wanted.best_match(&code).map_or(code, canonical);
    let form = |languages: [String; 2]| {
        let selection = Selection { languages: languages.clone(), join: None };
        Form::of_text(
            file,
            languages,
            Text::Units(file.location.clone(), UnitFormat::Tmx, selection),
        )
    };
    Ok(stated.into_iter().map(|pair| pair.map(as_requested)).unique().map(form).collect())
}

/// A text with a language in its name, or with another about as long beside it.
fn might_be_a_side(file: &File, neighbours: &[File]) -> bool {
    let name = &file.stem.text;
    let is_alike = |other: &File| match (&file.role, &other.role) {
        _ if std::ptr::eq(file, other) => false,
        (FileRole::Text { lines: Some(a) }, FileRole::Text { lines: Some(b) }) => {
            a.abs_diff(*b) <= a / 4
        }
        (FileRole::Text { lines: a }, FileRole::Text { lines: b }) => {
            a.or(*b).is_none_or(|lines| lines > LINES_OF_A_NOTE)
        }
        _ => false,
    };
    file.stem.pair.is_some()
        || file.folder.ends_with("corpus")
        || names::words(name).any(|word| code_of_name(&name[word]).is_some())
        || neighbours.iter().any(is_alike)
}
