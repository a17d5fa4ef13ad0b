//! Finds passives whose agent has another preposition than "by": "Y is solved through X".

use foldhash::HashMap;

use super::lexicon::Lexicon;
use super::path::{Path, Relation};
use super::reading::{List, Reading};
use super::similarity::{path_similarity, slot_similarity};
use super::templates::Template;

/// Each preposition, and how similar its nouns must be to the verb's subjects. "In" mostly gives
/// a place or a time, but "Y is contained in X" means "X contains Y".
const PREPOSITIONS: [(&str, f32); 3] = [("through", 0.04), ("in", 0.15), ("under", 0.15)];

/// For each template, the passives of its verb that have one of these prepositions.
pub(super) fn other_passives(templates: &[Template], lexicon: &Lexicon) -> Vec<List> {
    let numbers: HashMap<_, _> = templates.iter().map(|template| template.path).zip(0..).collect();
    let passive = |template: &Template, (preposition, min_similarity): (&str, f32)| {
        let (Path { chain, slots }, is_passive) = template.path.active();
        if chain.steps().len() > 1 || slots != [Relation::Subject, Relation::Object] {
            return None;
        }
        let slots = [Relation::Object, Relation::Preposition(lexicon.find(preposition)?)];
        let number: usize = *numbers.get(&Path { chain, slots })?;
        let ours @ [_, subjects] = template.slots_reversed_if(!is_passive);
        let theirs @ [_, agents] = templates[number].slots.each_ref();
        let similarity = path_similarity(ours, theirs);
        (similarity > 0.0 && slot_similarity(subjects, agents) >= min_similarity)
            .then_some((Reading::of(number).reversed_if(!is_passive), similarity))
    };
    let passives = |template| PREPOSITIONS.iter().filter_map(|&it| passive(template, it)).collect();
    templates.iter().map(passives).collect()
}
