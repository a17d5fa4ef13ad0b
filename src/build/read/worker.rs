//! One thread's share of reading: from a batch of lines to word numbers.

use xxhash_rust::xxh3::xxh3_64;

use super::TableRow;
use super::check::Sample;
use super::draft::{Content, DraftPart};
use super::filter::{Fingerprint, Judge, UNTRANSLATED};
use super::links::LinkCarrier;
use super::mending::{CUT_ENTITY, Leftover, Mender, leftover_entity};
use super::numbering::Language;
use super::stand_ins::{MISSING, Suspicion, is_marked_missing};
use crate::corpus::{Corpus, EMPTY, Kind, Limit, Link, Pair, Row, Skips, Weight};
use crate::lang::{LexiconCache, Tokenizer, Tokens, is_listed};
use crate::store::Rows;

/// The formats in which programs keep their messages.
const CATALOGUES: &str = "PO MO XLIFF";

/// Names and terms are often the same in both languages. Sentences of so many tokens are not.
const MIN_COPIED_TOKENS: usize = 5;

/// One thread's means to read one language.
pub(super) struct SideReader<'a> {
    tokenizer: Tokenizer,
    /// `None` for a text whose tokens are settled.
    mender: Option<Mender>,
    pub tokens: Tokens,
    lexicon: LexiconCache<'a>,
}

impl<'a> SideReader<'a> {
    pub fn new(language: &'a Language, content: Content) -> Self {
        Self {
            tokenizer: language.tokenizer,
            mender: (content != Content::Settled).then(|| Mender::new(&language.base)),
            tokens: Tokens::default(),
            lexicon: LexiconCache::new(&language.lexicon),
        }
    }

    pub fn tokenize(&mut self, text: &str) {
        match &mut self.mender {
            Some(mender) => self.tokenizer.tokenize(mender.mend(text), &mut self.tokens),
            None => Tokenizer::VERBATIM.tokenize(text, &mut self.tokens),
        }
    }

    pub fn keep(&mut self, part: &mut DraftPart) {
        part.push(&self.tokens, &mut self.lexicon);
    }

    /// Where a field of the last text is now that it has been mended.
    fn follow(&self, field: u16) -> u16 {
        self.mender.as_ref().map_or(field, |mender| mender.follow(field))
    }
}

/// The usable pairs of one batch.
#[derive(Default)]
pub(super) struct Part {
    pub sides: [DraftPart; 2],
    /// One for each pair.
    pub notes: Vec<Note>,
    /// A row for each pair, if the corpus has links.
    pub links: Rows<Link>,
    /// One for each pair, if the corpus is a phrase table.
    pub rows: Vec<TableRow>,
    pub skips: Skips,
    pub sample: Sample,
}

/// What it takes to judge a pair by those before it.
#[derive(Clone, Copy, Default)]
pub(super) struct Note {
    pub line: u64,
    /// `None` if repeats are to be kept.
    pub fingerprint: Option<Fingerprint>,
    pub suspicion: Suspicion,
}

pub(super) struct Worker<'a> {
    sides: [SideReader<'a>; 2],
    limit: Limit,
    /// A catalogue may keep its source for a translation, and varieties of a language do.
    expects_copies: bool,
    /// Neither a catalogue nor text that someone has aligned has a column of labels.
    may_have_stand_ins: bool,
    judge: Judge,
    carrier: LinkCarrier,
}

impl<'a> Worker<'a> {
    pub fn new(languages: [&'a Language; 2], content: Content, corpus: &Corpus) -> Self {
        let (lacks_links, is_catalogue) =
            (corpus.kind() == Kind::Text, is_listed(CATALOGUES, corpus.format()));
        Self {
            sides: languages.map(|language| SideReader::new(language, content)),
            limit: if lacks_links { Limit::TO_ALIGN } else { Limit::WITH_LINKS },
            expects_copies: is_catalogue || languages[0].base == languages[1].base,
            may_have_stand_ins: lacks_links && !is_catalogue,
            judge: Judge::default(),
            carrier: LinkCarrier::default(),
        }
    }

    /// A line that has no pair has been counted by the reader.
    pub fn add_pair(&mut self, line: u64, pair: Result<Pair, &'static str>, part: &mut Part) {
        if let Ok(pair) = pair
            && let Err(reason) = self.try_pair(line, pair, part)
        {
            part.skips.note(line, reason);
            if self.is_fault(pair, reason) {
                part.sample.add_fault(line, reason);
            }
        }
    }

    pub fn add_row(&mut self, line: u64, row: Row, part: &mut Part) {
        match self.tokenize([row.source, row.pivot]) {
            Ok(()) => {
                part.rows.push(table_row(row));
                part.sample.add_usable(line, self.sides.each_ref().map(|side| &side.tokens));
                self.keep(Note { line, ..Note::default() }, part);
            }
            Err(reason) => part.skips.note(line, reason),
        }
    }

    fn try_pair(&mut self, line: u64, pair: Pair, part: &mut Part) -> Result<(), &'static str> {
        self.tokenize([pair.source, pair.pivot])?;
        let [source, pivot] = &self.sides;
        let tokens = [&source.tokens, &pivot.tokens];
        let mut note = Note { line, ..Note::default() };
        let entity = tokens.iter().filter_map(|it| leftover_entity(it.end_to_end())).max();
        if let Some(entity) = entity.filter(|_| source.mender.is_some()) {
            part.sample.add_entity(line);
            if entity == Leftover::Letter {
                return Err(CUT_ENTITY);
            }
        }
        if !source.tokenizer.is_verbatim() {
            if is_marked_missing(tokens) {
                return Err(MISSING);
            }
            let sides = [source, pivot].map(|side| (side.tokenizer, &side.tokens));
            note.fingerprint = Some(self.judge.examine(sides)?);
            if self.may_have_stand_ins {
                note.suspicion = Suspicion::of(tokens);
            }
        }
        if let Some(links) = pair.links {
            let links = links.iter().map(|link| Link {
                source: source.follow(link.source),
                pivot: pivot.follow(link.pivot),
            });
            part.links.push(self.carrier.carry(links, tokens[0], tokens[1]).iter().copied());
        }
        part.sample.add_usable(line, tokens);
        self.keep(note, part);
        Ok(())
    }

    /// Whether skipping this pair speaks against its file.
    fn is_fault(&self, pair: Pair, reason: &str) -> bool {
        match reason {
            // Entities have a warning of their own.
            MISSING | CUT_ENTITY => false,
            EMPTY => pair.source.trim().is_empty() != pair.pivot.trim().is_empty(),
            UNTRANSLATED => !self.expects_copies && self.sides[0].tokens.len() >= MIN_COPIED_TOKENS,
            _ => true,
        }
    }

    /// The error is a reason to skip the pair.
    fn tokenize(&mut self, texts: [&str; 2]) -> Result<(), &'static str> {
        for (side, text) in self.sides.iter_mut().zip(texts) {
            side.tokenize(text);
            self.limit.check(side.tokens.len())?;
        }
        Ok(())
    }

    fn keep(&mut self, note: Note, part: &mut Part) {
        part.notes.push(note);
        for (side, part) in self.sides.iter_mut().zip(&mut part.sides) {
            side.keep(part);
        }
    }
}

fn table_row(row: Row) -> TableRow {
    let evidence = match row.weight {
        Weight::Counts { joint, source, pivot } => [joint, source, pivot],
        Weight::Probabilities { pivot_given_source, source_given_pivot } => {
            [pivot_given_source, source_given_pivot, 0.0]
        }
    };
    TableRow {
        source_origin: xxh3_64(row.written[0].as_bytes()),
        pivot_origin: xxh3_64(row.written[1].as_bytes()),
        evidence: evidence.map(|value| value as f32),
        padding: 0,
    }
}
