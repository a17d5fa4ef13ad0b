//! The manifest of format version 1.
//!
//! `bincode` stored fields by position and variants by number, so the order here never changes.

use bincode::config;
use serde::de::DeserializeOwned;

use super::{CorpusReport, Edges, Manifest, Method, Pivoting, Skipped};

const MAX_BYTES: usize = 64 << 20;

/// `None` if the `bytes` are no manifest.
pub(super) fn decode(mut bytes: &[u8]) -> Option<Manifest> {
    let rest = &mut bytes;
    Some(Manifest {
        method: variant(rest, &[Method::Pivot, Method::Dirt, Method::Cotrain])?,
        language: field(rest)?,
        pivoting: if field(rest)? { Some(pivoting(rest)?) } else { None },
        corpora: list(rest, corpus)?,
        is_sample: field(rest)?,
        phrases: field(rest)?,
        notes: field(rest)?,
        ..Manifest::default()
    })
}

fn pivoting(rest: &mut &[u8]) -> Option<Pivoting> {
    Some(Pivoting {
        languages: field(rest)?,
        max_phrase_len: field(rest)?,
        edges: variant(rest, &[Edges::Loose, Edges::Tight, Edges::Mixed])?,
        verbatim: field(rest)?,
        has_counts: field(rest)?,
        lm_order: field(rest)?,
        phrase_pairs: field(rest)?,
        pivots: field(rest)?,
        ranking: field(rest)?,
        ..Pivoting::default()
    })
}

fn corpus(rest: &mut &[u8]) -> Option<CorpusReport> {
    Some(CorpusReport {
        name: field(rest)?,
        language: field(rest)?,
        format: field(rest)?,
        pairs_read: field(rest)?,
        pairs_used: field(rest)?,
        skipped: list(rest, skipped)?,
        links: field(rest)?,
        ..CorpusReport::default()
    })
}

fn skipped(rest: &mut &[u8]) -> Option<Skipped> {
    Some(Skipped { reason: field(rest)?, count: field(rest)?, first_line: field(rest)? })
}

fn field<T: DeserializeOwned>(rest: &mut &[u8]) -> Option<T> {
    bincode::serde::decode_from_std_read(rest, config::standard().with_limit::<MAX_BYTES>()).ok()
}

fn variant<T: Copy>(rest: &mut &[u8], variants: &[T]) -> Option<T> {
    variants.get(field::<usize>(rest)?).copied()
}

fn list<T>(rest: &mut &[u8], item: fn(&mut &[u8]) -> Option<T>) -> Option<Vec<T>> {
    (0..field::<u64>(rest)?).map(|_| item(rest)).collect()
}
