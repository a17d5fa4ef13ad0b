//! The last step: renumbers the phrases that are kept, and writes the graph's tables and keys.

use std::ops::Range;

use super::Job;
use super::by_phrase::AllPhrases;
use super::by_pivot::{PivotEdge, Shared, SharedPivot};
use super::groups::Groups;
use super::kept::Kept;
use crate::Result;
use crate::Stage;
use crate::index::graph::{
    Code, Edge, EdgeList, EdgeWeight, KeyPart, KeysSpool, PackedKeys, Phrase, Pivot, table,
};
use crate::store::varint::Reader;
use crate::store::{Buckets, Checked, Ragged, Records, RecordsSpool, Rows, Sections, Shuffle};

pub(super) fn write(job: &Job, phrases: &AllPhrases, shared: Shared) -> Result<Sections> {
    job.begin(Stage::JoiningTables, 2);
    // The phrases of each chunk, by their numbers among all phrases.
    let (starts, mut sections) = (&phrases.shard_starts, Sections::default());
    let ranges: Vec<_> =
        job.shards.chunks().map(|shards| starts[shards.start]..starts[shards.end]).collect();
    let edges = write_pivots(job, &shared, &ranges, &mut sections)?;
    drop(shared.pivots);
    write_phrases(job, phrases, &shared.phrases, &ranges, &edges, &mut sections)?;
    Ok(sections)
}

/// Writes the pivots, and sends each edge back to the range of its phrase.
fn write_pivots(
    job: &Job,
    shared: &Shared,
    ranges: &[Range<u32>],
    sections: &mut Sections,
) -> Result<Shuffle> {
    let mut pivots = RecordsSpool::new(job.work.scratch);
    let mut edges = Shuffle::new(job.work.scratch);
    job.work.map_in_order(
        "edges",
        0..shared.pivots.len(),
        || job.work.buckets(ranges.len()),
        |buckets, chunk| {
            Ok((Ragged::from(pivot_records(shared, chunk, ranges, buckets)?), buckets.seal()?))
        },
        |(records, run)| {
            // A worker needs only the edges.
            if !job.work.is_worker() {
                pivots.append(&records)?;
            }
            edges.push(run)
        },
    )?;
    pivots.finish(sections, table::PIVOTS)?;
    Ok(edges)
}

/// The records of one chunk of pivots. Their edges go into `buckets`, as a phrase, a pivot and a weight.
fn pivot_records(
    shared: &Shared,
    chunk: usize,
    ranges: &[Range<u32>],
    buckets: &mut Buckets,
) -> Checked<Rows<u8>> {
    let (first, bytes) = &shared.pivots[chunk];
    let mut reader = Reader(bytes);
    let (mut records, mut edges) = (Rows::<u8>::default(), Vec::new());
    while !reader.is_empty() {
        let SharedPivot { name, total, translations } = SharedPivot::read(&mut reader)?;
        let id = first + records.len() as u32;
        edges.clear();
        for &PivotEdge { phrase, count_for_phrase, count_for_pivot, quality } in translations {
            let to = shared.phrases.rank(phrase);
            edges.push(Edge { to, weight: EdgeWeight { count: count_for_pivot, quality } });
            let out = buckets.shard(ranges.partition_point(|range| range.end <= phrase));
            out.extend_from_slice(bytemuck::bytes_of(&[to, id]));
            EdgeWeight { count: count_for_phrase, quality }.write(out);
        }
        let (language, words) = (name[0], Code(&name[1..]));
        Pivot::write(&mut records.items, language, words, total, &edges);
        records.end_row();
    }
    Ok(records)
}

fn write_phrases(
    job: &Job,
    all: &AllPhrases,
    kept: &Kept,
    ranges: &[Range<u32>],
    edges: &Shuffle,
    sections: &mut Sections,
) -> Result<()> {
    let mut phrases = RecordsSpool::new(job.work.scratch);
    let mut phrase_edges = RecordsSpool::new(job.work.scratch);
    let mut keys = KeysSpool::new(job.work.scratch);
    job.work.map_in_order(
        "tables",
        ranges.iter().enumerate(),
        Groups::default,
        |groups, (number, range)| {
            let lists =
                edge_lists(edges, number, kept.rank(range.start)..kept.rank(range.end), groups)?;
            let (records, part) = records_and_keys(job, &all.records[number], kept, range.clone())?;
            Ok((Ragged::from(records), Ragged::from(lists), PackedKeys::from(part)))
        },
        |(records, lists, part)| {
            phrases.append(&records)?;
            phrase_edges.append(&lists)?;
            keys.append(part)
        },
    )?;
    phrases.finish(sections, table::PHRASES)?;
    phrase_edges.finish(sections, table::PHRASE_EDGES)?;
    keys.finish(sections)
}

/// A record for each of `phrases`, with its edges to its pivots.
fn edge_lists(
    edges: &Shuffle,
    shard: usize,
    phrases: Range<u32>,
    groups: &mut Groups<Edge>,
) -> Result<Rows<u8>> {
    edges.visit(shard, |records| {
        let mut reader = Reader(records);
        while !reader.is_empty() {
            let [phrase, to]: [u32; 2] = reader.value()?;
            groups.push(
                (phrase - phrases.start) as usize,
                Edge { to, weight: EdgeWeight::read(&mut reader)? },
            );
        }
        Ok(())
    })?;
    groups.sort(phrases.len());
    let mut lists = Rows::<u8>::default();
    for phrase in 0..phrases.len() {
        EdgeList::write(&mut lists.items, groups.group(phrase));
        lists.end_row();
    }
    Ok(lists)
}

/// The kept phrases of `range`, whose records are `all`. Of those with one key, the FST has only the first.
fn records_and_keys(
    job: &Job,
    all: &Records,
    kept: &Kept,
    range: Range<u32>,
) -> Result<(Rows<u8>, KeyPart)> {
    let mut records = Rows::<u8>::default();
    let mut part = KeyPart::new();
    let (mut key, mut previous_key, mut previous_start) = (String::new(), String::new(), None);
    for phrase in range.clone().filter(|&phrase| kept.contains(phrase)) {
        let record = all.get((phrase - range.start) as usize)?;
        key.clear();
        job.corpora.source.key(Phrase::read(record)?.words, &mut key)?;
        match previous_start {
            Some(start) if key == previous_key => Phrase::mark_variant(&mut records.items[start..]),
            _ => part.insert(key.as_bytes(), kept.rank(phrase))?,
        }
        std::mem::swap(&mut key, &mut previous_key);
        previous_start = Some(records.items.len());
        records.push(record);
    }
    Ok((records, part))
}
