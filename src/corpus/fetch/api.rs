//! Asks the OPUS API which file holds a corpus in two languages.
//!
//! The API compares names and codes exactly, so what the user typed is matched here.

use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::Agent;

use super::codes;
use crate::lang::language_matches;
use crate::net::{Failure, accepted, read_body, retry, send};
use crate::{Error, Progress, Result};

/// One downloadable file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct OpusFile {
    corpus: String,
    version: String,
    source: String,
    target: String,
    pub url: String,
    /// In KiB. This and the next are a number, or an empty string.
    size: Value,
    alignment_pairs: Value,
}

impl OpusFile {
    /// Made only of characters that cannot lead out of a folder, whatever the server sent.
    pub fn file_name(&self) -> String {
        let name = format!("{}-{}.{}-{}.zip", self.corpus, self.version, self.source, self.target);
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_");
        name.trim_start_matches(['.', '-']).to_owned()
    }

    pub fn bytes(&self) -> Option<u64> {
        self.size.as_u64()?.checked_mul(1024)
    }

    pub fn pairs(&self) -> Option<u64> {
        self.alignment_pairs.as_u64()
    }

    fn has_languages(&self, [a, b]: [&str; 2]) -> bool {
        let has = |a, b| language_matches(a, &self.source) && language_matches(b, &self.target);
        has(a, b) || has(b, a)
    }
}

pub(super) struct Api<'a> {
    pub agent: Agent,
    pub url: &'a str,
    pub corpus: &'a str,
    pub source: &'a str,
    pub progress: &'a dyn Progress,
}

impl Api<'_> {
    /// The file of the wanted corpus that pairs the source with `pivot`.
    pub fn find(&self, pivot: &str) -> Result<OpusFile> {
        let Self { corpus, source, .. } = *self;
        let [source_code, pivot_code] = [source, pivot].map(codes::opus_code);
        let capitalised = match corpus.split_at_checked(1) {
            Some((initial, rest)) => initial.to_uppercase() + &rest.to_lowercase(),
            None => corpus.to_owned(),
        };
        // Asked for no corpus, the API is slower, but lists all that have the languages.
        let mut others = Vec::new();
        for spelling in [Some(corpus), Some(&capitalised), None].into_iter().dedup() {
            others = self.listings(spelling, [&source_code, &pivot_code])?;
            if let Some(listing) = self.take_wanted(&mut others) {
                return Ok(listing);
            }
        }
        let advice = match self.languages_of_corpus()? {
            Some((name, languages)) => match self.by_own_codes(&name, &languages, pivot)? {
                Ok(listing) => return Ok(listing),
                Err(advice) => advice,
            },
            None if others.is_empty() => "check the name and the language codes".to_owned(),
            None => {
                let mut names = others.iter().map(|it| &it.corpus).sorted().dedup();
                format!("for these languages it has {}", names.join(", "))
            }
        };
        Err(Error::Request(format!(
            "OPUS has no corpus \"{corpus}\" for {source} and {pivot}; {advice}"
        )))
    }

    /// The corpus' name as OPUS spells it, and its languages, if there is such a corpus.
    fn languages_of_corpus(&self) -> Result<Option<(String, Vec<String>)>> {
        let typed = self.corpus;
        let languages = self.languages(typed, None)?;
        if !languages.is_empty() {
            return Ok(Some((typed.to_owned(), languages)));
        }
        let names: Vec<String> = self.ask("corpora", &[("corpora", "True")])?;
        let name = names.into_iter().find(|name| name.eq_ignore_ascii_case(typed));
        name.map(|name| self.languages(&name, None).map(|languages| (name, languages))).transpose()
    }

    /// Looks under the codes that the corpus itself uses. The inner error says what it has instead.
    fn by_own_codes(
        &self,
        corpus: &str,
        languages: &[String],
        pivot: &str,
    ) -> Result<Result<OpusFile, String>> {
        let source = self.source;
        let mut advice = None;
        for source in codes::matches(source, languages) {
            let partners = self.languages(corpus, Some(source))?;
            for pivot in codes::matches(pivot, &partners) {
                let mut listings = self.listings(Some(corpus), [source, pivot])?;
                if let Some(listing) = self.take_wanted(&mut listings) {
                    return Ok(Ok(listing));
                }
            }
            let others = codes::alternatives(pivot, &partners);
            advice.get_or_insert(format!("{corpus} pairs {source} with {others}"));
        }
        Ok(
            Err(advice
                .unwrap_or(format!("{corpus} has {}", codes::alternatives(source, languages)))),
        )
    }

    fn take_wanted(&self, listings: &mut Vec<OpusFile>) -> Option<OpusFile> {
        let named = listings.extract_if(.., |it| it.corpus.eq_ignore_ascii_case(self.corpus));
        // `pt` itself before `pt_br`.
        named.min_by_key(|it| it.source.len() + it.target.len())
    }

    /// The files of plain text for two languages, in one corpus or in all.
    fn listings(&self, corpus: Option<&str>, mut languages: [&str; 2]) -> Result<Vec<OpusFile>> {
        languages.sort_unstable();
        let mut query = Vec::from_iter(corpus.map(|corpus| ("corpus", corpus)));
        query.extend([
            ("source", languages[0]),
            ("target", languages[1]),
            ("preprocessing", "moses"),
        ]);
        let mut listings: Vec<OpusFile> = self.ask("corpora", &query)?;
        listings.retain(|listing| listing.has_languages(languages));
        Ok(listings)
    }

    /// The codes that a corpus has, or those that it pairs with `source`.
    fn languages(&self, corpus: &str, source: Option<&str>) -> Result<Vec<String>> {
        let mut query = vec![("languages", "True"), ("corpus", corpus)];
        query.extend(source.map(|source| ("source", source)));
        self.ask("languages", &query)
    }

    /// The list that the API gives under `key`, for the latest versions.
    fn ask<T: DeserializeOwned>(&self, key: &str, query: &[(&str, &str)]) -> Result<Vec<T>> {
        let Self { url: api, corpus, .. } = *self;
        retry(&format!("look up \"{corpus}\" at {api}"), self.progress, || {
            let request = self.agent.get(api).query_pairs(query.iter().copied());
            let response = accepted(send(request.query("version", "latest"), self.progress)?)?;
            let body = read_body(response.into_body(), self.progress)?;
            let list = serde_json::from_slice(&body)
                .and_then(|answer: Value| Vec::deserialize(&answer[key]));
            list.map_err(|cause| {
                Failure::Permanent(format!("the answer is not an OPUS API's ({cause})"))
            })
        })
    }
}
