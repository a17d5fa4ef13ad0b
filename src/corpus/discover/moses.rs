//! Gives link files and phrase tables to the texts that they belong to.

use std::collections::HashSet;

use itertools::Itertools;

use super::Search;
use super::classify::Role;
use super::files::File;
use super::forms::Form;
use super::names::{LinkName, Stem};
use crate::Result;
use crate::corpus::columns::split_bars;
use crate::corpus::language::canonical;
use crate::corpus::location::Head;
use crate::corpus::table::Table;
use crate::corpus::{Content, LinkFile, LinkOrder, Location, Text};
use crate::text::fields;

/// Adds to each text the best links that there are for it.
pub(super) fn add_links(forms: &mut [Form], files: &[File], search: &mut Search) {
    let mut offered = vec![Vec::new(); forms.len()];
    for file in files {
        let Role::Links(kind) = file.role else { continue };
        let owners = owners(file, forms, search, file.stem.key.is_empty());
        if owners.is_empty() {
            search.cannot_place(file, "links for no one text that was found");
        }
        for owner in owners {
            offered[owner].push((kind, file));
        }
    }
    for (form, mut offered) in forms.iter_mut().zip(offered) {
        offered.sort_by_key(|(kind, file)| {
            (*kind, file.container().is_some(), file.location.file_name().len())
        });
        let takes_links = matches!(&form.content, Content::Pairs(text, links)
            if links.is_empty() && text.takes_links());
        let chosen = if takes_links { choose(&offered) } else { Vec::new() };
        for (_, file) in &offered {
            let reason = match chosen.first() {
                Some((_, used)) => format!("{} has the links", used.location.file_name()),
                None if takes_links => "links in one direction only".to_owned(),
                None => "its text has links already, or takes none".to_owned(),
            };
            search.pass_over(file.location.path(), reason);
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

/// The forms of the one corpus that `file` belongs to: the one of its name or, if it `is_nameless`,
/// the only one in its folder or at all.
fn owners(file: &File, forms: &[Form], search: &Search, is_nameless: bool) -> Vec<usize> {
    let is_beside = |form: &Form| {
        let archive = |location: &Location| match location {
            Location::Member(member) => Some(member.archive.clone()),
            _ => None,
        };
        form.folder.as_ref() == Some(&file.folder)
            && archive(&file.location)
                .is_none_or(|it| archive(form.content.main_location()) == Some(it))
    };
    let has_name = |form: &Form| form.stem.key == file.stem.key;
    let tests: [&dyn Fn(&Form) -> bool; 4] = [
        &|form| is_beside(form) && has_name(form),
        &|form| is_beside(form) && is_nameless,
        &|form| has_name(form) && file.container().is_none(),
        &|_| is_nameless && file.container().is_none(),
    ];
    let passing = |test: &&dyn Fn(&Form) -> bool| {
        forms.iter().positions(|form| file.stem.allows(&form.languages) && test(form)).collect_vec()
    };
    let mut owners = tests.iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default();
    let are_one = |owners: &[usize]| {
        owners.iter().all(|&at| forms[at].is_same_corpus(&forms[owners[0]]) || at == owners[0])
    };
    if !are_one(&owners) {
        owners.retain(|&at| search.place(&forms[at]).is_some());
    }
    if are_one(&owners) { owners } else { Vec::new() }
}

/// One symmetrised file, else two directions. `offered` is sorted best first.
fn choose<'a>(offered: &[(LinkName, &'a File)]) -> Vec<(LinkName, &'a File)> {
    let plain_name =
        |file: &File| super::names::strip_compression(&file.location.file_name()).to_owned();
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

/// The form of a phrase table, as the same corpus as its text if that is among `texts`.
pub(super) fn table(file: &File, texts: &[Form], search: &mut Search) -> Result<Option<Form>> {
    let Role::Table(head) = &file.role else { return Ok(None) };
    let is_role = |word: &&str| {
        matches!(*word, "phrase" | "table" | "phrasetable") || word.parse::<u32>().is_ok()
    };
    let key = |key: &str| key.split('.').filter(|word| !is_role(word)).join(".");
    let beside = texts.iter().filter(|text| text.folder.as_ref() == Some(&file.folder));
    let beside = beside.cloned().collect_vec();
    let text = match beside.iter().find(|text| {
        key(&text.stem.key) == key(&file.stem.key)
            && file.stem.pair.is_some()
            && file.stem.allows(&text.languages)
    }) {
        None if key(&file.stem.key).is_empty() => {
            owners(file, &beside, search, true).first().map(|&at| &beside[at])
        }
        named => named,
    };
    let wanted = search.wanted;
    let languages = match (&file.stem.pair, text, wanted.pivots) {
        (Some(pair), ..) => pair.clone(),
        (None, Some(text), _) => order_like(text, head, search)?,
        (None, None, [pivot]) => {
            let order = search.options.link_order.unwrap_or(LinkOrder::PivotFirst);
            order.orient([wanted.source, pivot]).map(canonical)
        }
        _ => {
            search.cannot_place(
                file,
                "a phrase table with no languages in its name needs one --pivot",
            );
            return Ok(None);
        }
    };
    let has_counts = Table::has_counts(head);
    let table =
        Table { location: file.location.clone(), order: LinkOrder::SourceFirst, has_counts };
    let mut form = Form::new(file, languages, Content::Table(table));
    if let Some(text) = text {
        form.stem.key.clone_from(&text.stem.key);
    }
    Ok(Some(form))
}

/// The languages of `text` in the order of a table's columns: as the user says, else as the words
/// show, else foreign first.
fn order_like(text: &Form, table: &Head, search: &Search) -> Result<[String; 2]> {
    let languages = text.languages.clone();
    let text_order = search.place(text).map_or(LinkOrder::SourceFirst, |(order, _)| order);
    let as_stated = |order: LinkOrder| order.orient(text_order.orient(languages.clone()));
    if let Some(order) = search.options.link_order {
        return Ok(as_stated(order));
    }
    if let Content::Pairs(Text::Sides(sides), _) = &text.content {
        let encoding = search.options.encoding;
        let heads = [sides[0].head(encoding)?, sides[1].head(encoding)?];
        let words =
            heads.each_ref().map(|head| head.lines().flat_map(fields).collect::<HashSet<_>>());
        let known = |column: usize, side: usize| {
            let phrases = table.lines().filter_map(|line| split_bars(line).nth(column));
            phrases.flat_map(fields).filter(|word| words[side].contains(word)).count()
        };
        let (straight, crossed) = (known(0, 0) + known(1, 1), known(0, 1) + known(1, 0));
        if straight.abs_diff(crossed) * 4 > straight.max(crossed) {
            let order =
                if straight > crossed { LinkOrder::SourceFirst } else { LinkOrder::PivotFirst };
            return Ok(order.orient(languages));
        }
    }
    Ok(as_stated(LinkOrder::PivotFirst))
}
