//! Pairs the translations that two catalogues have for the same message.

use std::sync::Arc;

use hashbrown::HashMap;
use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3;

use super::entry::{Entry, INVALID, UNTRANSLATED};
use super::format::UnitFormat;
use crate::Result;
use crate::corpus::file::{BadLines, Encoding, Location};
use crate::lang::markup::plain;

const UNMATCHED: &str = "missing in the source language";

/// The messages of one file that are translated from one language into one other.
#[derive(Clone, Debug)]
pub(crate) struct Catalogue {
    pub location: Location,
    pub format: UnitFormat,
    /// Those of the originals and of the translations, as the file states them.
    pub languages: [String; 2],
    /// Whether the originals are identifiers, such as `menu.file.open`.
    pub has_keys: bool,
    /// How many messages were sampled, and how many of them differ from their originals.
    pub messages: usize,
    pub reworded: usize,
}

/// How a catalogue's originals lead to the source language.
#[derive(Clone, Debug)]
pub(crate) struct Join {
    pub texts: Arc<SourceTexts>,
    /// Whether the originals are in the source language too, and serve where a text is missing.
    pub originals_serve: bool,
}

/// What the source language's catalogues say for each message.
#[derive(Debug, Default)]
pub(crate) struct SourceTexts {
    pub files: Vec<Location>,
    /// By the message's [`Entry::keys`]. `None` if it is known to have no text, or several.
    by_key: HashMap<u128, Option<Box<str>>>,
}

impl Join {
    /// The source language's text for `entry` and its own translation, or the reason to skip it.
    pub(super) fn pair<'a>(&'a self, entry: &'a Entry) -> Result<[&'a str; 2], &'static str> {
        let source = match entry.keys().find_map(|key| self.texts.by_key.get(&key)) {
            Some(text) => text.as_deref(),
            None => {
                (self.originals_serve && !entry.has_key_for_original()).then(|| entry.original())
            }
        };
        match source {
            _ if entry.is_copy() => Err(UNTRANSLATED),
            Some(source) => Ok([source, entry.translation()]),
            None => Err(UNMATCHED),
        }
    }
}

impl SourceTexts {
    /// `is_translated` says that the catalogue's originals are text in another language.
    pub fn add(
        &mut self,
        Catalogue { location, format, languages, .. }: &Catalogue,
        is_translated: bool,
        encoding: Option<Encoding>,
    ) -> Result<()> {
        let (mut messages, mut reworded) = (0, 0);
        let (mut bad_lines, mut lacking) = (BadLines::default(), Vec::new());
        format.parse(location, encoding, &mut |entry| {
            if !entry.is_in(languages) {
                return true;
            }
            let (text, is_copy) = (entry.translation(), entry.is_copy());
            let line = if text.contains(INVALID) { Err(text.as_bytes()) } else { Ok(text) };
            let is_foreign = is_copy && (is_translated || entry.has_key_for_original());
            messages += 1;
            if bad_lines.admit(entry.line, line).is_none() || entry.skip.is_some() || is_foreign {
                lacking.extend(entry.keys());
                return true;
            }
            reworded += usize::from(!is_copy);
            for key in entry.keys() {
                let known = self.by_key.entry(key).or_insert_with(|| Some(text.into()));
                known.take_if(|known| **known != *text);
            }
            true
        })?;
        // If most originals were reworded, they are in another language and cannot fill a gap.
        for key in lacking.into_iter().filter(|_| reworded > messages / 2) {
            self.by_key.entry(key).or_default();
        }
        self.files.push(location.clone());
        bad_lines.check(&location.path())
    }
}

impl Entry {
    fn original(&self) -> &str {
        &self.texts[0].1
    }

    fn translation(&self) -> &str {
        &self.texts[1].1
    }

    /// What names the message for people: its context, else its id, else an original that is a key.
    pub(super) fn label(&self) -> &str {
        let context = self.context.split('\0').next().filter(|it| !it.is_empty());
        let is_keyed = || self.id.is_empty() && self.has_key_for_original();
        context.unwrap_or_else(|| if is_keyed() { self.original() } else { &self.id })
    }

    /// Hashes that are the same for one message in every language: with its id, and then without.
    fn keys(&self) -> impl Iterator<Item = u128> {
        [self.id.as_str(), ""].into_iter().dedup().map(|id| {
            let mut hasher = Xxh3::new();
            for part in [id, "\0", &self.context, "\0", self.original()] {
                hasher.update(part.as_bytes());
            }
            hasher.digest128()
        })
    }

    /// Whether the translator has left the original's words as they are.
    fn is_copy(&self) -> bool {
        if self.has_key_for_original() {
            return self.original() == self.translation();
        }
        let [original, translation] = [self.original(), self.translation()].map(|it| plain(it, ""));
        let letters =
            |text| str::chars(text).filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase);
        letters(&original).eq(letters(&translation))
    }

    pub(super) fn has_key_for_original(&self) -> bool {
        is_key(self.original())
    }
}

/// Whether `text` is an identifier such as `menu.open`, `SAVE_AS` or `saveAs`, and not `Re_name`.
fn is_key(text: &str) -> bool {
    let has_one_case = !text.contains(char::is_uppercase) || !text.contains(char::is_lowercase);
    let joins_words = |&[a, b, joint, c, d]: &[u8; 5]| {
        [a, b, c, d].iter().all(u8::is_ascii_alphanumeric)
            && match joint {
                b'.' | b':' => true,
                b'_' => has_one_case,
                _ => joint.is_ascii_uppercase() && text.starts_with(char::is_lowercase),
            }
    };
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._:-".contains(&byte))
        && text.starts_with(char::is_alphabetic)
        && text.as_bytes().array_windows().any(joins_words)
}

/// As [`is_key`], and also for what is doubtful by itself: `sign-in`, `Title2`, `SaveAs`, `404`.
pub(super) fn may_be_key(text: &str) -> bool {
    let is_seam = |&[left, right]: &[u8; 2]| {
        right.is_ascii_digit()
            || b".-".contains(&left) && right.is_ascii_alphabetic()
            || (left.is_ascii_lowercase() || left == b'_') && right.is_ascii_uppercase()
    };
    is_key(text)
        || text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-+".contains(&byte))
            && text.as_bytes().get(1..).is_some_and(|rest| rest.array_windows().any(is_seam))
}
