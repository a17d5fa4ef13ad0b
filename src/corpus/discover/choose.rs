//! Of the forms that one corpus is present in, one counts.

use std::collections::HashMap;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::forms::Form;
use super::{Search, Unused};
use crate::corpus::language::{are_akin, is_same_pair, written_language};
use crate::corpus::spread::share_files;
use crate::corpus::units::Markup;
use crate::corpus::{Content, Corpus, Encoding, LinkOrder, Location, Text};

/// So much of a file's start is kept to order it by, and a hash of some more.
const ORDERING_BYTES: usize = 256;

/// The best form of each corpus in the wanted languages, ordered by language, name and content.
pub(super) fn corpora(mut forms: Vec<Form>, search: &mut Search) -> Vec<Corpus> {
    forms.sort_by_cached_key(Form::rank);
    let mut chosen = HashMap::<_, Vec<&Form>>::new();
    let mut corpora = Vec::new();
    for form in &forms {
        let rivals = chosen.entry(form.folder.as_ref().map(|it| (it, &form.stem.key))).or_default();
        let better = rivals.iter().find(|it| it.is_same_corpus(form));
        let (kind, reason) = match (search.place(form), better) {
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
                corpora.push(Corpus {
                    name: name.to_owned(),
                    pivot,
                    is_requested,
                    content,
                    share: None,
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
    share_files(&mut corpora);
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
    pub fn is_same_corpus(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.content, &other.content);
        let same_languages = |same| is_same_pair(&self.languages, &other.languages, same);
        if self.folder.is_none() || other.folder.is_none() {
            return same_languages(str::eq) && ours.locations().eq(theirs.locations());
        }
        // Two archives may well both hold a `train.de`.
        let in_different_archives = match (ours.main_location(), theirs.main_location()) {
            (one @ Location::Member(a), other @ Location::Member(b)) => {
                one.container() != other.container() && a.size != b.size
            }
            _ => false,
        };
        let same_format = ours.format() == theirs.format();
        // `news.de-en` and `news.en-de` may each hold what was first written in one language.
        let named_apart = same_format
            && matches!((&self.stem.pair, &other.stem.pair), (Some(a), Some(b)) if a != b);
        (&self.folder, &self.stem.key) == (&other.folder, &other.stem.key)
            && same_languages(if same_format { str::eq } else { are_akin })
            && !in_different_archives
            && !named_apart
    }

    /// Lower is better.
    fn rank(&self) -> impl Ord + use<> {
        let (worth, format) = match &self.content {
            Content::Table(_) => (Worth::Table, 0),
            Content::Pairs(text, links) => {
                let worth = match links.len() + usize::from(text.has_links()) {
                    0 => Worth::TextAlone,
                    1 => Worth::Links,
                    _ => Worth::DirectionalLinks,
                };
                let format = match text {
                    Text::Sides(_) | Text::GizaSides(_) => 0,
                    Text::Rows(..) => 1,
                    Text::Units(_, Markup::Mo, _) => 3,
                    Text::Units(..) => 2,
                };
                (worth, format)
            }
        };
        let main = self.content.main_location();
        // The shorter name is the uncompressed one.
        (worth, main.container().is_some(), format, main.file_name().len())
    }
}

/// What a form offers, best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Links,
    DirectionalLinks,
    Table,
    TextAlone,
}

/// Puts the source language first, given the order in which `content` has its languages.
fn orient(content: Content, order: LinkOrder) -> Content {
    let turn = |inner: LinkOrder| {
        if inner == order { LinkOrder::SourceFirst } else { LinkOrder::PivotFirst }
    };
    match content {
        Content::Table(mut table) => {
            table.order = turn(table.order);
            Content::Table(table)
        }
        Content::Pairs(text, mut links) => {
            links.iter_mut().for_each(|file| file.presumed = file.presumed.map(turn));
            let text = match text {
                Text::Sides(sides) => Text::Sides(order.orient(sides)),
                Text::GizaSides(sides) => Text::GizaSides(order.orient(sides)),
                Text::Rows(location, mut columns) => {
                    columns.sentences = order.orient(columns.sentences);
                    Text::Rows(location, columns)
                }
                Text::Units(location, markup, mut selection) => {
                    selection.languages = order.orient(selection.languages);
                    Text::Units(location, markup, selection)
                }
            };
            Content::Pairs(text, links)
        }
    }
}
