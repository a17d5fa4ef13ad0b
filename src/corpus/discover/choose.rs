//! Chooses one of the forms that a corpus is present in.

use std::collections::HashMap;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::form::Form;
use super::search::Search;
use super::unused::Unused;
use crate::corpus::columns::Split;
use crate::corpus::file::{Encoding, Location, TempFile};
use crate::corpus::language::written_language;
use crate::corpus::links::LinkOrder;
use crate::corpus::read::{Content, Corpus, Partition, Text};
use crate::corpus::units::UnitFormat;

/// Corpora of one name are sorted by this many of their first bytes, and then by a hash of more.
const ORDERING_BYTES: usize = 256;

/// The best form of each corpus in the wanted languages, ordered by language, name and content.
pub(super) fn corpora(mut forms: Vec<Form>, search: &mut Search) -> Vec<Corpus> {
    forms.sort_by_cached_key(Form::rank);
    let mut chosen = HashMap::<_, Vec<&Form>>::new();
    let mut corpora = Vec::new();
    for form in &forms {
        let rivals = chosen.entry(form.folder.as_ref().map(|it| (it, &form.stem.key))).or_default();
        let better = rivals.iter().find(|it| it.is_same_corpus(form));
        let (kind, reason) = match (form.orient(&search.wanted), better) {
            (None, _) => {
                (Unused::OtherLanguage, format!("not asked for ({})", form.languages.join("-")))
            }
            (_, Some(better)) => {
                let name = better.content.main_location().file_name();
                (Unused::Duplicate, format!("same corpus as {name}"))
            }
            (Some((order, pivot)), None) => {
                let name = if form.stem.text.is_empty() { "corpus" } else { &form.stem.text };
                let is_requested = !search.wanted.pivots.is_empty();
                let content = orient(form.content.clone(), order);
                let (name, origin) = (name.to_owned(), String::new());
                corpora.push(Corpus {
                    name,
                    pivot,
                    is_requested,
                    origin,
                    content,
                    partition: None,
                });
                rivals.push(form);
                continue;
            }
        };
        for location in form.content.locations() {
            search.pass_over(location.path(), kind, reason.clone());
        }
    }
    if search.wanted.pivots.is_empty() {
        merge_varieties(&mut corpora);
    }
    partition_shared_files(&mut corpora);
    in_order(corpora, search.options.encoding)
}

/// Makes one pivot language of `de`, `de_DE` and `de_AT`. A variety that is alone keeps its code.
fn merge_varieties(corpora: &mut [Corpus]) {
    let by_language = corpora.iter_mut().into_group_map_by(|it| written_language(&it.pivot));
    for (language, group) in by_language {
        if !group.iter().map(|corpus| &corpus.pivot).all_equal() {
            group.into_iter().for_each(|corpus| corpus.pivot.clone_from(&language));
        }
    }
}

/// Lets the corpora of one table or TMX file share the work of parsing it.
fn partition_shared_files(corpora: &mut [Corpus]) {
    let shareable = |content: &Content| match content {
        Content::Pairs(text @ Text::Units(_, UnitFormat::Tmx, _), _) => Some(text.clone()),
        Content::Pairs(text @ Text::Rows(_, columns), links) if links.is_empty() => {
            matches!(columns.split, Split::Table(..)).then(|| text.clone())
        }
        _ => None,
    };
    let temporary = TempFile::new(0);
    let sharing = corpora.iter_mut().filter_map(|it| Some((shareable(&it.content)?, it)));
    for group in sharing.into_group_map_by(|(_, corpus)| corpus.path()).into_values() {
        let (texts, corpora): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        for (corpus, partition) in corpora.into_iter().zip(Partition::of_each(texts, &temporary)) {
            corpus.partition = Some(partition);
        }
    }
}

fn in_order(mut corpora: Vec<Corpus>, encoding: Option<Encoding>) -> Vec<Corpus> {
    let name = |corpus: &Corpus| (corpus.pivot.to_lowercase(), corpus.name.clone());
    let counts = corpora.iter().counts_by(name);
    // A file that cannot be read will say so when it is.
    let start = |location: &Location| {
        let text = location.head(encoding).unwrap_or_default().text.into_bytes();
        (text[..text.len().min(ORDERING_BYTES)].to_vec(), xxh3_64(&text))
    };
    corpora.sort_by_cached_key(|corpus| {
        // Only their text can order corpora of one name without regard to their folders.
        let telling = (corpus.content.locations())
            .filter(|location| counts[&name(corpus)] > 1 && location.can_be_read_twice());
        (name(corpus), telling.map(start).collect_vec())
    });
    corpora
}

impl Form {
    /// Lower is better.
    fn rank(&self) -> impl Ord + use<> {
        let (preference, format) = match &self.content {
            Content::Table(_) => (Preference::Table, 0),
            Content::Pairs(text, links) => {
                let preference = match links.len() + usize::from(text.has_links()) {
                    0 => Preference::TextAlone,
                    1 => Preference::Links,
                    _ => Preference::DirectionalLinks,
                };
                let format = match text {
                    Text::Sides(_) | Text::GizaSides(_) => 0,
                    Text::Rows(..) => 1,
                    Text::Units(_, UnitFormat::Mo, _) => 3,
                    Text::Units(..) => 2,
                };
                (preference, format)
            }
        };
        let main = self.content.main_location();
        // The shorter name is the uncompressed one.
        (preference, main.container().is_some(), format, main.file_name().len())
    }
}

/// What a form offers, best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Preference {
    Links,
    DirectionalLinks,
    Table,
    TextAlone,
}

/// Puts the source language first, given the order in which `content` has its languages.
fn orient(mut content: Content, order: LinkOrder) -> Content {
    if order == LinkOrder::SourceFirst {
        return content;
    }
    match &mut content {
        Content::Table(table) => table.order = table.order.reversed(),
        Content::Pairs(text, links) => {
            links
                .iter_mut()
                .for_each(|file| file.presumed = file.presumed.map(LinkOrder::reversed));
            match text {
                Text::Sides(sides) | Text::GizaSides(sides) => sides.reverse(),
                Text::Rows(_, columns) => columns.sentences.reverse(),
                Text::Units(.., selection) => selection.languages.reverse(),
            }
        }
    }
    content
}
