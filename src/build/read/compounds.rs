//! Mends words that a tokeniser has cut at a symbol, as in `go - ahead`, and leaves dashes alone.

use super::draft::{Content, Draft, Join, Joins, Style};
use crate::Result;
use crate::lang::{Interner, Kind, Symbol, Tokenizer};
use crate::store::{RaggedSpool, Rows, Scratch};

/// The symbols that may stand inside a word and also between words.
const SYMBOLS: [&str; 4] = ["-", "&", "'", ":"];

/// The most words in one compound.
const MAX_PARTS: usize = 6;

/// A generous guess at the dashes beside a word for each comma beside it.
const DASHES_PER_COMMA: f64 = 0.1;
/// Added to each count of hyphens and of expected dashes.
const SMOOTHING: f64 = 0.3;
/// The odds above which a spaced hyphen is taken for part of a compound.
const COMPOUND_ODDS: f64 = 4.0;

/// Sets the joins of each draft, and adds the words that they make to `lexicon`.
pub(super) fn join_compounds(
    tokenizer: Tokenizer,
    lexicon: &mut Interner,
    drafts: &mut [Draft],
    scratch: &Scratch,
) -> Result<()> {
    let attested = attested_compounds(tokenizer, lexicon);
    let symbols: Vec<_> = SYMBOLS.iter().filter_map(|symbol| lexicon.find(symbol)).collect();
    for draft in drafts.iter_mut().filter(|draft| draft.has(|it| it.content != Content::Settled)) {
        let dashes = draft.has(|style| style.splits_hyphens).then(|| Dashes::learn(draft, lexicon));
        let dashes = dashes.transpose()?;
        let finder = Finder { tokenizer, lexicon, attested: &attested, symbols: &symbols, dashes };
        let (mut spool, mut compounds) = (RaggedSpool::new(scratch), Interner::default());
        let first_compound = lexicon.len() as Symbol;
        draft.scan(
            |(), style, words, found: &mut Found| finder.find(style, words, found),
            |Found { mut joins, words }| {
                for (join, word) in joins.items.iter_mut().zip(words) {
                    let known = lexicon.find(&word);
                    join.word = known.unwrap_or_else(|| first_compound + compounds.intern(&word));
                }
                spool.append(&joins)
            },
        )?;
        draft.joins = Joins::new(spool.finish()?);
        for compound in compounds.words() {
            lexicon.intern(compound);
        }
    }
    Ok(())
}

/// The words that some corpus writes with a symbol inside, in folded case.
fn attested_compounds(tokenizer: Tokenizer, lexicon: &Interner) -> Interner {
    let (mut attested, mut folded) = (Interner::default(), String::new());
    for word in lexicon.words().filter(|word| SYMBOLS.iter().any(|symbol| word.contains(symbol))) {
        folded.clear();
        tokenizer.fold(word, &mut folded);
        attested.intern(&folded);
    }
    attested
}

/// The joins of some rows, and the text of each, which has no number yet.
#[derive(Default)]
struct Found {
    joins: Rows<Join>,
    words: Vec<String>,
}

struct Finder<'a> {
    tokenizer: Tokenizer,
    lexicon: &'a Interner,
    attested: &'a Interner,
    symbols: &'a [Symbol],
    /// For the corpora that split every hyphen.
    dashes: Option<Dashes>,
}

impl Finder<'_> {
    fn find(&self, style: Style, words: &[Symbol], found: &mut Found) {
        let (mut joins, mut start) = (Vec::new(), 0);
        while style.content != Content::Settled && start + 2 < words.len() {
            let len = self
                .symbols
                .contains(&words[start + 1])
                .then(|| self.longest(style, &words[start..]));
            let end = start + len.flatten().unwrap_or(1);
            if end > start + 1 {
                joins.push(Join { start: start as u32, end: end as u32, word: 0 });
                found.words.push(self.text(&words[start..end]));
            }
            start = end;
        }
        found.joins.push(joins);
    }

    /// The number of tokens in the longest compound that `words` begins with.
    fn longest(&self, style: Style, words: &[Symbol]) -> Option<usize> {
        let is_part = |id: Symbol| {
            let word = self.lexicon.word(id);
            matches!(self.tokenizer.kind(word), Kind::Word | Kind::Number)
                && self.tokenizer.is_spaced(word)
        };
        let is_link = |three: &&[Symbol]| {
            self.symbols.contains(&three[1]) && is_part(three[0]) && is_part(three[2])
        };
        let links = words.windows(3).step_by(2).take_while(is_link).take(MAX_PARTS - 1).count();
        (1..=links)
            .rev()
            .map(|links| 2 * links + 1)
            .find(|&len| self.is_compound(style, &words[..len]))
    }

    fn is_compound(&self, style: Style, words: &[Symbol]) -> bool {
        let mut folded = String::new();
        self.tokenizer.fold(&self.text(words), &mut folded);
        self.attested.find(&folded).is_some()
            || style.splits_hyphens
                && self.dashes.as_ref().is_some_and(|dashes| dashes.are_hyphens(words))
    }

    fn text(&self, words: &[Symbol]) -> String {
        words.iter().map(|&id| self.lexicon.word(id)).collect()
    }
}

/// Tells dashes from hyphens by their neighbours: a dash stands where a comma could.
struct Dashes {
    hyphen: Option<Symbol>,
    /// For each word, how often each mark follows it, and how often it comes before it.
    after: Vec<Marks>,
    before: Vec<Marks>,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    hyphens: u32,
    commas: u32,
}

impl Marks {
    fn add(&mut self, is_hyphen: bool) {
        let count = if is_hyphen { &mut self.hyphens } else { &mut self.commas };
        *count = count.saturating_add(1);
    }
}

impl Dashes {
    fn learn(draft: &Draft, lexicon: &Interner) -> Result<Self> {
        let (hyphen, comma) = (lexicon.find("-"), lexicon.find(","));
        let mut after = vec![Marks::default(); lexicon.len()];
        let mut before = after.clone();
        let is_marked = |&&[_, mark, _]: &&[Symbol; 3]| [hyphen, comma].contains(&Some(mark));
        draft.scan(
            |(), style, words, found: &mut Vec<[Symbol; 3]>| {
                if style.splits_hyphens {
                    found.extend(words.array_windows().filter(is_marked));
                }
            },
            |found| {
                for [left, mark, right] in found {
                    after[left as usize].add(Some(mark) == hyphen);
                    before[right as usize].add(Some(mark) == hyphen);
                }
                Ok(())
            },
        )?;
        Ok(Self { hyphen, after, before })
    }

    /// Whether every other token of `words` is a hyphen, and none of them looks like a dash.
    fn are_hyphens(&self, words: &[Symbol]) -> bool {
        let odds = |marks: Marks| {
            let dashes = DASHES_PER_COMMA * f64::from(marks.commas);
            (f64::from(marks.hyphens) + SMOOTHING) / (dashes + SMOOTHING)
        };
        let mut links = words.windows(3).step_by(2);
        // Two dashes seldom enclose a single word, so one clear hyphen speaks for a chain.
        links.clone().all(|three| Some(three[1]) == self.hyphen)
            && links.any(|three| {
                odds(self.after[three[0] as usize]) * odds(self.before[three[2] as usize])
                    > COMPOUND_ODDS
            })
    }
}
