//! One thread's share of reading: from a batch of lines to provisional word numbers.

use xxhash_rust::xxh3::xxh3_64;

use super::check::{HAS_ENTITY, Sample};
use super::corpora::{TableRow, WrittenPair};
use super::draft::DraftBatch;
use super::filter::{Fingerprint, PairFilter, UNTRANSLATED};
use super::labels::{LabelClues, MISSING, is_marked_missing};
use super::links::LinkMapper;
use super::numbering::Language;
use super::repair::{CUT_ENTITY, Leftover, Repairer, leftover_entity};
use super::style::TextKind;
use crate::corpus::{Corpus, EMPTY, Kind, LengthLimit, Link, Pair, PhrasePair, Skips, Weight};
use crate::lang::{LexiconCache, Tokenizer, Tokens, is_listed};
use crate::store::Rows;

/// The formats in which programs keep their messages.
const CATALOGUES: &str = "PO MO XLIFF";

/// Names and terms are often the same in both languages. Sentences of this many tokens are not.
const MIN_COPIED_TOKENS: usize = 5;

/// Turns one language's lines into tokens, and those into provisional numbers.
pub(super) struct Encoder<'a> {
    tokenizer: Tokenizer,
    /// `None` if the text's tokens are final.
    repairer: Option<Repairer>,
    pub tokens: Tokens,
    lexicon: LexiconCache<'a>,
}

impl<'a> Encoder<'a> {
    pub fn new(language: &'a Language, kind: TextKind) -> Self {
        Self {
            tokenizer: language.tokenizer(),
            repairer: (kind != TextKind::FinalTokens).then(|| Repairer::new(&language.base())),
            tokens: Tokens::default(),
            lexicon: LexiconCache::new(&language.lexicon),
        }
    }

    pub fn tokenize(&mut self, text: &str) {
        match &mut self.repairer {
            Some(repairer) => self.tokenizer.tokenize(repairer.repair(text), &mut self.tokens),
            None => Tokenizer::VERBATIM.tokenize(text, &mut self.tokens),
        }
    }

    /// Adds the last text to `batch`.
    pub fn keep(&mut self, batch: &mut DraftBatch) {
        batch.style.observe(&self.tokens);
        batch.words.push(self.tokens.texts().map(|word| self.lexicon.id(word)));
    }

    /// Where a field of the last text is after its repair.
    fn follow(&self, field: u16) -> u16 {
        self.repairer.as_ref().map_or(field, |repairer| repairer.follow(field))
    }
}

/// The usable pairs of one batch.
#[derive(Default)]
pub(super) struct Batch {
    pub sides: [DraftBatch; 2],
    pub pairs: Vec<PairInfo>,
    /// A row for each pair, if the corpus has links.
    pub links: Rows<Link>,
    /// A [`WrittenPair`] for each pair, if examples are kept.
    pub written: Rows<u8>,
    /// One for each pair, if the corpus is a phrase table.
    pub table_rows: Vec<TableRow>,
    pub skips: Skips,
    pub sample: Sample,
}

/// What it takes to judge a pair by those before it.
#[derive(Clone, Copy, Default)]
pub(super) struct PairInfo {
    pub line: u64,
    /// `None` if repeats are to be kept.
    pub fingerprint: Option<Fingerprint>,
    pub clues: LabelClues,
}

pub(super) struct Worker<'a> {
    sides: [Encoder<'a>; 2],
    limit: LengthLimit,
    /// Whether two equal sides are normal: in a catalogue, or between varieties of one language.
    expects_copies: bool,
    /// Neither a catalogue nor text that someone has aligned has a column of labels.
    may_have_labels: bool,
    keeps_text: bool,
    filter: PairFilter,
    link_mapper: LinkMapper,
}

impl<'a> Worker<'a> {
    pub fn new(
        languages: [&'a Language; 2],
        kind: TextKind,
        corpus: &Corpus,
        keeps_text: bool,
    ) -> Self {
        let lacks_links = corpus.kind() == Kind::Text;
        let is_catalogue = is_listed(CATALOGUES, corpus.format());
        Self {
            sides: languages.map(|language| Encoder::new(language, kind)),
            limit: if lacks_links { LengthLimit::TO_ALIGN } else { LengthLimit::WITH_LINKS },
            expects_copies: is_catalogue || languages[0].base() == languages[1].base(),
            may_have_labels: lacks_links && !is_catalogue,
            keeps_text,
            filter: PairFilter::default(),
            link_mapper: LinkMapper::default(),
        }
    }

    /// Adds a pair, or counts it as skipped. The reader counts the lines that have no pair.
    pub fn add_pair(&mut self, line: u64, pair: Result<Pair, &'static str>, batch: &mut Batch) {
        let Ok(pair) = pair else { return };
        let Err(reason) = self.try_pair(line, pair, batch) else { return };
        batch.skips.note(line, reason);
        let suggests_misreading = match reason {
            // Entities have a warning of their own.
            MISSING | CUT_ENTITY => false,
            EMPTY => pair.source.trim().is_empty() != pair.pivot.trim().is_empty(),
            UNTRANSLATED => !self.expects_copies && self.sides[0].tokens.len() >= MIN_COPIED_TOKENS,
            _ => true,
        };
        if suggests_misreading {
            batch.sample.pairs += 1;
            batch.sample.faults.note(line, reason);
        }
    }

    pub fn add_row(&mut self, line: u64, row: PhrasePair, batch: &mut Batch) {
        if let Err(reason) = self.tokenize([row.source, row.pivot]) {
            return batch.skips.note(line, reason);
        }
        let evidence = match row.weight {
            Weight::Counts { joint, source, pivot } => [joint, source, pivot],
            Weight::Probabilities { pivot_given_source, source_given_pivot } => {
                [pivot_given_source, source_given_pivot, 0.0]
            }
        };
        let evidence = evidence.map(|value| value as f32);
        let [source_origin, pivot_origin] = row.written.map(|text| xxh3_64(text.as_bytes()));
        batch.table_rows.push(TableRow { source_origin, pivot_origin, evidence, padding: 0 });
        self.keep(PairInfo { line, ..PairInfo::default() }, batch);
    }

    /// Adds a pair, or returns the reason to skip it.
    fn try_pair(&mut self, line: u64, pair: Pair, batch: &mut Batch) -> Result<(), &'static str> {
        self.tokenize([pair.source, pair.pivot])?;
        let [source, pivot] = &self.sides;
        let tokens = [&source.tokens, &pivot.tokens];
        let entity = tokens.iter().filter_map(|it| leftover_entity(it.end_to_end())).max();
        if let Some(entity) = entity.filter(|_| source.repairer.is_some()) {
            batch.sample.faults.note(line, HAS_ENTITY);
            if entity == Leftover::Letter {
                return Err(CUT_ENTITY);
            }
        }
        let mut info = PairInfo { line, ..PairInfo::default() };
        if !source.tokenizer.is_verbatim() {
            if is_marked_missing(tokens) {
                return Err(MISSING);
            }
            info.fingerprint =
                Some(self.filter.admit([source.tokenizer, pivot.tokenizer], tokens)?);
            if self.may_have_labels {
                info.clues = LabelClues::of(tokens);
            }
        }
        if let Some(links) = pair.links {
            let links = links.iter().map(|it| [source.follow(it.source), pivot.follow(it.pivot)]);
            batch.links.push(self.link_mapper.map(links, tokens).iter().copied());
        }
        if self.keeps_text {
            WrittenPair { texts: pair.written, key: pair.key }.write(&mut batch.written.items);
            batch.written.end_row();
        }
        self.keep(info, batch);
        Ok(())
    }

    /// Tokenises both sides, or returns the reason to skip the pair.
    fn tokenize(&mut self, texts: [&str; 2]) -> Result<(), &'static str> {
        self.sides.iter_mut().zip(texts).try_for_each(|(side, text)| {
            side.tokenize(text);
            self.limit.check(side.tokens.len())
        })
    }

    fn keep(&mut self, info: PairInfo, batch: &mut Batch) {
        batch.sample.add_usable(info.line, self.sides.each_ref().map(|side| &side.tokens));
        batch.pairs.push(info);
        self.sides.iter_mut().zip(&mut batch.sides).for_each(|(side, rows)| side.keep(rows));
    }
}
