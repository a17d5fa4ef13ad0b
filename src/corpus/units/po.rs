//! gettext catalogues: `msgid` and `msgstr`, with contexts, plurals and a header.

use super::{Entry, FUZZY, INVALID, UNSTATED, UNTRANSLATED};
use crate::corpus::background::Emit;
use crate::corpus::{LineReader, MAX_LINE_BYTES};
use crate::{Error, Result};

pub(super) const MALFORMED: &str = "a malformed entry";
const OBSOLETE: &str = "obsolete";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    Context,
    Singular,
    Plural,
    SingularTranslation,
    PluralTranslation,
    /// Further plural forms translate the same words again.
    LaterTranslation,
}

#[derive(Default)]
struct Message {
    line: u64,
    texts: [String; 6],
    /// The field that a bare string continues.
    open: Option<Field>,
    skip: Option<&'static str>,
}

pub(super) fn parse(mut lines: LineReader, emit: Emit<Entry>) -> Result<()> {
    let mut languages = UNSTATED.map(str::to_owned);
    let mut message = Message::default();
    while let Some(block) = lines.next_block()? {
        for (number, line) in block.lines() {
            let repaired;
            let line = match line {
                Ok(line) => line.trim(),
                Err(bytes) => {
                    let text = String::from_utf8_lossy(bytes);
                    repaired = text.replace(char::REPLACEMENT_CHARACTER, &INVALID.to_string());
                    repaired.trim()
                }
            };
            if message.ends_before(line) && !std::mem::take(&mut message).emit(&mut languages, emit)
            {
                return Ok(());
            }
            message.read(number, line);
            if message.texts.iter().any(|text| text.len() > MAX_LINE_BYTES) {
                let problem = "the message is longer than the limit of 1 MiB";
                return Err(Error::input(lines.path(), Some(number), problem));
            }
        }
    }
    message.emit(&mut languages, emit);
    Ok(())
}

pub(super) fn declared_encoding(start: &str) -> Option<&str> {
    let (_, rest) = start.split_once("Content-Type:")?.1.split_once("charset=")?;
    rest.split(['\\', '"', ' ']).next()
}

impl Message {
    fn ends_before(&self, line: &str) -> bool {
        let line = line.strip_prefix("#~ ").unwrap_or(line);
        match self.open {
            Some(
                Field::SingularTranslation | Field::PluralTranslation | Field::LaterTranslation,
            ) => line.starts_with('#') || line.starts_with("msgid") || line.starts_with("msgctxt"),
            Some(Field::Singular | Field::Plural) => line.starts_with("msgid "),
            Some(Field::Context) | None => false,
        }
    }

    fn read(&mut self, number: u64, mut line: &str) {
        if let Some(entry) = line.strip_prefix("#~ ") {
            self.skip = Some(OBSOLETE);
            line = entry;
        }
        if let Some(flags) = line.strip_prefix("#,")
            && flags.split(',').any(|flag| flag.trim() == "fuzzy")
        {
            self.skip = Some(FUZZY);
        }
        if line.is_empty() || line.starts_with('#') {
            return;
        }
        if self.line == 0 {
            self.line = number;
        }
        if self.read_field(line).is_none() {
            self.skip = Some(MALFORMED);
        }
    }

    fn read_field(&mut self, line: &str) -> Option<()> {
        let (keyword, rest) = line.split_once('"')?;
        let field = match keyword.trim_end() {
            "" => self.open?,
            "msgctxt" => Field::Context,
            "msgid" => Field::Singular,
            "msgid_plural" => Field::Plural,
            "msgstr" | "msgstr[0]" => Field::SingularTranslation,
            "msgstr[1]" => Field::PluralTranslation,
            other if other.starts_with("msgstr[") => Field::LaterTranslation,
            _ => return None,
        };
        self.open = Some(field);
        unescape(rest.strip_suffix('"')?, &mut self.texts[field as usize])
    }

    /// Emits the singular and any plural, or takes `languages` from the header.
    fn emit(self, languages: &mut [String; 2], emit: Emit<Entry>) -> bool {
        let [_, singular, plural, translation, plural_translation, _] = &self.texts;
        if singular.is_empty() && self.skip != Some(MALFORMED) {
            for (name, value) in translation.lines().filter_map(|line| line.split_once(':')) {
                let side = ["X-Source-Language", "Language"].iter().position(|&it| it == name);
                if let Some(side) = side.filter(|_| !value.trim().is_empty()) {
                    languages[side] = value.trim().replace('@', "_");
                }
            }
            return true;
        }
        let mut emit_form = |original: &str, translation: &str| {
            let skip = self.skip.or(translation.is_empty().then_some(UNTRANSLATED));
            let mut entry = Entry { line: self.line, skip, ..Entry::default() };
            entry.add(&languages[0], original);
            entry.add(&languages[1], translation);
            emit(entry)
        };
        emit_form(singular, translation)
            && (plural_translation.is_empty() || emit_form(plural, plural_translation))
    }
}

fn unescape(quoted: &str, text: &mut String) -> Option<()> {
    let mut characters = quoted.chars();
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => match characters.next()? {
                'n' => '\n',
                't' | 'r' | 'a' | 'b' | 'f' | 'v' => ' ',
                other => other,
            },
            other => other,
        });
    }
    Some(())
}
