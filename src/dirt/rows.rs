//! Fills a list that is shown in order of score from paths that are known in order of merit.

use itertools::Itertools;

use super::reading::List;

/// The rows that most people read.
const HEAD: usize = 10;
/// The length up to which a list goes on below them.
pub(super) const LENGTH: usize = 40;

/// Adds to a list of likely paraphrases from `spares`, which come best first.
///
/// A spare may take an empty row of the first ten, but never pushes a likely one out of them.
pub(super) fn fill(list: &mut List, mut spares: List) {
    // A low score in the first ten would shut out every later spare that has a higher one.
    let floor = lowest_of_head(list);
    let empty_rows = HEAD.saturating_sub(list.len());
    list.extend(spares.extract_if(.., |spare| spare.1 >= floor).take(empty_rows));
    list.extend(spares.drain(..HEAD.saturating_sub(list.len()).min(spares.len())));

    let floor = lowest_of_head(list);
    let empty_rows = LENGTH.saturating_sub(list.len());
    list.extend(spares.into_iter().filter(|spare| spare.1 < floor).take(empty_rows));
}

fn lowest_of_head(list: &List) -> f32 {
    let scores = list.iter().map(|row| row.1);
    scores.k_largest_by(HEAD, f32::total_cmp).next_back().unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dirt::reading::Reading;

    fn list(rows: impl IntoIterator<Item = (usize, f32)>) -> List {
        rows.into_iter().map(|(path, score)| (Reading::of(path), score)).collect()
    }

    #[test]
    fn spares_fill_empty_rows_and_push_nothing_out_of_the_head() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (likely, spares) = (random.usize(..=HEAD), random.usize(..80));
            let mut list = list((0..likely + spares).map(|at| (at, random.f32())));
            let rest = list.split_off(likely);
            fill(&mut list, rest);
            list.sort_by(|a, b| b.1.total_cmp(&a.1));
            assert!((HEAD.min(likely + spares)..=LENGTH).contains(&list.len()));
            assert!(list.iter().map(|row| row.0).all_unique());
            assert_eq!(list.iter().take(HEAD).filter(|row| row.0.path() < likely).count(), likely);
        }
    }

    #[test]
    fn a_spare_with_a_low_score_waits_below_the_head() {
        let mut rows = list((0..9).map(|at| (at, 0.5)));
        fill(&mut rows, list([(9, 0.1), (10, 0.7), (11, 0.6), (12, 0.3)]));
        assert_eq!(rows[9..], list([(10, 0.7), (9, 0.1), (12, 0.3)]));
    }
}
