//! gettext catalogues as translators edit them: `msgid` and `msgstr`, with C's escapes.

use super::entry::{Entry, FUZZY, MALFORMED, decode_marking_errors};
use super::gettext::{Header, Message};
use crate::Result;
use crate::corpus::file::{Emit, Encoding, LineReader, MAX_LINE_BYTES, past_limit};

const OBSOLETE: &str = "obsolete";

/// More plural forms than any language has.
const MAX_FORMS: usize = 16;

#[derive(Clone, Copy)]
enum Field {
    Context,
    Singular,
    Plural,
    Translation(usize),
}

/// A message whose strings still have their escapes.
#[derive(Default)]
struct Draft {
    message: Message,
    /// The field that a bare string continues.
    open: Option<Field>,
    bytes: usize,
}

/// `encoding` is that of the bytes which escapes stand for.
pub(super) fn parse(
    mut lines: LineReader,
    encoding: Option<Encoding>,
    emit: Emit<Entry>,
) -> Result<()> {
    let (mut header, mut draft) = (Header::default(), Draft::default());
    while let Some(block) = lines.next_block()? {
        for (number, line) in block.lines() {
            let repaired;
            let line = match line {
                Ok(line) => line.trim(),
                Err(bytes) => {
                    repaired = decode_marking_errors(bytes, None);
                    repaired.trim()
                }
            };
            if draft.ends_before(line)
                && !header.emit(std::mem::take(&mut draft).finish(encoding), emit)
            {
                return Ok(());
            }
            draft.read(number, line);
            if draft.bytes > MAX_LINE_BYTES {
                let problem = "the message is longer than the limit of 1 MiB";
                return Err(past_limit(lines.path(), number, problem));
            }
        }
    }
    header.emit(draft.finish(encoding), emit);
    Ok(())
}

impl Draft {
    fn ends_before(&self, line: &str) -> bool {
        let line = line.strip_prefix("#~ ").unwrap_or(line);
        match self.open {
            Some(Field::Translation(_)) => {
                line.starts_with('#') || line.starts_with("msgid") || line.starts_with("msgctxt")
            }
            Some(Field::Singular | Field::Plural) => line.starts_with("msgid "),
            Some(Field::Context) | None => false,
        }
    }

    fn read(&mut self, number: u64, mut line: &str) {
        if let Some(entry) = line.strip_prefix("#~ ") {
            self.message.skip = Some(OBSOLETE);
            line = entry;
        }
        if let Some(flags) = line.strip_prefix("#,")
            && flags.split(',').any(|flag| flag.trim() == "fuzzy")
        {
            self.message.skip = Some(FUZZY);
        }
        if line.is_empty() || line.starts_with('#') {
            return;
        }
        if self.message.line == 0 {
            self.message.line = number;
        }
        while !line.is_empty() && !line.starts_with('#') {
            let Some(rest) = self.read_field(line) else {
                self.message.skip = Some(MALFORMED);
                return;
            };
            line = rest.trim_start();
        }
    }

    /// Reads a string and any keyword before it, and returns the rest of the line.
    fn read_field<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let (keyword, rest) = line.split_once('"')?;
        let field = match keyword.trim_end() {
            "" => self.open?,
            "msgctxt" => Field::Context,
            "msgid" => Field::Singular,
            "msgid_plural" => Field::Plural,
            "msgstr" => Field::Translation(0),
            other => {
                let form = other.strip_prefix("msgstr[")?.strip_suffix(']')?.parse().ok();
                Field::Translation(form.filter(|&form| form < MAX_FORMS)?)
            }
        };
        self.open = Some(field);
        let Message { context, singular, plural, translations, .. } = &mut self.message;
        let text = match field {
            Field::Context => context,
            Field::Singular => singular,
            Field::Plural => plural.get_or_insert_default(),
            Field::Translation(form) => {
                translations.resize(translations.len().max(form + 1), String::new());
                &mut translations[form]
            }
        };
        // An odd number of backslashes escapes a mark.
        let closes = |&at: &usize| (at - rest[..at].trim_end_matches('\\').len()).is_multiple_of(2);
        let end = memchr::memchr_iter(b'"', rest.as_bytes()).find(closes)?;
        text.push_str(&rest[..end]);
        self.bytes += end;
        Some(&rest[end + 1..])
    }

    fn finish(mut self, encoding: Option<Encoding>) -> Message {
        let Message { context, singular, plural, translations, .. } = &mut self.message;
        let texts = [context, singular].into_iter().chain(plural).chain(translations);
        texts.filter(|text| text.contains('\\')).for_each(|text| *text = unescape(text, encoding));
        self.message
    }
}

fn unescape(mut rest: &str, encoding: Option<Encoding>) -> String {
    let mut text = String::new();
    while let Some(at) = rest.find('\\') {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        // One character may take several escapes.
        let bytes: Vec<u8> = std::iter::from_fn(|| take_byte(&mut rest)).collect();
        if !bytes.is_empty() {
            text += &decode_marking_errors(&bytes, encoding);
            continue;
        }
        let mut characters = rest[1..].chars();
        text.extend(characters.next().map(|escaped| match escaped {
            'n' => '\n',
            't' => '\t',
            'r' => '\r',
            'a' | 'b' | 'f' | 'v' => ' ',
            other => other,
        }));
        rest = characters.as_str();
    }
    text + rest
}

/// Removes an escape such as `\303` or `\xc3` from the start of `text`.
fn take_byte(text: &mut &str) -> Option<u8> {
    let escape = text.strip_prefix('\\')?;
    let (digits, radix, max_len) =
        escape.strip_prefix('x').map_or((escape, 8, 3), |it| (it, 16, 2));
    let len = digits.chars().take(max_len).take_while(|c| c.is_digit(radix)).count();
    let byte = u8::from_str_radix(&digits[..len], radix).ok()?;
    *text = &digits[len..];
    Some(byte)
}
