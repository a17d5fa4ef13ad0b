//! A small index for shipping: the answers of a default dump, and nothing to rank with.

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::spool::ListingsSpool;
use crate::index::graph::PhraseId;
use crate::index::lists::Ranked;
use crate::index::{Destination, Index, Manifest, Packing, Phrasebook, Pivoting, Relation};
use crate::lang::{Vocabulary, WordId};
use crate::parallel::{cancellable, checkpoint, chunks, try_map_in_order};
use crate::rank::pair::Relations;
use crate::rank::{QueryOptions, Ranker};
use crate::store::{Checked, Container, Sections, would_replace};
use crate::{EntryOptions, Error, Progress, Result, Stage};

const PHRASES_PER_TASK: usize = 4096;

/// What to pack. Set what you need, and take the rest from `..Default::default()`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PackOptions {
    /// The most bytes. The rows with the lowest scores are left out until the rest fit.
    pub size: Option<u64>,
    /// Pairs that a person has refused. See [`QueryOptions::rejected`].
    pub rejected: Vec<(String, String)>,
}

/// What [`pack`] has written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Packed {
    /// What it holds.
    pub packing: Packing,
    /// The rows that did not fit.
    pub left_out: u64,
    /// Its size in bytes.
    pub size: u64,
}

#[derive(Clone, Copy)]
struct Row {
    phrase: PhraseId,
    paraphrase: Ranked,
    relation: Relation,
}

/// Writes an index that has only the rows of a default dump of `index`.
///
/// It answers queries and dumps. It can't explain, weigh a sentence or rank in another way.
///
/// # Errors
///
/// If `index` has no pivots, or is the `destination`, or if not one row fits.
pub fn pack(
    index: &Index,
    options: &PackOptions,
    destination: impl Into<Destination>,
    progress: &dyn Progress,
) -> Result<Packed> {
    let (destination, source) = (destination.into(), index.manifest());
    if would_replace(destination.path(), index.path()) {
        let problem = "this is the index to pack, so it is not replaced; name another file";
        return Err(Error::index(destination.path(), problem));
    }
    destination.check(source.method, source.is_sample)?;
    cancellable(progress, || {
        let mut rows = index.while_unchanged(|| likely_rows(index, options, progress))?;
        let (all, mut min_score) = (rows.len(), EntryOptions::DEFAULT_MIN_SCORE);
        progress.stage(Stage::WritingIndex, None);
        loop {
            let packing = Packing { rows: rows.len() as u64, min_score };
            let (manifest, mut sections) =
                index.while_unchanged(|| store(index, &rows, packing))?;
            manifest.store(&mut sections);
            let size = Container::len(&sections);
            let Some(limit) = options.size.filter(|&limit| size > limit) else {
                let (size, left_out) = (destination.write(&manifest, sections)?, all - rows.len());
                return Ok(Packed { packing, left_out: left_out as u64, size });
            };
            // Fewer rows share fewer words, so this comes down to the limit from above.
            let fitting = (0.99 * rows.len() as f64 * limit as f64 / size as f64) as usize;
            min_score = keep_best(&mut rows, fitting).ok_or_else(|| {
                Error::Limit(format!("not one row fits in {limit} bytes; raise `size`"))
            })?;
        }
    })
}

/// The rows of a default dump, in its order.
fn likely_rows(index: &Index, options: &PackOptions, progress: &dyn Progress) -> Result<Vec<Row>> {
    let (tables, mut rows) = (index.tables("packing")?, Vec::new());
    let (min_score, rejected) = (Some(EntryOptions::DEFAULT_MIN_SCORE), options.rejected.clone());
    let query = QueryOptions { min_score, rejected, ..Default::default() };
    let rank = |(ranker, relations): &mut (Ranker, Relations), phrases: std::ops::Range<usize>| {
        let mut rows = Vec::new();
        for phrase in phrases.start as PhraseId..phrases.end as PhraseId {
            for &paraphrase in ranker.rank(phrase)? {
                let relation = relations.between(phrase, paraphrase.phrase)?.unwrap_or_default();
                rows.push(Row { phrase, paraphrase, relation });
            }
        }
        progress.advance(phrases.len() as u64);
        Ok(rows)
    };
    let phrases = tables.phrasebook.phrases.len();
    progress.stage(Stage::Ranking, Some(phrases as u64));
    try_map_in_order(
        chunks(phrases, PHRASES_PER_TASK),
        || Ok((Ranker::new(index, &query)?, Relations::new(tables))),
        |state, phrases| index.checked(rank(state, phrases)),
        |more| {
            rows.extend(more);
            Ok(())
        },
    )?;
    Ok(rows)
}

/// Keeps at most `count` rows, and returns their least score. `None` if none is left.
fn keep_best(rows: &mut Vec<Row>, count: usize) -> Option<f32> {
    let scores = |rows: &[Row]| rows.iter().map(|row| row.paraphrase.score).collect_vec();
    let mut all = Some(scores(rows)).filter(|all| count < all.len())?;
    let too_low = *all.select_nth_unstable_by(count, |a, b| b.total_cmp(a)).1;
    rows.retain(|row| row.paraphrase.score > too_low);
    scores(rows).into_iter().min_by(f32::total_cmp)
}

/// The packed index for some `rows` of `index`.
fn store(index: &Index, rows: &[Row], packing: Packing) -> Result<(Manifest, Sections)> {
    let phrasebook = index.phrasebook();
    let phrases = index.checked(phrases_of(phrasebook, rows))?;
    let words = index.checked(words_of(phrasebook, &phrases))?;
    let old = &phrasebook.vocabulary;
    let counted = words.iter().map(|&id| Ok((old.word(id)?, old.count(id)?))).collect();
    let counted: Vec<_> = index.checked(counted)?;
    let (vocabulary, new_ids) = Vocabulary::new(old.tokenizer(), counted)?;
    let new_word: HashMap<_, _> = std::iter::zip(words, new_ids).collect();
    let new_phrase = |old: PhraseId| phrases.partition_point(|&it| it < old) as PhraseId;

    let (mut spool, mut keys, mut rest) = (ListingsSpool::new(), Vec::new(), rows);
    for (&id, new_id) in phrases.iter().zip(0..) {
        checkpoint()?;
        let phrase = index.checked(phrasebook.phrases.get(id))?;
        let words = phrase.words.map(|word| new_word[&word]).collect_vec();
        let own;
        (own, rest) = rest.split_at(rest.iter().take_while(|row| row.phrase == id).count());
        let renumbered = own.iter().map(|&Row { paraphrase, relation, .. }| {
            (Ranked { phrase: new_phrase(paraphrase.phrase), ..paraphrase }, relation)
        });
        spool.push(&words, index.checked(phrase.count())?, phrase.has_variant, renumbered)?;
        let mut key = String::new();
        vocabulary.key(words, &mut key)?;
        keys.push((key, new_id));
    }
    keys.dedup_by(|variant, usual| variant.0 == usual.0);

    let source = index.manifest().clone();
    let pivoting = source.pivoting.clone().map(|it| Pivoting { lm_order: None, examples: 0, ..it });
    let manifest =
        Manifest { pivoting, packing: Some(packing), phrases: phrases.len() as u64, ..source };
    Ok((manifest, spool.finish(&vocabulary, &keys)?))
}

/// The phrases of `rows` in order, with all that differ from them only in case or spacing. Without
/// those, a query for "turkey" would find "Turkey".
fn phrases_of(phrasebook: &Phrasebook, rows: &[Row]) -> Checked<Vec<PhraseId>> {
    let (phrases, mut found) = (&phrasebook.phrases, Vec::new());
    for id in
        rows.iter().flat_map(|row| [row.phrase, row.paraphrase.phrase]).sorted_unstable().dedup()
    {
        if found.last() < Some(&id) {
            let mut usual = id;
            while usual > 0 && phrases.get(usual - 1)?.has_variant {
                usual -= 1;
            }
            found.extend(usual..=phrases.last_variant(id)?);
        }
    }
    Ok(found)
}

/// The words of `phrases`, each in all its cases.
fn words_of(phrasebook: &Phrasebook, phrases: &[PhraseId]) -> Checked<Vec<WordId>> {
    let (vocabulary, mut used) = (&phrasebook.vocabulary, HashSet::new());
    for &phrase in phrases {
        used.extend(phrasebook.phrases.get(phrase)?.words);
    }
    let usual = |word| vocabulary.find_usual(vocabulary.word(word)?);
    let used: HashSet<_> = used.into_iter().map(usual).collect::<Checked<_>>()?;
    let if_used = |word| usual(word).map(|it| used.contains(&it).then_some(word)).transpose();
    vocabulary.ids().filter_map(if_used).collect()
}
