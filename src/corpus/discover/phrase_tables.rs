//! Tells which languages a phrase table has, in which order, and which text it was made from.

use std::collections::HashSet;

use itertools::Itertools;

use super::classify::{File, FileRole};
use super::form::Form;
use super::link_files::owners;
use super::search::Search;
use crate::Result;
use crate::corpus::columns::split_bars;
use crate::corpus::file::Head;
use crate::corpus::language::canonical;
use crate::corpus::links::LinkOrder;
use crate::corpus::read::{Content, PhraseTable, Text};
use crate::lang::fields;

/// The form of a phrase table, as the same corpus as its text if that is among `texts`.
pub(super) fn form(file: &File, texts: &[Form], search: &mut Search) -> Result<Option<Form>> {
    let FileRole::Table(head) = &file.role else { return Ok(None) };
    let text = text_of(file, texts, search);
    let wanted = search.wanted;
    let languages = match (&file.stem.pair, &text, wanted.pivots) {
        (Some(pair), ..) => pair.clone(),
        (None, Some(text), _) => order_like(text, head, search)?,
        (None, None, [pivot]) => {
            let order = search.options.link_order.unwrap_or(LinkOrder::PivotFirst);
            order.orient([wanted.source, pivot]).map(canonical)
        }
        _ => {
            let reason =
                "a phrase table with no languages in its name needs one language in `pivots`";
            search.cannot_place(file, reason);
            return Ok(None);
        }
    };
    let table = PhraseTable::new(file.location.clone(), head);
    let mut form = Form::new(file, languages, Content::Table(table));
    if let Some(text) = text {
        form.stem.key = text.stem.key;
    }
    Ok(Some(form))
}

/// The text in a table's folder that has its name, or the only one if the table has no name.
fn text_of(table: &File, texts: &[Form], search: &Search) -> Option<Form> {
    let is_role = |word: &&str| {
        matches!(*word, "phrase" | "table" | "phrasetable") || word.parse::<u32>().is_ok()
    };
    let name = |key: &str| key.split('.').filter(|word| !is_role(word)).join(".");
    let own_name = name(&table.stem.key);
    let beside = texts.iter().filter(|text| text.folder.as_ref() == Some(&table.folder));
    let mut beside = beside.cloned().collect_vec();
    let named = beside.iter().position(|text| {
        name(&text.stem.key) == own_name
            && table.stem.pair.is_some()
            && table.stem.allows(&text.languages)
    });
    let at = match named {
        None if own_name.is_empty() => {
            owners(0..beside.len(), table, &beside, search, true).first().copied()
        }
        named => named,
    };
    Some(beside.swap_remove(at?))
}

/// The languages of `text` in the order of a table's columns: as the user says, else as the words
/// show, else foreign first.
fn order_like(text: &Form, table: &Head, search: &Search) -> Result<[String; 2]> {
    let languages = text.languages.clone();
    let text_order = text.orient(&search.wanted).map_or(LinkOrder::SourceFirst, |(order, _)| order);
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
        // Names and numbers are known on both sides, so only a clear lead counts.
        if straight.abs_diff(crossed) * 4 > straight.max(crossed) {
            let order =
                if straight > crossed { LinkOrder::SourceFirst } else { LinkOrder::PivotFirst };
            return Ok(order.orient(languages));
        }
    }
    Ok(as_stated(LinkOrder::PivotFirst))
}
