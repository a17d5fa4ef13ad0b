//! Which phrases may be terms: the frequent short ones.

use std::ops::Range;

use hashbrown::HashMap;

use super::grammar::GrammarWords;
use crate::index::graph::PhraseId;
use crate::index::words::{Word, WordFlags};
use crate::index::{Index, Tables};
use crate::parallel::{chunks, map_in_order};
use crate::store::Checked;
use crate::{Progress, Result, Stage};

/// Only the most frequent phrases are compared, as the worst groups are among them.
const MAX_CANDIDATES: usize = 100_000;

const MAX_WORDS: usize = 3;
const TRUNK_LETTERS: usize = 4;
const PHRASES_PER_TASK: usize = 1 << 16;

/// A phrase that may be a term.
pub(super) struct Term {
    pub id: PhraseId,
    /// Its occurrences beside the pivot language that has the most.
    pub count: f32,
    /// Its occurrences beside all pivot languages: c(e).
    pub total: f32,
    pub words: Vec<Word>,
    /// Its text in folded case.
    pub key: String,
    /// The first letters of the key, which derived words mostly share. The first participle prefix
    /// is removed before, wherever it stands, as the "ge" of "aufgelöst" is.
    pub trunk: String,
    /// False for a fragment, such as "the folder". That is never listed, but it shows that a longer
    /// pair is a repeat.
    pub is_whole: bool,
}

pub(super) type Terms = HashMap<PhraseId, Term>;

pub(super) fn find(index: &Index, tables: &Tables, progress: &dyn Progress) -> Result<Terms> {
    let phrases = tables.phrasebook.phrases.len();
    progress.stage(Stage::FindingTerms, Some(phrases as u64));
    let scan = |(): &mut (), ids: Range<usize>| {
        progress.step(ids.len() as u64)?;
        let counted = ids.filter_map(|id| counted(tables, id as PhraseId).transpose());
        index.checked(counted.collect::<Checked<Vec<_>>>())
    };
    let by_total = |a: &Counted, b: &Counted| b.total.total_cmp(&a.total).then(a.id.cmp(&b.id));
    let mut frequent = Vec::new();
    map_in_order(
        chunks(phrases, PHRASES_PER_TASK),
        || (),
        scan,
        |found| {
            frequent.extend(found);
            if frequent.len() > MAX_CANDIDATES {
                frequent.select_nth_unstable_by(MAX_CANDIDATES, by_total);
                frequent.truncate(MAX_CANDIDATES);
            }
            Ok(())
        },
    )?;
    let grammar = index.checked(GrammarWords::find(tables))?;
    let terms = frequent.into_iter().map(|it| Ok((it.id, term(tables, &grammar, it)?)));
    index.checked(terms.collect())
}

struct Counted {
    id: PhraseId,
    count: f32,
    total: f32,
}

/// `None` if the phrase is too long for a term.
fn counted(tables: &Tables, id: PhraseId) -> Checked<Option<Counted>> {
    let phrase = tables.phrasebook.phrases.get(id)?;
    if phrase.words.count() > MAX_WORDS {
        return Ok(None);
    }
    let (mut count, mut total) = (0_f32, 0.0);
    phrase.details(|_, own| (count, total) = (count.max(own), total + own))?;
    Ok(Some(Counted { id, count, total }))
}

fn term(
    tables: &Tables,
    grammar: &GrammarWords,
    Counted { id, count, total }: Counted,
) -> Checked<Term> {
    let (code, mut words, mut key) =
        (tables.phrasebook.phrases.get(id)?.words, Vec::new(), String::new());
    tables.words.traits.of(code, &mut words)?;
    tables.vocabulary().key(code, &mut key)?;
    let may_be_edge = |word: &Word| {
        !grammar.anywhere.contains(&word.id)
            && !word.is(WordFlags::ADVERB)
            && (words.len() == 1 || !grammar.particles.contains(&word.id))
    };
    let barred = WordFlags::PUNCTUATION | WordFlags::NUMBER | WordFlags::NEGATION;
    let is_whole = words.first().into_iter().chain(words.last()).all(may_be_edge)
        && !words.iter().any(|word| word.is(barred))
        && !key.ends_with('-');
    let participle_prefix = tables.phrasebook.profile.participle_prefix.unwrap_or_default();
    let trunk = key.replacen(participle_prefix, "", 1).chars().take(TRUNK_LETTERS).collect();
    Ok(Term { id, count, total, words, key, trunk, is_whole })
}
