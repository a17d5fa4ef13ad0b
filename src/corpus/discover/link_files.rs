//! Gives link files to the texts that they belong to.

use itertools::Itertools;

use super::classify::{File, FileRole};
use super::form::Form;
use super::names::{LinkName, Stem, strip_compression};
use super::search::Search;
use super::unused::Unused;
use crate::corpus::links::LinkOrder;
use crate::corpus::read::{Content, LinkFile, Text};

/// Adds to each text the best links that there are for it.
pub(super) fn add_links(forms: &mut [Form], files: &[File], search: &mut Search) {
    let mut offered = vec![Vec::new(); forms.len()];
    let by_name = (0..forms.len()).into_group_map_by(|&at| forms[at].stem.key.clone());
    for file in files {
        let FileRole::Links(kind) = file.role else { continue };
        let owners = match by_name.get(&file.stem.key) {
            _ if file.stem.key.is_empty() => owners(0..forms.len(), file, forms, search, true),
            Some(named) => owners(named.iter().copied(), file, forms, search, false),
            None => Vec::new(),
        };
        if owners.is_empty() {
            search.cannot_place(file, "links for no one text that was found");
        }
        for owner in owners {
            offered[owner].push((kind, file));
        }
    }
    for (form, mut offered) in forms.iter_mut().zip(offered) {
        offered.sort_by_key(|(kind, file)| {
            (*kind, file.location.container().is_some(), file.location.file_name().len())
        });
        let takes_links = matches!(&form.content, Content::Pairs(text, links)
            if links.is_empty() && text.takes_links());
        let chosen = if takes_links { choose(&offered) } else { Vec::new() };
        for (_, file) in &offered {
            let (kind, reason) = match chosen.first() {
                Some((_, used)) => {
                    (Unused::Duplicate, format!("{} has the links", used.location.file_name()))
                }
                None if takes_links => (Unused::Problem, "links in one direction only".into()),
                None => (Unused::Duplicate, "its text has links already, or takes none".into()),
            };
            search.pass_over(file.location.path(), kind, reason);
        }
        let links = chosen.into_iter().map(|(kind, file)| LinkFile {
            location: file.location.clone(),
            presumed: presumed_order(kind, &file.stem, form, search),
        });
        let links = links.collect_vec();
        if let Content::Pairs(_, own) = &mut form.content {
            own.extend(links);
        }
    }
}

/// Those `candidates` that are forms of the one corpus that `file` belongs to. That is the corpus of
/// its name or, if it `is_nameless`, the only one in its folder or at all.
pub(super) fn owners(
    candidates: impl Iterator<Item = usize> + Clone,
    file: &File,
    forms: &[Form],
    search: &Search,
    is_nameless: bool,
) -> Vec<usize> {
    let archive = file.location.container().map(|(archive, _)| archive);
    let is_beside = |form: &Form| {
        form.folder.as_ref() == Some(&file.folder)
            && (archive.is_none() || archive == form.content.main_location().file())
    };
    let has_name = |form: &Form| form.stem.key == file.stem.key;
    // The strictest test comes first. The first that any form passes decides.
    let tests: [&dyn Fn(&Form) -> bool; 4] = [
        &|form| is_beside(form) && has_name(form),
        &|form| is_beside(form) && is_nameless,
        &|form| has_name(form) && archive.is_none(),
        &|_| is_nameless && archive.is_none(),
    ];
    let passing = |test: &&dyn Fn(&Form) -> bool| {
        let passes = |&at: &usize| test(&forms[at]) && file.stem.allows(&forms[at].languages);
        candidates.clone().filter(passes).collect_vec()
    };
    let mut owners = tests.iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default();
    let are_one = |owners: &[usize]| {
        owners.iter().all(|&at| forms[at].is_same_corpus(&forms[owners[0]]) || at == owners[0])
    };
    if !are_one(&owners) {
        owners.retain(|&at| forms[at].orient(&search.wanted).is_some());
    }
    if are_one(&owners) { owners } else { Vec::new() }
}

/// One symmetrised file, else two directions. `offered` is sorted best first.
fn choose<'a>(offered: &[(LinkName, &'a File)]) -> Vec<(LinkName, &'a File)> {
    let plain_name = |file: &File| strip_compression(&file.location.file_name()).to_owned();
    let opposite = |&(kind, file): &(LinkName, &File)| {
        offered.iter().copied().find(|&(other_kind, other)| {
            let differs = match kind {
                LinkName::Directional => plain_name(other) != plain_name(file),
                _ => {
                    file.stem.pair.is_some()
                        && other.stem.pair.is_some()
                        && other.stem.pair != file.stem.pair
                }
            };
            other_kind == kind && differs
        })
    };
    let single = offered.iter().find(|it| it.0 < LinkName::Directional && opposite(it).is_none());
    let both = || offered.iter().find_map(|one| Some(vec![*one, opposite(one)?]));
    single.map(|one| vec![*one]).or_else(both).unwrap_or_default()
}

/// The order that the names of a link file and its text suggest.
fn presumed_order(kind: LinkName, stem: &Stem, form: &Form, search: &Search) -> Option<LinkOrder> {
    if matches!(kind, LinkName::Moses | LinkName::MosesOther) {
        let foreign = form.languages.iter().find(|language| !search.wanted.is_source(language))?;
        return Some(form.order_with_first(foreign));
    }
    match (stem.pair.as_ref().or(form.stem.pair.as_ref()), &form.content) {
        (Some([first, _]), _) => Some(form.order_with_first(first)),
        (None, Content::Pairs(Text::Rows(..), _)) => Some(LinkOrder::SourceFirst),
        _ => None,
    }
}
