//! Writes an index of finished lists alone, for the methods that have no pivots.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use crate::Result;
use crate::index::graph::{Code, KeyPart, KeysSpool, Phrase, PhraseId, table};
use crate::index::listings::{EVIDENCE, SURE};
use crate::index::lists::{self, Extent, List, Ranked};
use crate::index::phrasebook::SOURCE_WORDS;
use crate::index::spelling::write_spelling;
use crate::index::{Destination, Manifest};
use crate::lang::{Interner, Tokenizer, Vocabulary, fields};
use crate::parallel::checkpoint;
use crate::store::{RecordsSpool, Scratch, Sections, varint};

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
    let (scratch, mut sections) = (Scratch::unlimited(), Sections::default());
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

    let mut keys = KeysSpool::new(&scratch);
    keys.append(key_part(tokenizer, &sorted)?)?;
    keys.finish(&mut sections)?;

    let vocabulary = vocabulary(&manifest.language, listings)?;
    vocabulary.store(&mut sections, SOURCE_WORDS);
    write_spelling(&vocabulary, &mut sections)?;

    let mut phrases = RecordsSpool::new(&scratch)?;
    let mut finished = RecordsSpool::new(&scratch)?;
    let mut evidence = RecordsSpool::new(&scratch)?;
    let mut sure = RecordsSpool::new(&scratch)?;
    for (at, Keyed { key, listing, .. }) in sorted.iter().enumerate() {
        checkpoint()?;
        let mut record = phrase_record(&vocabulary, listing)?;
        if sorted.get(at + 1).is_some_and(|next| next.key == *key) {
            Phrase::mark_variant(&mut record);
        }
        phrases.push(&record)?;
        let [list, reasons, marks] = list_records(listing, &ids);
        finished.push(&list)?;
        evidence.push(&reasons)?;
        sure.push(&marks)?;
    }
    phrases.finish(&mut sections, table::PHRASES)?;
    finished.finish(&mut sections, lists::TABLE)?;
    evidence.finish(&mut sections, EVIDENCE)?;
    sure.finish(&mut sections, SURE)?;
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
fn key_part(tokenizer: Tokenizer, sorted: &[Keyed]) -> Result<KeyPart> {
    let mut claims = BTreeMap::new();
    for (Keyed { key: own, listing, .. }, id) in sorted.iter().zip(0 as PhraseId..) {
        checkpoint()?;
        let aliases = listing.aliases.iter().map(|alias| (key(tokenizer, alias), false));
        for (key, is_own) in aliases.chain([(own.clone(), true)]) {
            let claim = (is_own, listing.count, Reverse(id));
            claims.entry(key).and_modify(|best| *best = claim.max(*best)).or_insert(claim);
        }
    }
    let mut part = KeyPart::new();
    for (key, (_, _, Reverse(id))) in claims {
        checkpoint()?;
        part.insert(key.as_bytes(), id)?;
    }
    Ok(part)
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

fn phrase_record(vocabulary: &Vocabulary, listing: &Listing) -> Result<Vec<u8>> {
    let (mut code, mut record) = (Vec::new(), Vec::new());
    for word in fields(&listing.phrase) {
        Code::push(&mut code, vocabulary.find(word)?.as_slice());
    }
    Phrase::write(&mut record, Code(&code), 0, [(0, listing.count as f32)].into_iter());
    Ok(record)
}

/// The finished list, the evidence of its rows, and which of them are sure.
fn list_records(listing: &Listing, ids: &[PhraseId]) -> [Vec<u8>; 3] {
    let total: f32 = listing.paraphrases.iter().map(|listed| listed.score).sum();
    let row = |listed: &Listed| Ranked {
        phrase: ids[listed.target as usize],
        score: listed.score,
        probability: listed.score / total,
    };
    let mut rows: Vec<_> = listing.paraphrases.iter().map(row).collect();
    let by_id: BTreeMap<_, _> =
        rows.iter().map(|row| row.phrase).zip(&listing.paraphrases).collect();
    rows.sort_unstable_by(Ranked::order);
    let [mut list, mut evidence, mut marks] = <[Vec<u8>; 3]>::default();
    List { extent: Extent::All, rows: &rows }.write(&mut list);
    for listed in rows.iter().map(|row| by_id[&{ row.phrase }]) {
        varint::put_bytes(&mut evidence, listed.evidence.as_bytes());
        marks.push(listed.is_sure.into());
    }
    [list, evidence, marks]
}
