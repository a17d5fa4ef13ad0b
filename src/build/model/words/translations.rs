//! The matrix of source words by the foreign stems that translate them.

use hashbrown::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::subspace::SparseRow;
use crate::build::read::PivotLanguage;
use crate::index::graph::{Edge, Graph, LanguageId, PhraseId};
use crate::lang::{IndexSet, Profile, WordId};
use crate::store::Checked;

/// The pivots that are read for each word, from the most frequent.
const MAX_PIVOTS: usize = 64;

/// Further stems share columns, which bounds memory however many languages there are.
const MAX_COLUMNS: u32 = 1 << 18;

/// A foreign word. A pivot of several counts as its rarest.
type Translation = (LanguageId, WordId);

/// For each of the first words, the phrase that is that word alone.
pub(super) fn phrases_of_words(graph: &Graph, words: usize) -> Checked<Vec<Option<PhraseId>>> {
    let as_word = |id: PhraseId| {
        let word = graph.phrases.get(id).map(|phrase| phrase.words.exactly_one().ok());
        word.map(|word| Some((word?.index(), id)).filter(|&(word, _)| word < words)).transpose()
    };
    let ids = (0..graph.phrases.len() as PhraseId).into_par_iter();
    let mut phrases = vec![None; words];
    for (word, id) in ids.filter_map(as_word).collect::<Checked<Vec<_>>>()? {
        phrases[word] = Some(id);
    }
    Ok(phrases)
}

/// A row of length 1 for each of the `phrases`, and the number of columns.
pub(super) fn translation_matrix(
    graph: &Graph,
    languages: &[PivotLanguage],
    phrases: &[Option<PhraseId>],
) -> Checked<(Vec<SparseRow>, usize)> {
    let translations =
        |phrase: &Option<_>| phrase.map_or(Ok(Vec::new()), |it| translations(graph, it));
    let counts: Vec<_> = phrases.par_iter().map(translations).collect::<Checked<_>>()?;
    let (columns, column_count) = number_stems(counts.iter().flatten().map(|it| it.0), languages)?;
    let by_column = |counts: Vec<(Translation, f32)>| {
        let cells = counts.into_iter().map(|(translation, count)| (columns[&translation], count));
        let merge =
            |a: (_, f32), b: (_, f32)| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) };
        cells.sorted_by_key(|&(column, _)| column).coalesce(merge).collect()
    };
    let mut rows: Vec<_> = counts.into_par_iter().map(by_column).collect();
    weigh(&mut rows, column_count);
    Ok((rows, column_count))
}

/// A phrase's main translations, with their counts.
fn translations(graph: &Graph, phrase: PhraseId) -> Checked<Vec<(Translation, f32)>> {
    let by_count =
        |a: &Edge, b: &Edge| a.weight.count.total_cmp(&b.weight.count).then(a.to.cmp(&b.to));
    let mut counts = Vec::new();
    for edge in graph.pivots_of(phrase)?.k_largest_relaxed_by(MAX_PIVOTS, by_count) {
        let pivot = graph.pivot(edge.to)?;
        counts.extend(
            WordId::rarest(pivot.words).map(|word| ((pivot.language, word), edge.weight.count)),
        );
    }
    Ok(counts)
}

/// The column of each translation's stem, and how many columns there are.
fn number_stems(
    translations: impl Iterator<Item = Translation>,
    languages: &[PivotLanguage],
) -> Checked<(HashMap<Translation, u32>, usize)> {
    let stemmers =
        languages.iter().map(|language| Profile::of(&language.code).stemmer()).collect_vec();
    let (mut numbers, mut stems) = (HashMap::new(), IndexSet::default());
    for (language, word) in translations.unique() {
        let text = languages[usize::from(language)].vocabulary.word(word)?.to_lowercase();
        let stem = match &stemmers[usize::from(language)] {
            Some(stemmer) => stemmer.stem(&text).into_owned(),
            None => text,
        };
        numbers
            .insert((language, word), stems.insert_full((language, stem)).0 as u32 % MAX_COLUMNS);
    }
    Ok((numbers, stems.len().min(MAX_COLUMNS as usize)))
}

/// Turns counts into positive pointwise mutual information, smoothed as by Levy, Goldberg and Dagan
/// (2015), and scales each row to a length of 1.
fn weigh(rows: &mut [SparseRow], column_count: usize) {
    let mut totals = vec![0.0_f32; column_count];
    rows.iter().flatten().for_each(|&(column, count)| totals[column as usize] += count);
    totals.iter_mut().for_each(|total| *total = (*total * total.sqrt()).sqrt());
    let all: f32 = totals.iter().sum();
    rows.par_iter_mut().for_each(|row| {
        let own: f32 = row.iter().map(|&(_, count)| count).sum();
        row.retain_mut(|(column, value)| {
            let information = (*value / own * all / totals[*column as usize]).ln();
            *value = information * *value / (*value + 1.0);
            information > 0.0
        });
        let length = row.iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
        row.iter_mut().for_each(|(_, value)| *value /= length.max(f32::MIN_POSITIVE));
    });
}
