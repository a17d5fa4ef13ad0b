//! The ways to name a corpus.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::file::{Location, TempFile, TempStream};
use crate::{Error, Result};

/// Text from an iterator moves to a temporary file once there is more than this.
const MEMORY_BYTES: usize = 1 << 20;

/// The most different columns that rows may have.
const MAX_COLUMNS: usize = 1000;

/// Somewhere to find translations: a file, a folder, named files or an iterator.
///
/// ```
/// use pivot::corpus::Input;
///
/// let folder = Input::path("corpus");
/// let files = Input::pair(("en", "english.txt"), ("de", "german.txt"));
/// let memory = Input::memory("greetings", ["en", "de"], [("Good morning.", "Guten Morgen.")]);
/// ```
///
/// An input can be serialized unless it holds text of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input(pub(super) Given);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Given {
    Path {
        path: PathBuf,
        may_descend: bool,
    },
    Pair(GivenPair),
    /// Line-aligned texts, each under a heading that may name its language.
    Columns {
        name: String,
        columns: Vec<(String, Location)>,
    },
    Sample,
}

/// Two sides whose languages the caller has stated.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct GivenPair {
    pub languages: [String; 2],
    pub sides: [Location; 2],
    pub links: Vec<Location>,
}

type AnyError = Box<dyn std::error::Error + Send + Sync>;

impl Input {
    /// A file, or a folder, which is searched below if it holds no corpus itself. Languages come
    /// from names and headers.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self(Given::Path { path: path.into(), may_descend: true })
    }

    /// A folder whose subfolders are left alone, unless [`ReadOptions::recursive`] is set.
    ///
    /// [`ReadOptions::recursive`]: super::ReadOptions::recursive
    pub fn shallow(folder: impl Into<PathBuf>) -> Self {
        Self(Given::Path { path: folder.into(), may_descend: false })
    }

    /// Two line-aligned files, each with its language. One file named twice is read as columns.
    pub fn pair(first: (&str, impl AsRef<Path>), second: (&str, impl AsRef<Path>)) -> Self {
        Self::files([(first.0, first.1.as_ref()), (second.0, second.1.as_ref())], &[])
    }

    /// Like [`Self::pair`], with a file of word links.
    pub fn linked_pair(
        first: (&str, impl AsRef<Path>),
        second: (&str, impl AsRef<Path>),
        links: impl AsRef<Path>,
    ) -> Self {
        Self::files([(first.0, first.1.as_ref()), (second.0, second.1.as_ref())], &[links.as_ref()])
    }

    /// Like [`Self::pair`], with no file of links, one, or one for each direction.
    pub fn files(sides: [(&str, &Path); 2], links: &[&Path]) -> Self {
        Self(Given::Pair(GivenPair {
            languages: sides.map(|(language, _)| language.to_owned()),
            sides: sides.map(|(_, path)| Location::File(path.to_owned())),
            links: links.iter().map(|&path| Location::File(path.to_owned())).collect(),
        }))
    }

    /// The small, model-written corpus in German, English and French that comes with the library.
    pub fn sample() -> Self {
        Self(Given::Sample)
    }

    /// Sentence pairs from an iterator, in the order of `languages`. Summaries call them `name`.
    ///
    /// The iterator is read at once, into a temporary file in `TMPDIR`, so it may yield more than
    /// fits in memory. Its first error becomes the cause of an [`Error::Io`].
    ///
    /// ```
    /// use std::io::BufRead;
    ///
    /// let (english, german) = ("Yes.\nNo.".as_bytes(), "Ja.\nNein.".as_bytes());
    /// let lines = english.lines().zip(german.lines());
    /// let pairs = lines.map(|(en, de)| std::io::Result::Ok((en?, de?)));
    /// let input = pivot::corpus::Input::pairs("answers", ["en", "de"], pairs)?;
    /// # Ok::<_, pivot::Error>(())
    /// ```
    pub fn pairs<S: AsRef<str>>(
        name: &str,
        languages: [&str; 2],
        pairs: impl IntoIterator<Item = Result<(S, S), impl Into<AnyError>>>,
    ) -> Result<Self> {
        let pairs = pairs.into_iter().map_ok(|(a, b)| (a, b, []));
        let pairs = pairs.map(|pair| pair.map_err(io::Error::other));
        let pair = GivenPair::write(name, languages, pairs, MEMORY_BYTES);
        let pair = pair.map_err(Error::io("read", Path::new(name)))?;
        Ok(Self(Given::Pair(GivenPair { links: Vec::new(), ..pair })))
    }

    /// Like [`Self::pairs`], for rows in any number of languages.
    ///
    /// A row is its cells, each a heading and a text. Headings name languages as in a table: `de`,
    /// `German`, `text_de` or `translation.de`. Other cells are ignored, and any may be missing.
    /// If no heading names a language, the columns are the source and then each pivot.
    ///
    /// ```
    /// let row = [("en", "Yes."), ("de", "Ja."), ("fr", "Oui.")];
    /// let input = pivot::corpus::Input::rows("answers", [std::io::Result::Ok(row)])?;
    /// # Ok::<_, pivot::Error>(())
    /// ```
    pub fn rows<Row: IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>>(
        name: &str,
        rows: impl IntoIterator<Item = Result<Row, impl Into<AnyError>>>,
    ) -> Result<Self> {
        let (file, failed) = (TempFile::new(MEMORY_BYTES), Error::io("read", Path::new(name)));
        let (mut columns, mut count) = (IndexMap::<String, Column>::new(), 0);
        for row in rows {
            for (heading, text) in row.map_err(|cause| failed(io::Error::other(cause)))? {
                let at = columns.get_index_of(heading.as_ref()).unwrap_or_else(|| {
                    columns.insert_full(heading.as_ref().to_owned(), Column::new(&file)).0
                });
                if at == MAX_COLUMNS {
                    let problem = format!("{name}: the rows pass the limit of {at} columns");
                    return Err(Error::Limit(problem));
                }
                columns[at].set(count, text.as_ref()).map_err(&failed)?;
            }
            count += 1;
        }
        let columns = columns.into_iter().map(|(it, column)| Ok((it, column.finish(name, count)?)));
        let columns = columns.collect::<io::Result<_>>().map_err(failed)?;
        Ok(Self(Given::Columns { name: name.to_owned(), columns }))
    }

    /// Like [`Self::pairs`], but it keeps the text in memory, and so cannot fail.
    pub fn memory<S: AsRef<str>>(
        name: &str,
        languages: [&str; 2],
        pairs: impl IntoIterator<Item = (S, S)>,
    ) -> Self {
        let pair =
            GivenPair::in_memory(name, languages, pairs.into_iter().map(|(a, b)| (a, b, [])));
        Self(Given::Pair(GivenPair { links: Vec::new(), ..pair }))
    }

    /// Like [`Self::memory`], with word links. A link `(i, j)` joins word `i` of the first
    /// sentence to word `j` of the second, counting space-separated words from 0.
    pub fn linked_memory<S: AsRef<str>, L: AsRef<[(usize, usize)]>>(
        name: &str,
        languages: [&str; 2],
        pairs: impl IntoIterator<Item = (S, S, L)>,
    ) -> Self {
        Self(Given::Pair(GivenPair::in_memory(name, languages, pairs.into_iter())))
    }
}

impl GivenPair {
    fn in_memory<S: AsRef<str>, L: AsRef<[(usize, usize)]>>(
        name: &str,
        languages: [&str; 2],
        pairs: impl Iterator<Item = (S, S, L)>,
    ) -> Self {
        Self::write(name, languages, pairs.map(Ok), usize::MAX).expect("memory takes any write")
    }

    /// Writes the pairs as two texts and their links, which are then read as any other files are.
    fn write<S: AsRef<str>, L: AsRef<[(usize, usize)]>>(
        name: &str,
        languages: [&str; 2],
        pairs: impl Iterator<Item = io::Result<(S, S, L)>>,
        memory: usize,
    ) -> io::Result<Self> {
        let (file, mut count) = (TempFile::new(memory), 0);
        let mut columns = [(); 3].map(|()| Column::new(&file));
        for pair in pairs {
            let (first, second, links) = pair?;
            let links = links.as_ref().iter().map(|(i, j)| format!("{i}-{j}")).join(" ");
            for (column, text) in columns.iter_mut().zip([first.as_ref(), second.as_ref(), &links])
            {
                column.set(count, text)?;
            }
            count += 1;
        }
        let [first, second, links] = columns.map(|column| column.finish(name, count));
        let languages = languages.map(str::to_owned);
        Ok(Self { languages, sides: [first?, second?], links: vec![links?] })
    }
}

/// A text that is being written, with one line for each row.
struct Column {
    text: BufWriter<TempStream>,
    rows: u64,
}

impl Column {
    fn new(file: &TempFile) -> Self {
        Self { text: file.buffered_stream(), rows: 0 }
    }

    /// Rows that were left out get blank lines. A second text for one row is ignored.
    fn set(&mut self, row: u64, text: &str) -> io::Result<()> {
        while self.rows <= row {
            if self.rows == row {
                self.text.write_all(text.replace('\n', " ").as_bytes())?;
            }
            self.text.write_all(b"\n")?;
            self.rows += 1;
        }
        Ok(())
    }

    fn finish(mut self, name: &str, rows: u64) -> io::Result<Location> {
        rows.checked_sub(1).map_or(Ok(()), |last| self.set(last, ""))?;
        Ok(Location::Supplied { name: name.to_owned(), text: self.text.into_inner()? })
    }
}
