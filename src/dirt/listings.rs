//! Turns lists of similar paths into what an index holds.

use itertools::Itertools;
use rayon::prelude::*;

use super::english;
use super::features::FeatureVector;
use super::inflect::Inflector;
use super::reading::{Reading, Selection};
use super::similarity::slot_similarity;
use super::templates::Template;
use crate::Result;
use crate::build::finish::{Listed, Listing};
use crate::parallel::checkpoint;

/// The most fillers that an explanation shows for a slot.
const FILLERS_SHOWN: usize = 8;

/// A listing for both readings of each template that has a list or is in one.
pub(super) fn listings(
    templates: &[Template],
    lists: &[Selection],
    forms: &Inflector,
) -> Result<Vec<Listing>> {
    let rows = lists.iter().enumerate().flat_map(|(own, list)| {
        list.rows.iter().flat_map(move |(reading, _)| [own, reading.path()])
    });
    let needed = rows.sorted_unstable().dedup().collect_vec();
    let position = |reading: Reading| {
        reading.renumbered(needed.partition_point(|&path| path < reading.path())).index() as u32
    };

    let both_readings = |&path: &usize| {
        checkpoint()?;
        let template = &templates[path];
        let aliases = english::aliases(&template.path, template.wording, forms);
        let reversed = aliases.iter().map(|alias| english::reversed(alias)).collect();
        let mut listings = [(0, aliases), (1, reversed)].map(|(flip, aliases)| Listing {
            phrase: template.phrases[flip].clone(),
            count: template.count,
            aliases,
            paraphrases: Vec::new(),
        });
        for &(reading, score) in &lists[path].rows {
            let [x, y] = &template.slots;
            let theirs = templates[reading.path()].slots_reversed_if(reading.is_reversed());
            let (x, y) = (shared_fillers(x, theirs[0], forms), shared_fillers(y, theirs[1], forms));
            let is_sure = lists[path].sure.contains(&reading);
            let row = |reading, x: &str, y: &str| Listed {
                target: position(reading),
                score,
                is_sure,
                evidence: format!("X {x}\nY {y}"),
            };
            listings[0].paraphrases.push(row(reading, &x, &y));
            listings[1].paraphrases.push(row(reading.reversed(), &y, &x));
        }
        Ok(listings)
    };
    Ok(needed.par_iter().map(both_readings).collect::<Result<Vec<_>>>()?.into_flattened())
}

/// The similarity of two slots, and the fillers that give most of it.
fn shared_fillers(ours: &FeatureVector, theirs: &FeatureVector, forms: &Inflector) -> String {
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
