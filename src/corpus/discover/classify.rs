//! The part that one file plays, told by its name and, where that is not enough, its first lines.

use std::path::{Path, PathBuf};

use super::names::{self, LinkName, Stem};
use crate::Result;
use crate::corpus::columns::{Format, Shape, WHOLE_JSON, is_whole_json};
use crate::corpus::file::{Archive, Head, Location};
use crate::corpus::language::Languages;
use crate::corpus::links::GIZA_HEADER;
use crate::corpus::read::PhraseTable;
use crate::corpus::units::UnitFormat;
use crate::lang::{code_of_name, is_listed};

/// How the names of a project's documents begin, which may come in several languages.
const DOCUMENTS: &str = "readme license licence copying changelog";

/// How those of its other text files begin, and of Moses' intermediate ones.
const WORKING_FILES: &str = "notice authors contributors changes todo install makefile \
    cmakelists dockerfile requirements constraints robots extract reordering lex";

/// Extensions of files that may well hold sentences.
const TEXT_EXTENSIONS: &str =
    "txt text src tgt trg source target tok bitext sgm eng ger deu fra fre";

const TABLE_EXTENSIONS: &str =
    "tsv tab csv jsonl ndjson json parquet pq xlsx xls ods arrow feather";

/// A file that may be part of a corpus.
#[derive(Debug)]
pub(super) struct File {
    pub location: Location,
    /// The real folder that it, or its archive, is in.
    pub folder: PathBuf,
    pub stem: Stem,
    pub role: FileRole,
}

#[derive(Debug)]
pub(super) enum FileRole {
    /// One side of a line-aligned text, in this language.
    Side(String),
    Links(LinkName),
    Rows(Shape),
    Units(UnitFormat),
    Table(Head),
    /// Text in no language that we can tell, and its lines if they are few.
    Text {
        lines: Option<usize>,
    },
    /// Nothing to do with corpora.
    Other,
}

/// What a name says of a file that has to be looked into.
struct Hints {
    is_table: bool,
    /// The format of columns that its extension claims.
    format: Option<Format>,
    is_json: bool,
    /// It may well hold sentences.
    is_likely: bool,
    /// The name has two languages.
    has_pair: bool,
}

pub(super) fn archive_format(file_name: &str) -> Option<Archive> {
    match names::split_extension(names::strip_compression(file_name)).1.as_str() {
        "zip" => Some(Archive::Zip),
        "tar" | "tgz" | "tbz2" | "txz" => Some(Archive::Tar),
        _ => None,
    }
}

/// `named` says that the user named this very file, so that any name is worth a look inside.
pub(super) fn classify(
    file_name: &str,
    named: bool,
    wanted: &Languages,
    head: impl FnOnce() -> Result<Head>,
) -> Result<(Stem, FileRole)> {
    let stem = |text: &str| Stem::new(text, wanted);
    let name = names::strip_compression(file_name);
    let (base, extension) = names::split_extension(name);
    if let Ok(format) = extension.parse::<UnitFormat>() {
        return Ok((stem(base), FileRole::Units(format)));
    }
    let format = Format::of_name(Path::new(file_name));
    let name = if format.is_some() { names::strip_extension(name, "gzip snappy") } else { name };
    let has_columns = format.is_some() || is_listed(TABLE_EXTENSIONS, &extension);
    let name =
        names::strip_extension(name, if has_columns { TABLE_EXTENSIONS } else { "txt text" });
    let whole = stem(name);
    let first_word = whole.key.split('.').next().unwrap_or_default();
    let is_among = |list| !named && whole.pair.is_none() && is_listed(list, first_word);
    if is_among(DOCUMENTS) {
        return Ok((whole, FileRole::Other));
    }
    if let Some((text, kind)) = names::link_file(name) {
        // GIZA++'s `a3.final` holds probabilities, and only case tells it from `A3.final`.
        let is_other =
            |head: Head| head.lines().next().is_some_and(|it| !it.starts_with(GIZA_HEADER));
        let is_links = kind != LinkName::Giza || !head().is_ok_and(is_other);
        return Ok((stem(&text), if is_links { FileRole::Links(kind) } else { FileRole::Other }));
    }
    if let Some(shape) = binary_table(format, &extension) {
        return Ok((whole, FileRole::Rows(shape)));
    }

    let side = names::side_file(name, is_listed("txt text", &extension), wanted);
    let side = side
        .filter(|_| !has_columns)
        .map(|(text, language)| (stem(&text), FileRole::Side(language)));
    // `train.en-ca` is bitext if it has columns, and else Canadian English.
    let ends_in_pair = stem(name.rsplit('.').next().unwrap_or(name)).pair.is_some();
    let side = match side {
        Some(side) if !ends_in_pair => return Ok(side),
        side => side,
    };
    let is_table = names::is_table_file(name);
    let is_claimed = named || format.is_some() || is_table || ends_in_pair;
    let is_likely = is_claimed
        || has_columns
        || extension.is_empty()
        || is_listed(TEXT_EXTENSIONS, &extension)
        || code_of_name(&extension).is_some();
    let hints = Hints {
        is_table,
        format,
        is_json: extension == "json",
        is_likely,
        has_pair: whole.pair.is_some(),
    };
    if is_among(WORKING_FILES) || !(hints.is_likely || hints.has_pair) {
        return Ok((whole, FileRole::Other));
    }
    let role = match head() {
        Ok(head) => role_by_content(head, hints, wanted),
        Err(error) if is_claimed => return Err(error),
        Err(_) => return Ok((whole, FileRole::Other)),
    };
    Ok(match (role, side) {
        (FileRole::Text { .. } | FileRole::Other, Some(side)) => side,
        (role, _) => (whole, role),
    })
}

fn role_by_content(head: Head, hints: Hints, wanted: &Languages) -> FileRole {
    let shape = Shape::of(&head, hints.format, wanted);
    let has_bars = matches!(shape, Some(Shape::Bars(_)));
    let has_languages =
        || hints.has_pair || shape.is_some_and(|it| it.names_languages(&head, wanted));
    let is_binary = head.text.contains("\0\0\0");
    // A file of settings or messages may be one object on one line.
    let is_json_lines =
        matches!(shape, Some(Shape::Table(Format::JsonLines))) && head.lines().nth(1).is_some();
    match shape {
        _ if has_bars && (hints.is_table || PhraseTable::is_table(&head)) => FileRole::Table(head),
        _ if hints.is_json && !is_json_lines
            || hints.format.is_some() && is_whole_json(head.text.as_bytes()) =>
        {
            FileRole::Rows(Shape::Unreadable(WHOLE_JSON))
        }
        // A program has tabs too.
        Some(Shape::Table(Format::Delimited(_))) if is_binary && hints.format.is_none() => {
            FileRole::Other
        }
        _ if head.mostly(is_dumped) && !has_languages() => FileRole::Other,
        // OPUS's `Europarl.de-en.ids` has tabs too.
        Some(shape) if hints.is_likely || has_bars => FileRole::Rows(shape),
        _ if !hints.is_likely || head.text.contains('\0') || head.lines().next().is_none() => {
            FileRole::Other
        }
        _ => FileRole::Text { lines: head.is_whole_file.then(|| head.lines().count()) },
    }
}

fn binary_table(format: Option<Format>, extension: &str) -> Option<Shape> {
    match extension {
        "xlsx" | "xls" | "ods" => Some(Shape::Unreadable("a workbook; save its sheet as CSV")),
        "arrow" | "feather" => Some(Shape::Unreadable("an Arrow file; save it as Parquet")),
        _ => format.filter(|&format| format == Format::Parquet).map(Shape::Table),
    }
}

/// Whether a line is from our own TSV or PPDB output.
fn is_dumped(line: &str) -> bool {
    let mut numbers = line.split('\t').skip(2).map(str::parse::<f64>);
    let is_scored = matches!([(); 3].map(|()| numbers.next()), [Some(Ok(_)), Some(Ok(_)), None]);
    is_scored && line.contains('.') || line.starts_with('[') && line.contains("] ||| ")
}
