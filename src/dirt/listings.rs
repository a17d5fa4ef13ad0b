//! Turns lists of similar paths into what an index holds.

use itertools::Itertools;
use rayon::prelude::*;

use super::english;
use super::inflect::Inflector;
use super::profile::Profile;
use super::rows::List;
use super::similarity::slot_similarity;
use super::templates::Template;
use crate::index::{Listed, Listing};

/// The most fillers that `--explain` shows for a slot.
const FILLERS_SHOWN: usize = 8;

/// A listing for both readings of each template that has a list or is in one.
pub fn listings(templates: &[Template], lists: &[List], forms: &Inflector) -> Vec<Listing> {
    let mut is_needed = lists.iter().map(|list| !list.is_empty()).collect_vec();
    lists.iter().flatten().for_each(|&(reading, _)| is_needed[reading / 2] = true);
    let needed = is_needed.into_iter().positions(|is_needed| is_needed).collect_vec();
    let position =
        |reading: usize| 2 * needed.partition_point(|&path| path < reading / 2) + reading % 2;

    let both_readings = |&path: &usize| {
        let template = &templates[path];
        let aliases = english::aliases(&template.path, template.wording, forms);
        let reversed = aliases.iter().map(|alias| english::reversed(alias)).collect();
        let mut listings = [(0, aliases), (1, reversed)].map(|(flip, aliases)| Listing {
            phrase: template.phrases[flip].clone(),
            count: template.count,
            aliases,
            paraphrases: Vec::new(),
        });
        for &(reading, score) in &lists[path] {
            let theirs = &templates[reading / 2].slots;
            let shared = [0, 1].map(|slot| {
                shared_fillers(&template.slots[slot], &theirs[slot ^ (reading % 2)], forms)
            });
            for (flip, listing) in listings.iter_mut().enumerate() {
                listing.paraphrases.push(Listed {
                    target: position(reading ^ flip) as u32,
                    score,
                    evidence: format!("X {}\nY {}", shared[flip], shared[1 - flip]),
                });
            }
        }
        listings
    };
    needed.par_iter().flat_map_iter(both_readings).collect()
}

/// The similarity of two slots, and the fillers that give most of it.
fn shared_fillers(ours: &Profile, theirs: &Profile, forms: &Inflector) -> String {
    let mut shared =
        ours.shared(theirs).map(|(word, ours, theirs)| (word, ours + theirs)).collect_vec();
    shared.sort_by(|a, b| b.1.total_cmp(&a.1));
    let words = shared.iter().take(FILLERS_SHOWN).map(|filler| forms.base(filler.0)).format(", ");
    let more = match shared.len().saturating_sub(FILLERS_SHOWN) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    format!("{:.4}: {words}{more}", slot_similarity(ours, theirs))
}
