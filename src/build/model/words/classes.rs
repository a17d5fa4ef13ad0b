//! Classes of words that have like neighbours: much like parts of speech, in any language.

use std::iter::zip;

use rayon::prelude::*;

use crate::index::words::WordClass;

const CLUSTERS: usize = WordClass::CLUSTERS;

/// The centres are fitted to so many of the commonest words. The other words join the nearest.
const FITTED_WORDS: usize = 4096;

const ROUNDS: usize = 8;

/// How often each word with a class of its own stands to a word's left, then to its right.
pub(super) type Profile = [f32; 2 * WordClass::SINGLE_WORDS];

/// For each dimension of a [`Profile`], its value in each cluster.
type Centres = [[f32; CLUSTERS]; 2 * WordClass::SINGLE_WORDS];

/// The cluster of each word, by k-means on the roots of its shares. `profiles` hold counts.
pub(super) fn cluster(mut profiles: Vec<Profile>) -> Vec<usize> {
    profiles.par_iter_mut().for_each(|profile| {
        for side in profile.chunks_mut(WordClass::SINGLE_WORDS) {
            let total = side.iter().sum::<f32>().max(1.0);
            side.iter_mut().for_each(|count| *count = (*count / total).sqrt());
        }
    });
    let fitted = &profiles[..profiles.len().min(FITTED_WORDS)];
    let seeds = fitted.iter().step_by(fitted.len().div_ceil(CLUSTERS).max(1));
    let mut centres = centres_of(zip(seeds, 0..));
    for _ in 0..ROUNDS {
        centres = centres_of(zip(fitted, nearest(fitted, &centres)));
    }
    nearest(&profiles, &centres)
}

/// The mean direction of each cluster's members.
fn centres_of<'a>(members: impl Iterator<Item = (&'a Profile, usize)>) -> Centres {
    let mut centres: Centres = [[0.0; _]; _];
    for (profile, cluster) in members {
        zip(&mut centres, profile).for_each(|(dimension, value)| dimension[cluster] += value);
    }
    for cluster in 0..CLUSTERS {
        let squares: f32 = centres.iter().map(|dimension| dimension[cluster].powi(2)).sum();
        let length = squares.sqrt().max(f32::MIN_POSITIVE);
        centres.iter_mut().for_each(|dimension| dimension[cluster] /= length);
    }
    centres
}

fn nearest(profiles: &[Profile], centres: &Centres) -> Vec<usize> {
    let nearest = |profile: &Profile| {
        let mut cosines = [0.0; CLUSTERS];
        for (value, dimension) in zip(profile, centres) {
            zip(&mut cosines, dimension).for_each(|(cosine, centre)| *cosine += value * centre);
        }
        (0..CLUSTERS).max_by(|&a, &b| f32::total_cmp(&cosines[a], &cosines[b])).unwrap_or(0)
    };
    profiles.par_iter().map(nearest).collect()
}
