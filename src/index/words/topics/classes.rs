//! Classes of words that keep the same neighbours: much like parts of speech, in any language.

use std::iter::zip;

use rayon::prelude::*;

/// The most frequent words are each a class of their own.
pub(super) const OWN_CLASSES: usize = 62;

/// The classes that the other words share.
pub(super) const CLUSTERS: usize = 32;

/// The words, from the most frequent, that shape the clusters. The rest only join them.
const FOUNDERS: usize = 4096;

const ROUNDS: usize = 8;

/// How often each word with a class of its own stands to a word's left, then to its right.
pub(super) type Profile = [f32; 2 * OWN_CLASSES];

/// For each dimension of a [`Profile`], its value in each cluster.
type Centres = [[f32; CLUSTERS]; 2 * OWN_CLASSES];

/// The cluster of each word, by k-means on the roots of its shares. `profiles` hold counts.
pub(super) fn cluster(mut profiles: Vec<Profile>) -> Vec<usize> {
    profiles.par_iter_mut().for_each(|profile| {
        for side in profile.chunks_mut(OWN_CLASSES) {
            let total = side.iter().sum::<f32>().max(1.0);
            side.iter_mut().for_each(|count| *count = (*count / total).sqrt());
        }
    });
    let founders = &profiles[..profiles.len().min(FOUNDERS)];
    let seeds = founders.iter().step_by(founders.len().div_ceil(CLUSTERS).max(1));
    let mut centres = centres_of(zip(seeds, 0..));
    for _ in 0..ROUNDS {
        centres = centres_of(zip(founders, nearest(founders, &centres)));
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
