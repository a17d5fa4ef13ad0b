//! The part that one file plays, told by its name and, where that is not enough, its first lines.

use super::names::{self, LinkName, Stem};
use crate::Result;
use crate::corpus::archive::Archive;
use crate::corpus::columns::{Separator, Shape};
use crate::corpus::language::{Wanted, code_of_name, is_listed};
use crate::corpus::location::Head;
use crate::corpus::table::Table;
use crate::corpus::units::Markup;

/// How the files of any project, and Moses' intermediate ones, begin.
const ORDINARY_FILES: &str = "readme license licence copying notice authors contributors changelog \
    changes todo install makefile cmakelists dockerfile requirements constraints robots \
    extract reordering lex";

/// Extensions of files that may well hold sentences.
const TEXT_EXTENSIONS: &str =
    "txt text src tgt trg source target tok csv bitext sgm eng ger deu fra fre";

#[derive(Debug)]
pub(super) enum Role {
    /// One side of a line-aligned text, in this language.
    Side(String),
    Links(LinkName),
    Rows(Shape),
    Units(Markup),
    Table(Head),
    /// Text in no language that we can tell, and its lines if they are few.
    Text {
        lines: Option<usize>,
    },
    /// Nothing to do with corpora.
    Other,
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
    wanted: &Wanted,
    head: impl FnOnce() -> Result<Head>,
) -> Result<(Stem, Role)> {
    let stem = |text: &str| Stem::new(text, wanted);
    let name = names::strip_compression(file_name);
    let (base, extension) = names::split_extension(name);
    let markup = match extension.as_str() {
        "tmx" => Some(Markup::Tmx),
        "xlf" | "xliff" | "sdlxliff" | "mqxliff" => Some(Markup::Xliff),
        "po" => Some(Markup::Po),
        _ => None,
    };
    if let Some(markup) = markup {
        return Ok((stem(base), Role::Units(markup)));
    }
    let is_tsv = is_listed("tsv tab", &extension);
    let name = names::strip_extension(name, "txt text tsv tab");
    let whole = stem(name);
    let first_word = whole.key.split('.').next().unwrap_or_default();
    if is_listed(ORDINARY_FILES, first_word) && whole.pair.is_none() && !named {
        return Ok((whole, Role::Other));
    }
    if let Some((text, kind)) = names::link_file(name) {
        return Ok((stem(&text), Role::Links(kind)));
    }

    let side = names::side_file(name, is_listed("txt text", &extension), wanted);
    let side = side.filter(|_| !is_tsv).map(|(text, language)| (stem(&text), Role::Side(language)));
    let ends_in_pair = stem(name.rsplit('.').next().unwrap_or(name)).pair.is_some();
    let side = match side {
        Some(side) if !ends_in_pair => return Ok(side),
        side => side,
    };
    let is_table = names::is_table_file(name);
    let may_be_text = extension.is_empty()
        || is_listed(TEXT_EXTENSIONS, &extension)
        || code_of_name(&extension).is_some();
    if !(named || is_tsv || is_table || may_be_text || whole.pair.is_some()) {
        return Ok((whole, Role::Other));
    }
    let head = match head() {
        Ok(head) => head,
        Err(error) if named || is_tsv || is_table || ends_in_pair => return Err(error),
        Err(_) => return Ok((whole, Role::Other)),
    };
    let shape = Shape::of(&head, wanted);
    let has_bars = shape.as_ref().is_some_and(|shape| shape.separator != Separator::Tab);
    let role = match shape {
        _ if has_bars && (is_table || Table::is_table(&head)) => Role::Table(head),
        _ if head.mostly(is_dumped) => Role::Other,
        // `europarl.de-en.ids` has columns too.
        Some(shape) if named || is_tsv || may_be_text || ends_in_pair || has_bars => {
            Role::Rows(shape)
        }
        None if is_tsv && whole.pair.is_some() => Role::Rows(Shape::PLAIN_TSV),
        _ if side.is_some() => return Ok(side.unwrap_or((whole, Role::Other))),
        _ if head.text.contains('\0') || head.lines().next().is_none() => Role::Other,
        _ if named || is_tsv || may_be_text => {
            Role::Text { lines: head.is_whole_file.then(|| head.lines().count()) }
        }
        _ => Role::Other,
    };
    Ok((whole, role))
}

/// Whether a line is from our own TSV or PPDB output.
fn is_dumped(line: &str) -> bool {
    let mut numbers = line.split('\t').skip(2).map(str::parse::<f64>);
    let is_scored = matches!([(); 3].map(|()| numbers.next()), [Some(Ok(_)), Some(Ok(_)), None]);
    is_scored && line.contains('.') || line.starts_with('[') && line.contains("] ||| ")
}
