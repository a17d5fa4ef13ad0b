//! Writes an index of finished lists alone, for the methods that have no pivots.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::spool::ListingsSpool;
use crate::Result;
use crate::index::graph::PhraseId;
use crate::index::listings::EVIDENCE;
use crate::index::lists::Ranked;
use crate::index::{Destination, Manifest, Relation};
use crate::lang::{Interner, Tokenizer, Vocabulary, fields};
use crate::parallel::checkpoint;
use crate::store::{RecordsSpool, Scratch, varint};

/// A phrase and its paraphrases.
#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    /// As it is printed.
    pub phrase: String,
    /// Of several phrases with one key or alias, the most frequent is found first.
    pub count: u64,
    /// Other ways to ask for it.
    pub aliases: Vec<String>,
    pub paraphrases: Vec<Listed>,
}

/// One paraphrase in a [`Listing`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Listed {
    /// The position of its own listing.
    pub target: u32,
    /// Above 0, and higher is better.
    pub score: f32,
    /// Whether it is very likely right. Other rows are only related, and a dump holds them back.
    pub is_sure: bool,
    /// The lines of its explanation.
    pub evidence: String,
}

/// Writes an index of `listings`, sets the number of phrases in `manifest`, and returns the size.
pub(crate) fn write_listings(
    destination: &Destination,
    manifest: &mut Manifest,
    listings: &[Listing],
) -> Result<u64> {
    let tokenizer = Tokenizer::new(&manifest.language, false);
    let mut sorted = listings
        .iter()
        .enumerate()
        .map(|(position, listing)| Keyed {
            key: key(tokenizer, &listing.phrase),
            position,
            listing,
        })
        .collect_vec();
    sorted.sort_by(|a, b| a.key.cmp(&b.key).then(b.listing.count.cmp(&a.listing.count)));
    let mut ids = vec![0; listings.len()];
    sorted.iter().zip(0..).for_each(|(keyed, id)| ids[keyed.position] = id);

    let vocabulary = vocabulary(&manifest.language, listings)?;
    let (mut spool, mut evidence) =
        (ListingsSpool::new(), RecordsSpool::new(&Scratch::unlimited()));
    for (at, Keyed { key, listing, .. }) in sorted.iter().enumerate() {
        checkpoint()?;
        let words = fields(&listing.phrase).filter_map(|word| vocabulary.find(word).transpose());
        let (words, rows): (Vec<_>, _) = (words.try_collect()?, rows(listing, &ids));
        let has_variant = sorted.get(at + 1).is_some_and(|next| next.key == *key);
        let relation =
            |it: &Listed| if it.is_sure { Relation::Equivalent } else { Relation::Related };
        let related = rows.iter().map(|&(row, listed)| (row, relation(listed)));
        spool.push(&words, listing.count as f32, has_variant, related)?;
        let mut reasons = Vec::new();
        rows.iter().for_each(|(_, it)| varint::put_bytes(&mut reasons, it.evidence.as_bytes()));
        evidence.push(&reasons)?;
    }
    let mut sections = spool.finish(&vocabulary, &keys(tokenizer, &sorted))?;
    evidence.finish(&mut sections, EVIDENCE)?;
    manifest.phrases = listings.len() as u64;
    destination.write(manifest, sections)
}

/// A listing with its key, and its position as it was given.
struct Keyed<'a> {
    key: String,
    position: usize,
    listing: &'a Listing,
}

fn key(tokenizer: Tokenizer, phrase: &str) -> String {
    let mut key = String::new();
    tokenizer.key(phrase, &mut key);
    key
}

/// Gives each key to the phrase with the best claim: its own key before an alias, then the most
/// frequent, then the first.
fn keys(tokenizer: Tokenizer, sorted: &[Keyed]) -> Vec<(String, PhraseId)> {
    let mut claims = BTreeMap::new();
    for (Keyed { key: own, listing, .. }, id) in sorted.iter().zip(0 as PhraseId..) {
        let aliases = listing.aliases.iter().map(|alias| (key(tokenizer, alias), false));
        for (key, is_own) in aliases.chain([(own.clone(), true)]) {
            let claim = (is_own, listing.count, Reverse(id));
            claims.entry(key).and_modify(|best| *best = claim.max(*best)).or_insert(claim);
        }
    }
    claims.into_iter().map(|(key, (_, _, Reverse(id)))| (key, id)).collect()
}

/// A verbatim vocabulary, so that phrases print as they were given.
fn vocabulary(language: &str, listings: &[Listing]) -> Result<Vocabulary> {
    let (mut words, mut counts) = (Interner::default(), Vec::new());
    for word in listings.iter().flat_map(|listing| fields(&listing.phrase)) {
        let id = words.intern(word) as usize;
        counts.resize(words.len(), 0);
        counts[id] += 1;
    }
    Ok(Vocabulary::new(Tokenizer::new(language, true), words.words().zip(counts))?.0)
}

/// The listing's paraphrases, best first. `ids` has the phrase of each position.
fn rows<'a>(listing: &'a Listing, ids: &[PhraseId]) -> Vec<(Ranked, &'a Listed)> {
    let total: f32 = listing.paraphrases.iter().map(|listed| listed.score).sum();
    let row = |listed @ &Listed { target, score, .. }: &'a Listed| {
        (Ranked { phrase: ids[target as usize], score, probability: score / total }, listed)
    };
    listing.paraphrases.iter().map(row).sorted_by(|a, b| Ranked::order(&a.0, &b.0)).collect()
}
