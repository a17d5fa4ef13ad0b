//! XML as translation memories need it: streamed, bounded, forgiving of stray bytes, with no DTD.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use quick_xml::XmlVersion;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::entry::INVALID;
use crate::corpus::file::{MAX_LINE_BYTES, Stream, past_limit};
use crate::{Error, Result};

const MAX_DEPTH: usize = 256;
const CHUNK_BYTES: u64 = 1 << 16;
const TOO_LONG: &str = "a tag or segment is longer than the limit of 1 MiB";

/// How the sections begin and end in which `<` is text. The longer start is first.
const UNPARSED: [(&[u8], &[u8]); 2] = [(b"<![CDATA[", b"]]>"), (b"<!--", b"-->")];

pub(super) struct Reader {
    path: PathBuf,
    events: quick_xml::Reader<Utf8Input>,
    buffer: Vec<u8>,
    depth: usize,
}

pub(super) struct Element {
    tag: BytesStart<'static>,
    pub depth: usize,
    pub line: u64,
}

impl Element {
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub fn is(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    pub fn has(&self, attribute: &str, value: &str) -> bool {
        self.attribute(attribute).is_some_and(|it| it == value)
    }

    /// By local name, so `lang` finds `xml:lang`. An empty value counts as none.
    pub fn attribute(&self, name: &str) -> Option<String> {
        let mut attributes = self.tag.attributes();
        let found = (attributes.with_checks(false).map_while(Result::ok))
            .find(|it| it.key.local_name().into_inner().eq_ignore_ascii_case(name))?;
        let value = found.normalized_value(XmlVersion::Implicit1_0).unwrap_or(found.value.clone());
        Some(value.into_owned()).filter(|value| !value.is_empty())
    }
}

impl Reader {
    pub fn new(path: &Path, text: Stream<'static>) -> Self {
        let source =
            Utf8Input { text, chunk: vec![], at: 0, cut_off: vec![], line: 1, event_bytes: 0 };
        let mut events = quick_xml::Reader::from_reader(source);
        events.config_mut().expand_empty_elements = true;
        events.config_mut().allow_dangling_amp = true;
        Self { path: path.to_owned(), events, buffer: Vec::new(), depth: 0 }
    }

    /// The next element. The text before it may be of any length, as an embedded document is.
    pub fn next_in_document(&mut self) -> Result<Option<Element>> {
        self.advance(0, None)
    }

    /// The next element at any depth inside `parent`.
    pub fn next_in(&mut self, parent: &Element) -> Result<Option<Element>> {
        self.advance(parent.depth, None)
    }

    /// The same, and appends the text before it.
    pub fn next_with_text(
        &mut self,
        parent: &Element,
        text: &mut String,
    ) -> Result<Option<Element>> {
        self.advance(parent.depth, Some(text))
    }

    pub fn skip(&mut self, element: &Element) -> Result<()> {
        while self.next_in(element)?.is_some() {}
        Ok(())
    }

    /// The text of the element that was just opened, without that of its children.
    pub fn own_text(&mut self, element: &Element) -> Result<String> {
        let mut text = String::new();
        while let Some(child) = self.next_with_text(element, &mut text)? {
            self.skip(&child)?;
        }
        Ok(text)
    }

    pub fn past_limit(&self, problem: impl Into<String>) -> Error {
        past_limit(&self.path, self.events.get_ref().line, problem)
    }

    fn error(&self, problem: impl Into<String>) -> Error {
        Error::input(&self.path, Some(self.events.get_ref().line), problem)
    }

    /// Reads up to the next start tag, or until the element at `depth` has ended.
    fn advance(&mut self, depth: usize, mut text: Option<&mut String>) -> Result<Option<Element>> {
        while self.depth >= depth {
            if depth == 0 {
                self.events.get_mut().skip_to_tag().map_err(|it| self.error(it.to_string()))?;
            }
            self.buffer.clear();
            self.events.get_mut().event_bytes = 0;
            match (self.events.read_event_into(&mut self.buffer), &mut text) {
                (Ok(Event::Start(_)), _) if self.depth == MAX_DEPTH => {
                    let problem = format!("elements nest deeper than the limit of {MAX_DEPTH}");
                    return Err(self.past_limit(problem));
                }
                (Ok(Event::Start(tag)), _) => {
                    self.depth += 1;
                    let line = self.events.get_ref().line;
                    return Ok(Some(Element { tag: tag.into_owned(), depth: self.depth, line }));
                }
                (Ok(Event::End(_)), _) => self.depth -= 1,
                (Ok(Event::Eof), _) if self.depth == 0 => break,
                (Ok(Event::Eof), _) => {
                    return Err(self.error("the file ends inside an element; it is truncated"));
                }
                (Ok(Event::Text(piece)), Some(text)) => text.push_str(&piece.xml10_content()),
                (Ok(Event::CData(piece)), Some(text)) => text.push_str(&piece.xml10_content()),
                (Ok(Event::GeneralRef(reference)), Some(text)) => resolve(&reference, text),
                (Ok(_), _) => {}
                (Err(quick_xml::Error::Io(cause)), _) => return Err(self.error(cause.to_string())),
                (Err(cause), _) => return Err(self.error(format!("malformed XML: {cause}"))),
            }
            if text.as_ref().is_some_and(|text| text.len() > MAX_LINE_BYTES) {
                return Err(self.past_limit(TOO_LONG));
            }
        }
        Ok(None)
    }
}

/// An entity that only a DTD could define stays as it is written.
fn resolve(reference: &BytesRef, text: &mut String) {
    let name = reference.xml10_content();
    match (reference.resolve_char_ref(), resolve_xml_entity(&name)) {
        (Ok(Some(character)), _) => text.push(character),
        (Err(_), _) => text.push(' '),
        (_, Some(character)) => text.push_str(character),
        _ => text.extend(["&", &name, ";"]),
    }
}

pub(super) fn declared_encoding(start: &str) -> Option<&str> {
    let (declaration, _) = start.trim_start().strip_prefix("<?xml")?.split_once("?>")?;
    declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)
}

/// Feeds the parser valid UTF-8, counts lines, and refuses an event that would not end.
struct Utf8Input {
    text: Stream<'static>,
    chunk: Vec<u8>,
    at: usize,
    /// The start of a character that the last read cut in two.
    cut_off: Vec<u8>,
    line: u64,
    event_bytes: usize,
}

impl Utf8Input {
    /// Passes over text, CDATA sections and comments.
    fn skip_to_tag(&mut self) -> io::Result<()> {
        loop {
            self.skip_to(b"<")?;
            let ahead = self.ahead(UNPARSED[0].0.len())?;
            let Some((_, end)) = UNPARSED.iter().find(|(start, _)| ahead.starts_with(start)) else {
                return Ok(());
            };
            self.skip_to(end)?;
        }
    }

    /// Stops before `mark`, or at the end.
    fn skip_to(&mut self, mark: &[u8]) -> io::Result<()> {
        loop {
            let ahead = self.ahead(mark.len())?;
            let (len, is_done) = match memchr::memmem::find(ahead, mark) {
                Some(at) => (at, true),
                None if ahead.len() < mark.len() => (ahead.len(), true),
                None => (ahead.len() + 1 - mark.len(), false),
            };
            self.consume(len);
            if is_done {
                return Ok(());
            }
        }
    }

    /// At least `len` bytes, unless the file ends sooner.
    fn ahead(&mut self, len: usize) -> io::Result<&[u8]> {
        if self.chunk.len() - self.at < len {
            self.refill()?;
        }
        Ok(&self.chunk[self.at..])
    }

    fn refill(&mut self) -> io::Result<()> {
        let mut raw = std::mem::take(&mut self.cut_off);
        let is_last =
            self.text.by_ref().take(CHUNK_BYTES).read_to_end(&mut raw)? < CHUNK_BYTES as usize;
        self.chunk.drain(..std::mem::take(&mut self.at));
        let mut pieces = raw.utf8_chunks().peekable();
        while let Some(piece) = pieces.next() {
            self.chunk.extend_from_slice(piece.valid().as_bytes());
            if !is_last && pieces.peek().is_none() {
                self.cut_off = piece.invalid().to_vec();
            } else if !piece.invalid().is_empty() {
                self.chunk.extend_from_slice(INVALID.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        Ok(())
    }
}

impl BufRead for Utf8Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.event_bytes > MAX_LINE_BYTES {
            return Err(io::Error::other(TOO_LONG));
        }
        self.ahead(1)
    }

    fn consume(&mut self, len: usize) {
        let consumed = &self.chunk[self.at..self.at + len];
        self.line += memchr::memchr_iter(b'\n', consumed).count() as u64;
        self.event_bytes += len;
        self.at += len;
    }
}

impl Read for Utf8Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}
