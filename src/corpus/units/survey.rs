//! A first look into a file, for the languages that it has.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::entry::Entry;
use super::format::UnitFormat;
use super::join::{Catalogue, may_be_key};
use super::selection::Unit;
use crate::Result;
use crate::corpus::file::{BadLines, Encoding, Location};
use crate::corpus::language::Languages;

/// So many messages show whether a catalogue's originals are keys.
const MESSAGES_SAMPLED: usize = 200;

/// Fewer originals that look like keys may be chance.
const MIN_KEYS: usize = 4;

/// The sampled messages in one pair of languages.
#[derive(Default)]
struct Counts {
    messages: usize,
    /// Those whose originals may be keys.
    keys: usize,
    reworded: usize,
}

impl UnitFormat {
    /// The pairs of languages that share a unit, the source being one if it can.
    /// It stops once `enough` says so, given the pairs and the number of units so far.
    pub fn language_pairs(
        self,
        location: &Location,
        encoding: Option<Encoding>,
        wanted: &Languages,
        enough: impl Fn(&BTreeSet<[String; 2]>, u64) -> bool,
    ) -> Result<BTreeSet<[String; 2]>> {
        let (mut pairs, mut units) = (BTreeSet::new(), 0);
        let mut previous = Vec::new();
        self.parse(location, encoding, &mut |entry| {
            let languages = entry.texts.into_iter().map(|(language, _)| language).collect_vec();
            if languages != previous {
                let anchor = languages.iter().position(|it| wanted.is_source(it)).unwrap_or(0);
                let others = languages.iter().filter(|&other| *other != languages[anchor]);
                pairs.extend(others.map(|other| [languages[anchor].clone(), other.clone()]));
                previous = languages;
            }
            units += 1;
            !enough(&pairs, units)
        })?;
        Ok(pairs)
    }

    /// The catalogues of a PO, MO or XLIFF file. Only XLIFF can have several.
    pub fn catalogues(
        self,
        location: &Location,
        encoding: Option<Encoding>,
    ) -> Result<Vec<Catalogue>> {
        let mut counts = BTreeMap::<[String; 2], Counts>::new();
        self.parse(location, encoding, &mut |Entry { texts, skip, .. }| {
            let Some([(from, original), (to, text)]) = texts.into_iter().collect_array() else {
                return true;
            };
            let counts = counts.entry([from, to]).or_default();
            counts.messages += 1;
            counts.keys += usize::from(may_be_key(&original));
            counts.reworded += usize::from(skip.is_none() && text != original);
            !self.is_gettext() || counts.messages < MESSAGES_SAMPLED
        })?;
        let catalogue = |(languages, Counts { messages, keys, reworded })| Catalogue {
            location: location.clone(),
            format: self,
            languages,
            has_keys: keys >= MIN_KEYS && 3 * keys > 2 * messages,
            messages,
            reworded,
        };
        Ok(counts.into_iter().map(catalogue).collect())
    }
}

impl Catalogue {
    /// Fails if reading the whole file would.
    pub fn verify(&self, encoding: Option<Encoding>) -> Result<()> {
        let mut bad_lines = BadLines::default();
        let mut check = |Entry { line, texts, skip, .. }| {
            let sentences = texts.into_iter().map(|it| it.1).collect_array().unwrap_or_default();
            let _ = Unit { line, sentences, skip, ..Unit::default() }.check(&mut bad_lines);
            true
        };
        self.format.parse(&self.location, encoding, &mut check)?;
        bad_lines.check(&self.location.path())
    }
}
