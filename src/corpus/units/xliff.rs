//! XLIFF 1.2 (`trans-unit`) and 2 (`unit > segment`), each with a `source` and a `target`.

use hashbrown::{HashMap, HashSet};

use super::entry::{Entry, FUZZY, UNSTATED, UNTRANSLATED};
use super::inline::{self, Marked, OriginalData};
use super::xml::{self, Element};
use crate::Result;
use crate::corpus::file::Emit;
use crate::lang::is_listed;

/// The element and attributes that state the two languages, in version 2 and in version 1.2.
const LANGUAGE_ATTRIBUTES: [(&str, [&str; 2]); 2] =
    [("xliff", ["srcLang", "trgLang"]), ("file", ["source-language", "target-language"])];

/// What Trados' `conf` and memoQ's `status` call a segment that no translator has confirmed.
const DRAFT_STATES: &str = "Draft RejectedTranslation RejectedSignOff NotStarted PreTranslated \
    PartiallyEdited AssembledFromFragments MachineTranslated Rejected";

/// What a tool has filled in by itself.
const SUGGESTIONS: &str = "fuzzy-match mt-suggestion tm-suggestion leveraged-mt";

/// The parts of a `trans-unit` or a `segment`.
#[derive(Default)]
struct TransUnit {
    languages: [String; 2],
    source: Marked,
    /// The source again, cut into segments.
    segmented: Marked,
    target: Marked,
    /// The segments that are drafts.
    drafts: HashSet<String>,
    skip: Option<&'static str>,
}

pub(super) fn parse(mut xml: xml::Reader, emit: Emit<Entry>) -> Result<()> {
    let mut languages = UNSTATED.map(str::to_owned);
    // What version 2's `unit` gives to its segments.
    let (mut id, mut skip, mut data) = (String::new(), None, OriginalData::new());
    // What the enclosing files and groups say of `translate`, each with its depth.
    let mut scopes: Vec<(usize, bool)> = Vec::new();
    while let Some(element) = xml.next_in_document()? {
        while scopes.pop_if(|(depth, _)| *depth >= element.depth).is_some() {}
        scopes.extend(element.attribute("translate").map(|it| (element.depth, it == "no")));
        for (_, attributes) in LANGUAGE_ATTRIBUTES.iter().filter(|(name, _)| element.is(name)) {
            if let [Some(source), target] = attributes.map(|name| element.attribute(name)) {
                languages = [source, target.unwrap_or_else(|| UNSTATED[1].to_owned())];
            }
        }
        if element.is("unit") || element.is("trans-unit") {
            id = ["resname", "name", "id"]
                .iter()
                .find_map(|it| element.attribute(it))
                .unwrap_or_default();
            let is_locked = scopes.last().is_some_and(|&(_, is_locked)| is_locked);
            skip = why_unfit(&element).or(is_locked.then_some(UNTRANSLATED));
            data.clear();
        } else if element.is("originalData") {
            while let Some(code) = xml.next_in(&element)? {
                data.insert(code.attribute("id").unwrap_or_default(), xml.own_text(&code)?);
            }
        }
        if element.is("trans-unit") || element.is("segment") {
            let skip = skip.or_else(|| why_unfit(&element));
            let mut unit = TransUnit { languages: languages.clone(), skip, ..TransUnit::default() };
            unit.read(&mut xml, &element, &data)?;
            if !unit.entries(element.line, &id).all(&mut *emit) {
                break;
            }
        }
    }
    Ok(())
}

impl TransUnit {
    fn read(&mut self, xml: &mut xml::Reader, unit: &Element, data: &OriginalData) -> Result<()> {
        while let Some(child) = xml.next_in(unit)? {
            if let Some(side) = ["source", "target"].iter().position(|name| child.is(name)) {
                self.skip = self.skip.or_else(|| why_unfit(&child));
                if let Some(language) = child.attribute("lang") {
                    self.languages[side] = language;
                }
                *[&mut self.source, &mut self.target][side] = inline::read(xml, &child, data)?;
            } else if child.is("seg-source") {
                self.segmented = inline::read(xml, &child, data)?;
            } else if child.is("seg") && why_unfit(&child).is_some() {
                self.drafts.extend(child.attribute("id"));
            } else if !child.is("seg-defs") {
                // Suggestions in `alt-trans` have sources and targets of their own.
                xml.skip(&child)?;
            }
        }
        Ok(())
    }

    /// One for each marked segment, or else one for the whole.
    fn entries(self, line: u64, id: &str) -> impl Iterator<Item = Entry> {
        let Self { languages, source, segmented, target, drafts, skip } = self;
        let sources = if segmented.segments.is_empty() { source } else { segmented };
        let pairs = if sources.segments.is_empty() || target.segments.is_empty() {
            vec![(!drafts.is_empty(), sources.text, target.text)]
        } else {
            let mut targets: HashMap<_, _> = target.segments.into_iter().rev().collect();
            let pair = |(mid, source): (String, String)| {
                // Trados writes the space in a split segment's id in two ways.
                let is_draft =
                    drafts.contains(&mid.replace("_x0020_", " ")) || drafts.contains(&mid);
                (is_draft, source, targets.remove(&mid).unwrap_or_default())
            };
            sources.segments.into_iter().map(pair).collect()
        };
        pairs.into_iter().map(move |(is_draft, source, target)| {
            let skip = skip.or(target.trim().is_empty().then_some(UNTRANSLATED));
            let skip = skip.or(is_draft.then_some(FUZZY));
            let mut entry = Entry { line, id: id.to_owned(), skip, ..Entry::default() };
            entry.add(&languages[0], source);
            entry.add(&languages[1], target);
            entry
        })
    }
}

fn why_unfit(element: &Element) -> Option<&'static str> {
    let is_among = |name, list| element.attribute(name).is_some_and(|it| is_listed(list, &it));
    if element.has("translate", "no") || element.has("restype", "x-gettext-domain-header") {
        return Some(UNTRANSLATED);
    }
    match element.attribute("state").as_deref() {
        Some("new" | "initial" | "needs-translation") => Some(UNTRANSLATED),
        Some(state) if state.starts_with("needs-") || state.contains("rejected") => Some(FUZZY),
        None if is_among("state-qualifier", SUGGESTIONS) => Some(FUZZY),
        _ => (is_among("conf", DRAFT_STATES) || is_among("status", DRAFT_STATES)).then_some(FUZZY),
    }
}
