//! Which of the proposed edits go together into each rewrite.

use std::iter::repeat_n;

use fastrand::Rng;
use hashbrown::HashSet;
use itertools::Itertools;

use super::edit::Rewrite;
use super::propose::Proposal;

/// Each edit was judged beside the original words, so this many of those stay between two edits.
const GAP: usize = 2;

/// The draws in a round for each rewrite that is wanted, as some come out as repeats.
const RETRIES: usize = 4;

/// An edit is drawn in proportion to this power of its score.
const SCORE_POWER: i32 = 12;

/// The first draws are among the edits with this share of the best one's score.
const STRONG_SHARE: f32 = 0.95;

/// In the first draws, a rewrite must reach this share of the best edit's score. So a second edit
/// is added only if it is very likely right.
const SAFE: f32 = 0.9;

/// What every rewrite must keep to.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub max_edits: usize,
    /// For the product of its edits' scores.
    pub min_score: f32,
}

/// Up to `count` distinct rewrites. They begin with the strong edits, and go on to weaker ones and
/// riskier combinations when those run out.
pub(super) fn rewrites(
    sentence: &str,
    proposals: &[Proposal],
    count: usize,
    limits: Limits,
    mut random: Rng,
) -> Vec<Rewrite> {
    let Limits { max_edits, min_score } = limits;
    let good = proposals.iter().filter(|proposal| proposal.edit.score >= min_score);
    let all = good.sorted_by(|a, b| b.edit.score.total_cmp(&a.edit.score)).collect_vec();
    let Some(best) = all.first() else { return Vec::new() };
    let strong =
        &all[..all.partition_point(|one| one.edit.score >= best.edit.score * STRONG_SHARE)];
    let strict = Limits { min_score: min_score.max(best.edit.score * SAFE), ..limits };
    let first = repeat_n((strong, Some(strict)), count * RETRIES);
    let others = [strong, &all].into_iter().flat_map(|it| repeat_n((it, None), count * RETRIES));
    let drawn = first.chain(others).map(|(pool, strict)| {
        let max_edits = random.usize(1..=max_edits.min(all.len()));
        draw_edits(pool, strict.unwrap_or(Limits { max_edits, min_score }), &mut random)
    });
    // Adds the single edits that the draws have missed.
    let single = all.iter().map(|&proposal| vec![proposal]);

    let mut seen = HashSet::new();
    let made = drawn.chain(single).map(|edits| apply(sentence, &edits));
    let is_new = |rewrite: &Rewrite| rewrite.text != sentence && seen.insert(rewrite.text.clone());
    made.filter(is_new).take(count).collect()
}

/// Draws edits that keep their distance, and orders them from left to right.
fn draw_edits<'p>(
    proposals: &[&'p Proposal],
    limits: Limits,
    random: &mut Rng,
) -> Vec<&'p Proposal> {
    // Weighted sampling without replacement (Efraimidis and Spirakis 2006).
    let mut delay =
        |proposal: &Proposal| -random.f32().ln() / proposal.edit.score.powi(SCORE_POWER);
    let timed = proposals.iter().map(|&proposal| (delay(proposal), proposal));
    let in_order = timed.sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, proposal)| proposal);

    let (mut taken, mut score) = (HashSet::new(), 1.0);
    let apart = in_order.filter(|Proposal { tokens, edit }| {
        let mut near = tokens.start.saturating_sub(GAP)..tokens.end + GAP;
        let fits = score * edit.score >= limits.min_score && !near.any(|it| taken.contains(&it));
        if fits {
            taken.extend(tokens.clone());
            score *= edit.score;
        }
        fits
    });
    apart.take(limits.max_edits).sorted_by_key(|proposal| proposal.tokens.start).collect()
}

fn apply(sentence: &str, proposals: &[&Proposal]) -> Rewrite {
    let (mut text, mut copied) = (String::new(), 0);
    for Proposal { edit, .. } in proposals {
        text.extend([&sentence[copied..edit.span.start], &edit.replacement]);
        copied = edit.span.end;
    }
    text.push_str(&sentence[copied..]);
    let edits = proposals.iter().map(|proposal| proposal.edit.clone()).collect_vec();
    Rewrite { text, score: edits.iter().map(|edit| edit.score).product(), edits }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rewrite::Edit;

    #[test]
    fn rewrites_are_distinct_and_their_edits_few_and_apart() {
        let sentence = "abcdefghijkl";
        for seed in 0..200 {
            let mut random = Rng::with_seed(seed);
            let mut proposal = |number: usize| {
                let start = random.usize(..11);
                let span = start..start + random.usize(1..=2);
                let edit = Edit {
                    span: span.clone(),
                    replacement: number.to_string(),
                    score: random.f32(),
                };
                Proposal { tokens: span, edit }
            };
            let proposals: Vec<_> = (0..seed as usize % 8).map(&mut proposal).collect();
            let (count, max_edits) = (random.usize(1..9), random.usize(1..4));
            let min_score = random.f32() / 2.0;
            let good = proposals.iter().filter(|it| it.edit.score >= min_score).count();

            let found =
                rewrites(sentence, &proposals, count, Limits { max_edits, min_score }, random);
            assert!((count.min(good)..=count).contains(&found.len()));
            assert!(found.iter().map(|rewrite| &rewrite.text).all_unique());
            for Rewrite { edits, score, .. } in found {
                assert!(score >= min_score - f32::EPSILON);
                assert!((1..=max_edits).contains(&edits.len()));
                assert!(edits.windows(2).all(|pair| pair[0].span.end + GAP <= pair[1].span.start));
            }
        }
    }
}
