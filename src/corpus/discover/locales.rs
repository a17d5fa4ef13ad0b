//! Which languages a catalogue has, by its header and its path.

use std::ops::Range;
use std::path::PathBuf;

use itertools::{Itertools, iproduct};

use super::classify::File;
use super::names::words;
use crate::corpus::language::{Languages, are_akin, has_shape_of_code};
use crate::corpus::units::{Catalogue, UNSTATED};
use crate::lang::{base_language, code_of_name, language_matches, standard_code};

/// How many folders above a catalogue may be named for its language.
const MAX_FOLDERS: usize = 4;

pub(super) struct Locale {
    /// The language of the originals.
    pub original: String,
    /// That of the translations.
    pub language: String,
    /// The path without that language or an extension, which its sister catalogues share.
    pub family: PathBuf,
}

/// What may be a language in one part of a path.
struct Mention {
    part: usize,
    bytes: Range<usize>,
    code: String,
    /// Nothing follows it in that part, or only `.lproj` or the like.
    is_last: bool,
}

impl Locale {
    pub fn of(file: &File, catalogue: &Catalogue, wanted: &Languages) -> Option<Self> {
        let [original, stated] = (catalogue.languages.clone())
            .map(|code| Some(code).filter(|code| !UNSTATED.contains(&code.as_str())));
        // `app.fr-de.po`, but not `pt-br.po`.
        let pair = file.stem.pair.clone().filter(|[from, to]| match &stated {
            Some(stated) => are_akin(stated, to) && !are_akin(stated, from),
            None => wanted.is_source(from) || wanted.is_source(to),
        });
        let (from, to) = pair.map(|[from, to]| (from, to)).unzip();
        // gettext's originals are English unless a catalogue says otherwise.
        let original = original.or(from).or(catalogue.format.is_gettext().then(|| "en".into()))?;

        let mut parts = path_parts(file);
        let mentions = mentions(&parts);
        let in_path = language_in_path(&parts, &mentions, wanted);
        let language = match (stated.or(to), in_path) {
            // gettext itself goes by this folder. Headers are copied from file to file.
            (_, Some(it)) if parts[1] == "LC_MESSAGES" && it.part == 2 => it.code.clone(),
            (Some(stated), Some(it)) if language_matches(&stated, &it.code) => it.code.clone(),
            // The template's language was never changed.
            (Some(stated), Some(it)) if are_akin(&stated, &original) && it.is_whole() => {
                it.code.clone()
            }
            (Some(stated), _) => stated,
            (None, in_path) => in_path?.code.clone(),
        };
        let is_own = |it: &&Mention| language_matches(&base_language(&language), &it.code);
        let own = mentions.iter().filter(is_own).unique_by(|it| it.part).collect_vec();
        match own[..] {
            // The catalogues of a folder whose names say nothing belong together.
            [] => parts[0].clear(),
            _ => own.iter().for_each(|it| parts[it.part].replace_range(it.bytes.clone(), "*")),
        }
        Some(Self { original, language, family: parts.iter().rev().collect() })
    }
}

/// The file's stem, and then its folders from the innermost on.
fn path_parts(file: &File) -> Vec<String> {
    let path = file.location.path();
    let folder = file.location.container().and(path.parent()).unwrap_or(&file.folder);
    let folders = folder.iter().rev().map(|part| part.to_string_lossy().into_owned());
    // The empty part lets every path have a folder.
    [file.stem.text.clone()].into_iter().chain(folders).chain([String::new()]).collect()
}

/// From the file's name outwards, and in each part from its end, the longer first.
fn mentions(parts: &[String]) -> Vec<Mention> {
    let mut found = Vec::new();
    for (part, name) in parts.iter().enumerate().take(1 + MAX_FOLDERS) {
        let words = words(name).collect_vec();
        let end = if part == 0 { name.len() } else { name.find('.').unwrap_or(name.len()) };
        for (last, len) in iproduct!((0..words.len()).rev(), (1..=3).rev()) {
            let Some(first) = (last + 1).checked_sub(len) else { continue };
            let bytes = words[first].start..words[last].end;
            let word = &name[bytes.clone()];
            let code = code_of_name(word).or(has_shape_of_code(word).then_some(word));
            let is_last = bytes.end == end;
            found.extend(code.map(|it| Mention { part, bytes, code: standard_code(it), is_last }));
        }
    }
    found
}

/// The language of `de/LC_MESSAGES/app.po`, `de.po`, `app_de.po` or `de/app.po`.
fn language_in_path<'a>(
    parts: &[String],
    mentions: &'a [Mention],
    wanted: &Languages,
) -> Option<&'a Mention> {
    let is_gettext_folder =
        |it: &&Mention| parts[1] == "LC_MESSAGES" && it.part == 2 && it.is_whole();
    let is_language = |it: &&Mention| {
        (it.part == 0 && it.is_last || it.part == 1 && it.is_whole())
            && wanted.is_code(&base_language(&it.code))
    };
    mentions.iter().find(is_gettext_folder).or_else(|| mentions.iter().find(is_language))
}

impl Mention {
    fn is_whole(&self) -> bool {
        self.bytes.start == 0 && self.is_last
    }
}
