//! The ways to name a corpus.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::Location;
use crate::{Error, Result};

/// Somewhere to find translations: a file, a folder, named files or text in memory.
///
/// ```
/// use pivot::corpus::Input;
///
/// let folder = Input::path("corpus");
/// let files = Input::pair(("en", "english.txt"), ("de", "german.txt"));
/// let memory = Input::memory("greetings", ["en", "de"], [("Good morning.", "Guten Morgen.")]);
/// ```
#[derive(Clone, Debug)]
pub struct Input(pub(super) Given);

#[derive(Clone, Debug)]
pub(super) enum Given {
    Path { path: PathBuf, may_descend: bool },
    Pair(GivenPair),
}

/// Two sides whose languages the caller has stated.
#[derive(Clone, Debug)]
pub(super) struct GivenPair {
    pub languages: [String; 2],
    pub sides: [Location; 2],
    pub links: Vec<Location>,
}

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

    /// Parses the words of one `--pair`: `LANG:FILE LANG:FILE`, and `links:FILE` once, or twice
    /// for the two directions. Words without a prefix that follow are paths of further corpora.
    pub fn parse_pair(words: &[impl AsRef<str>]) -> Result<Vec<Self>> {
        let (mut sides, mut links, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for word in words.iter().map(AsRef::as_ref) {
            match word.split_once(':').filter(|(prefix, _)| is_prefix(prefix)) {
                Some((_, "")) => return Err(pair_usage(&format!("`{word}` names no file"))),
                Some(("links", file)) => links.push(Path::new(file)),
                Some((language, file)) => sides.push((language, Path::new(file))),
                None if sides.len() == 2 => others.push(Self::path(word)),
                None => return Err(pair_usage(&format!("`{word}` names no language"))),
            }
        }
        let sides = sides.try_into().map_err(|_| pair_usage("it takes exactly two languages"))?;
        if links.len() > 2 {
            return Err(pair_usage("it takes one link file, or one for each direction"));
        }
        Ok(std::iter::once(Self::files(sides, &links)).chain(others).collect())
    }

    /// Sentence pairs in memory, in the order of `languages`. Summaries call them `name`.
    pub fn memory<S: AsRef<str>>(
        name: &str,
        languages: [&str; 2],
        pairs: impl IntoIterator<Item = (S, S)>,
    ) -> Self {
        Self::in_memory(name, languages, pairs.into_iter().map(|(a, b)| (a, b, [])), false)
    }

    /// Like [`Self::memory`], with word links. A link `(i, j)` joins word `i` of the first
    /// sentence to word `j` of the second, counting space-separated words from 0.
    pub fn linked_memory<S: AsRef<str>, L: AsRef<[(usize, usize)]>>(
        name: &str,
        languages: [&str; 2],
        pairs: impl IntoIterator<Item = (S, S, L)>,
    ) -> Self {
        Self::in_memory(name, languages, pairs.into_iter(), true)
    }

    fn files(sides: [(&str, &Path); 2], links: &[&Path]) -> Self {
        Self(Given::Pair(GivenPair {
            languages: sides.map(|(language, _)| language.to_owned()),
            sides: sides.map(|(_, path)| Location::File(path.to_owned())),
            links: links.iter().map(|&path| Location::File(path.to_owned())).collect(),
        }))
    }

    /// Writes the pairs out as files in memory, so that they take the same road as any others.
    fn in_memory<S: AsRef<str>, L: AsRef<[(usize, usize)]>>(
        name: &str,
        languages: [&str; 2],
        pairs: impl Iterator<Item = (S, S, L)>,
        linked: bool,
    ) -> Self {
        let mut files = [const { String::new() }; 3];
        for (first, second, links) in pairs {
            files[0] += &first.as_ref().replace('\n', " ");
            files[1] += &second.as_ref().replace('\n', " ");
            for (i, j) in links.as_ref() {
                let _ = write!(files[2], "{i}-{j} ");
            }
            files.iter_mut().for_each(|file| file.push('\n'));
        }
        let [first, second, links] =
            files.map(|text| Location::Memory { name: name.to_owned(), text: text.into() });
        Self(Given::Pair(GivenPair {
            languages: languages.map(str::to_owned),
            sides: [first, second],
            links: Vec::from_iter(linked.then_some(links)),
        }))
    }
}

/// A single letter is a Windows drive.
fn is_prefix(text: &str) -> bool {
    text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

fn pair_usage(problem: &str) -> Error {
    Error::Request(format!("--pair: {problem}; write --pair en:FILE de:FILE [links:FILE]"))
}
