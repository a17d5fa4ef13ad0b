//! Where the bytes of one file are: on disk, in an archive, or supplied by the caller.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::archive::Member;
use super::background::pipe;
use super::encoding::{Encoding, to_text};
use super::lines::{LineReader, refuse_bare_returns};
use super::stream::Stream;
use super::temporary::TempStream;
use crate::{Error, Result};

pub(crate) const HEAD_BYTES: usize = 1 << 16;

/// Enough to hold a whole bzip2 block, without which nothing can be decoded.
const RAW_HEAD_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Location {
    File(PathBuf),
    #[serde(skip)]
    Member(Member),
    /// UTF-8 text that the caller has handed over.
    #[serde(skip)]
    Supplied {
        name: String,
        text: TempStream,
    },
}

impl Location {
    /// What messages call it.
    pub fn path(&self) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::Member(member) => {
                member.archive.join(member.name.strip_prefix("/").unwrap_or(&member.name))
            }
            Self::Supplied { name, .. } => name.into(),
        }
    }

    pub fn file_name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The file on disk that holds it.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Member(member) => Some(&member.archive),
            Self::Supplied { .. } => None,
        }
    }

    /// For a member, its archive and its folder in there.
    pub fn container(&self) -> Option<(&Path, Option<&Path>)> {
        match self {
            Self::Member(member) => Some((&member.archive, member.name.parent())),
            _ => None,
        }
    }

    /// False for a pipe.
    pub fn can_be_read_twice(&self) -> bool {
        self.file().is_none_or(Path::is_file)
    }

    /// Its bytes as they are stored.
    pub fn open(&self) -> io::Result<Stream<'static>> {
        Ok(match self {
            Self::File(path) if path == Path::new("-") => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path)?),
            Self::Member(member) => (member.open)()?,
            Self::Supplied { text, .. } => text.open(),
        })
    }

    /// Its lines, decoded ahead on a thread of their own.
    pub fn lines(&self, encoding: Option<Encoding>) -> Result<LineReader> {
        let path = self.path();
        let mut text = self.open().map_err(Error::io("read", &path))?;
        if self.file().is_some() {
            text = pipe(move |pump| pump(&mut to_text(text, encoding)?.0));
        }
        Ok(LineReader::from_utf8(&path, text))
    }

    pub fn head(&self, encoding: Option<Encoding>) -> Result<Head> {
        let path = self.path();
        Head::read(&path, &mut self.open().map_err(Error::io("read", &path))?, encoding)
    }
}

/// The first lines of a file, by which its layout is told.
#[derive(Debug, Default)]
pub(crate) struct Head {
    pub text: String,
    pub is_whole_file: bool,
}

impl Head {
    pub fn read(path: &Path, bytes: &mut dyn Read, encoding: Option<Encoding>) -> Result<Self> {
        let head = Self::decode(bytes, encoding).map_err(Error::io("read", path))?;
        refuse_bare_returns(path, head.text.as_bytes())?;
        Ok(head)
    }

    fn decode(bytes: &mut dyn Read, encoding: Option<Encoding>) -> io::Result<Self> {
        let (mut raw, mut text) = (Vec::new(), Vec::new());
        bytes.take(RAW_HEAD_BYTES).read_to_end(&mut raw)?;
        let (decoded, _) = to_text(Box::new(Cursor::new(raw)), encoding)?;
        let outcome = decoded.take(HEAD_BYTES as u64).read_to_end(&mut text);
        if text.is_empty() {
            outcome?;
        }
        let is_whole_file = text.len() < HEAD_BYTES;
        if !is_whole_file {
            text.truncate(memchr::memrchr(b'\n', &text).unwrap_or(HEAD_BYTES));
        }
        Ok(Self { text: String::from_utf8_lossy(&text).into_owned(), is_whole_file })
    }

    /// The lines that are not blank.
    pub fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.text.lines().filter(|line| !line.trim().is_empty())
    }

    /// Whether `test` holds for most of the lines that are not blank.
    pub fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        mostly(self.lines(), test)
    }
}

/// Whether `test` holds for more than half of `texts`.
pub(crate) fn mostly<'a>(
    texts: impl Iterator<Item = &'a str>,
    test: impl Fn(&str) -> bool,
) -> bool {
    texts.map(|text| if test(text) { 1 } else { -1 }).sum::<isize>() > 0
}
