//! Asks the OPUS API which file holds a corpus in two languages.

use itertools::Itertools;
use serde::Deserialize;
use ureq::Agent;

use super::Fetch;
use super::client::{Failure, retry};
use crate::text::language_matches;
use crate::{Error, Result};

#[derive(Deserialize)]
struct Answer {
    corpora: Vec<Listing>,
}

/// One downloadable file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Listing {
    corpus: String,
    version: String,
    source: String,
    target: String,
    pub url: String,
    /// A number, or an empty string.
    alignment_pairs: serde_json::Value,
}

impl Listing {
    /// Made only of characters that cannot lead out of a folder, whatever the server sent.
    pub fn file_name(&self) -> String {
        let name = format!("{}-{}.{}-{}.zip", self.corpus, self.version, self.source, self.target);
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_");
        name.trim_start_matches(['.', '-']).to_owned()
    }

    pub fn pairs(&self) -> Option<u64> {
        self.alignment_pairs.as_u64()
    }

    fn has_languages(&self, [a, b]: [&str; 2]) -> bool {
        let has = |a, b| language_matches(a, &self.source) && language_matches(b, &self.target);
        has(a, b) || has(b, a)
    }
}

/// The file of the wanted corpus that pairs the source with `pivot`.
pub(super) fn find(agent: &Agent, fetch: &Fetch, pivot: &str) -> Result<Listing> {
    let mut languages = [fetch.source.as_str(), pivot].map(opus_code);
    languages.sort();
    let languages = languages.each_ref().map(String::as_str);
    let capitalised = match fetch.corpus.split_at_checked(1) {
        Some((initial, rest)) => initial.to_uppercase() + &rest.to_lowercase(),
        None => fetch.corpus.clone(),
    };
    let mut available = Vec::new();
    // The API minds case. Asked for no corpus, it is slower, but lists all that have the languages.
    for spelling in [Some(&fetch.corpus), Some(&capitalised), None].into_iter().dedup() {
        let mut listings = match ask(agent, &fetch.api, spelling, languages) {
            Err(_) if spelling.is_none() => Vec::new(),
            listings => listings?,
        };
        listings.retain(|listing| listing.has_languages(languages));
        available = listings.iter().map(|it| it.corpus.clone()).sorted().dedup().collect();
        let named = listings.into_iter().filter(|it| it.corpus.eq_ignore_ascii_case(&fetch.corpus));
        // `pt` itself before `pt_br`.
        if let Some(listing) = named.min_by_key(|it| it.source.len() + it.target.len()) {
            return Ok(listing);
        }
    }
    let advice = match available.is_empty() {
        true => "check the name and the language codes".to_owned(),
        false => format!("for these languages it has {}", available.join(", ")),
    };
    let Fetch { corpus, source, .. } = fetch;
    Err(Error::Request(format!("OPUS has no corpus `{corpus}` for {source} and {pivot}; {advice}")))
}

/// OPUS writes `pt_BR` for `pt-BR`.
fn opus_code(code: &str) -> String {
    match code.split_once(['-', '_']) {
        Some((language, variety)) => format!("{}_{variety}", language.to_lowercase()),
        None => code.to_lowercase(),
    }
}

fn ask(
    agent: &Agent,
    api: &str,
    corpus: Option<&String>,
    [source, target]: [&str; 2],
) -> Result<Vec<Listing>> {
    retry(api, || {
        let request = (agent.get(api))
            .query_pairs(corpus.map(|corpus| ("corpus", corpus)))
            .query_pairs([("source", source), ("target", target)])
            .query_pairs([("preprocessing", "moses"), ("version", "latest")]);
        let body = request.call()?.body_mut().read_to_vec()?;
        match serde_json::from_slice::<Answer>(&body) {
            Ok(answer) => Ok(answer.corpora),
            Err(cause) => {
                Err(Failure::Lasting(format!("the answer is not an OPUS API's ({cause})")))
            }
        }
    })
}
