//! Joins words that a tokeniser has cut at a symbol, as in `go - ahead`, and leaves dashes alone.

use super::draft::{Compound, Draft};
use super::request::Job;
use super::style::{Style, TextKind};
use crate::Result;
use crate::lang::{Interner, Kind, Symbol, Tokenizer};
use crate::store::{RaggedSpool, Rows};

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

/// Sets the compounds of each draft, and adds their words to `lexicon`.
pub(super) fn find_compounds(
    tokenizer: Tokenizer,
    lexicon: &mut Interner,
    drafts: &mut [Draft],
    job: Job,
) -> Result<()> {
    let attested = attested_compounds(tokenizer, lexicon);
    let symbols: Vec<_> = SYMBOLS.iter().filter_map(|symbol| lexicon.find(symbol)).collect();
    for draft in drafts.iter_mut().filter(|draft| draft.has(|it| it.kind != TextKind::FinalTokens))
    {
        let dashes = Dashes::learn(draft, lexicon)?;
        let finder = Finder { tokenizer, lexicon, attested: &attested, symbols: &symbols, dashes };
        let (mut spool, mut new_words) = (RaggedSpool::new(job.scratch), Interner::default());
        let first_new = lexicon.len() as Symbol;
        let visit =
            |(): &mut (), style, words: &[_], found: &mut _| finder.find(style, words, found);
        draft.scan(
            || (),
            visit,
            |(mut compounds, texts)| {
                for (compound, text) in compounds.items.iter_mut().zip(texts) {
                    let known = lexicon.find(&text);
                    compound.word = known.unwrap_or_else(|| first_new + new_words.intern(&text));
                }
                spool.append(&compounds)
            },
        )?;
        draft.compounds = Some(spool.finish()?).filter(|rows| !rows.items().is_empty());
        for word in new_words.words() {
            lexicon.intern(word);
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

struct Finder<'a> {
    tokenizer: Tokenizer,
    lexicon: &'a Interner,
    attested: &'a Interner,
    symbols: &'a [Symbol],
    dashes: Dashes,
}

impl Finder<'_> {
    /// Adds a row of compounds to `rows`. They have no numbers yet, so their words go to `texts`.
    fn find(
        &self,
        style: Style,
        words: &[Symbol],
        (rows, texts): &mut (Rows<Compound>, Vec<String>),
    ) {
        let (mut compounds, mut start) = (Vec::new(), 0);
        while style.kind != TextKind::FinalTokens && start + 2 < words.len() {
            if self.symbols.contains(&words[start + 1])
                && let Some(len) = self.longest(style, &words[start..])
            {
                compounds.push(Compound {
                    start: start as u32,
                    end: (start + len) as u32,
                    word: 0,
                });
                texts.push(self.text(&words[start..start + len]));
                start += len - 1;
            }
            start += 1;
        }
        rows.push(compounds);
    }

    /// The number of tokens in the longest compound that `words` begins with.
    fn longest(&self, style: Style, words: &[Symbol]) -> Option<usize> {
        let is_part = |id: Symbol| {
            let word = self.lexicon.word(id);
            matches!(self.tokenizer.kind(word), Kind::Word | Kind::Number)
                && self.tokenizer.is_spaced(word)
        };
        let is_joint = |three: &&[Symbol]| {
            self.symbols.contains(&three[1]) && is_part(three[0]) && is_part(three[2])
        };
        let joints = words.windows(3).step_by(2).take_while(is_joint).take(MAX_PARTS - 1).count();
        (1..=joints).rev().map(|n| 2 * n + 1).find(|&len| self.is_compound(style, &words[..len]))
    }

    fn is_compound(&self, style: Style, words: &[Symbol]) -> bool {
        let mut folded = String::new();
        self.tokenizer.fold(&self.text(words), &mut folded);
        self.attested.find(&folded).is_some()
            || style.splits_hyphens && self.dashes.are_hyphens(words)
    }

    fn text(&self, words: &[Symbol]) -> String {
        words.iter().map(|&id| self.lexicon.word(id)).collect()
    }
}

/// Tells dashes from hyphens by their neighbours: a dash stands where a comma could. It learns from
/// the corpora that split every hyphen.
#[derive(Default)]
struct Dashes {
    hyphen: Option<Symbol>,
    /// For each word, how many hyphens and commas follow it, and how many come before it.
    after: Vec<[u32; 2]>,
    before: Vec<[u32; 2]>,
}

impl Dashes {
    fn learn(draft: &Draft, lexicon: &Interner) -> Result<Self> {
        if !draft.has(|style| style.splits_hyphens) {
            return Ok(Self::default());
        }
        let (hyphen, comma) = (lexicon.find("-"), lexicon.find(","));
        let [mut after, mut before] = [(); 2].map(|()| vec![[0_u32; 2]; lexicon.len()]);
        let is_marked = |&&[_, mark, _]: &&[Symbol; 3]| [hyphen, comma].contains(&Some(mark));
        let visit = |(): &mut (), style: Style, words: &[_], found: &mut Vec<[Symbol; 3]>| {
            found.extend(words.array_windows().filter(|it| style.splits_hyphens && is_marked(it)));
        };
        draft.scan(
            || (),
            visit,
            |found| {
                for [left, mark, right] in found {
                    for counts in [&mut after[left as usize], &mut before[right as usize]] {
                        let count = &mut counts[usize::from(Some(mark) == comma)];
                        *count = count.saturating_add(1);
                    }
                }
                Ok(())
            },
        )?;
        Ok(Self { hyphen, after, before })
    }

    /// Whether every other token of `words` is a hyphen, and none of them looks like a dash.
    fn are_hyphens(&self, words: &[Symbol]) -> bool {
        let odds = |counts: [u32; 2]| {
            let [hyphens, commas] = counts.map(f64::from);
            (hyphens + SMOOTHING) / (DASHES_PER_COMMA * commas + SMOOTHING)
        };
        let mut joints = words.windows(3).step_by(2);
        // Two dashes seldom enclose a single word, so one clear hyphen speaks for a chain.
        joints.clone().all(|three| Some(three[1]) == self.hyphen)
            && joints.any(|three| {
                odds(self.after[three[0] as usize]) * odds(self.before[three[2] as usize])
                    > COMPOUND_ODDS
            })
    }
}
