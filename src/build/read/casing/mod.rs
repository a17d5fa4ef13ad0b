//! Truecasing: a word whose case only its position explains takes the form it has inside sentences.

mod positions;

use std::cmp::Reverse;

use hashbrown::HashMap;
use rayon::prelude::*;

use self::positions::{Position, Shape, find_positions};
use super::draft::Draft;
use super::style::{Style, TextKind};
use crate::Result;
use crate::build::counts::{Counter, Counts};
use crate::lang::{Interner, Symbol, Tokenizer};
use crate::store::Rows;

/// A capitalised word is compared with this many of its most frequent forms.
const MAX_FORMS: usize = 8;

/// The most pairs of capitalised words that are remembered. Frequent ones come early.
const MAX_NAMES: usize = 900_000;

type Bigram = [Symbol; 2];

/// How often a word stands inside sentences, and how often elsewhere.
type Occurrences = [u64; 2];

/// The usual forms of one language's words.
pub(super) struct Truecaser {
    shapes: Vec<Shape>,
    /// For each word, its most frequent form inside sentences.
    usual: Vec<Symbol>,
    /// The same among the forms that would look like it at the start of a sentence: "Us" may be
    /// "us" but not "US".
    uncapitalised: Vec<Symbol>,
    /// Names such as "World Bank", by the usual forms of their words: "world bank".
    names: HashMap<Bigram, Bigram>,
    /// Whether a word is in a key of `names`, as its first and as its second.
    in_names: Vec<[bool; 2]>,
}

impl Truecaser {
    pub fn learn(tokenizer: Tokenizer, lexicon: &Interner, drafts: &[Draft]) -> Result<Self> {
        let ids = 0..lexicon.len() as Symbol;
        let mut this = Self {
            shapes: ids.clone().into_par_iter().map(|id| Shape::of(lexicon.word(id))).collect(),
            usual: ids.clone().collect(),
            uncapitalised: ids.collect(),
            names: HashMap::new(),
            in_names: vec![[false; 2]; lexicon.len()],
        };
        if drafts.iter().any(|draft| draft.has(|style| style.kind != TextKind::FinalTokens)) {
            let (counts, pairs) = this.count(drafts)?;
            this.choose_forms(tokenizer, lexicon, counts.as_chunks().0);
            this.choose_names(lexicon, drafts, pairs)?;
        }
        Ok(this)
    }

    /// How often each word occurs in `drafts`, once they are truecased.
    pub fn count_forms(&self, drafts: &[Draft]) -> Result<Vec<u64>> {
        let counts = Counts::new(self.shapes.len());
        let visit = |(positions, forms, counter): &mut (_, Vec<Symbol>, Counter),
                     style,
                     words: &[_],
                     (): &mut ()| {
            self.truecase(words, self.positions(style, words, positions), forms);
            forms.iter().for_each(|&form| counter.add(form as usize));
        };
        for draft in drafts {
            draft.scan(|| (Vec::new(), Vec::new(), counts.counter()), visit, Ok)?;
        }
        Ok(counts.finish())
    }

    /// Truecases `draft` on all threads. `sink` gets its rows in order, each word passed through `map`.
    pub fn scan<T: Send>(
        &self,
        draft: &Draft,
        map: impl Fn(Symbol) -> T + Sync,
        sink: impl FnMut(Rows<T>) -> Result<()> + Send,
    ) -> Result<()> {
        let visit = |(positions, forms): &mut (_, _), style, words: &[_], rows: &mut Rows<T>| {
            self.truecase(words, self.positions(style, words, positions), forms);
            rows.push(forms.iter().map(|&form| map(form)));
        };
        draft.scan(Default::default, visit, sink)
    }

    fn truecase(&self, words: &[Symbol], positions: &[Position], forms: &mut Vec<Symbol>) {
        forms.clear();
        forms.extend(words.iter().zip(positions).map(|(&word, position)| match position {
            Position::Inside => word,
            Position::Capitalised => self.uncapitalised[word as usize],
            Position::Uniform => self.usual[word as usize],
        }));
        for at in 1..words.len() {
            if positions[at - 1..=at] != [Position::Inside; 2]
                && let Some(name) = self.name_like([words[at - 1], words[at]])
                && (at - 1..=at)
                    .zip(name)
                    .all(|(at, form)| positions[at] == Position::Uniform || words[at] == form)
            {
                forms[at - 1..=at].copy_from_slice(&name);
            }
        }
    }

    fn positions<'a>(
        &self,
        style: Style,
        words: &[Symbol],
        out: &'a mut Vec<Position>,
    ) -> &'a [Position] {
        out.clear();
        match style.kind {
            TextKind::Sentences if !style.is_lower_case => find_positions(words, &self.shapes, out),
            TextKind::Sentences | TextKind::Phrases if style.is_lower_case => {
                out.resize(words.len(), Position::Uniform)
            }
            _ => out.resize(words.len(), Position::Inside),
        }
        out
    }

    /// The [`Occurrences`] of each word end to end, and the pairs of capitalised words inside sentences.
    fn count(&self, drafts: &[Draft]) -> Result<(Vec<u64>, HashMap<Bigram, u64>)> {
        let (counts, mut pairs) = (Counts::new(2 * self.shapes.len()), HashMap::new());
        let visit = |(buffer, counter): &mut (_, Counter),
                     style,
                     words: &[Symbol],
                     seen: &mut Vec<Bigram>| {
            let mut before = None;
            for (&word, &position) in words.iter().zip(self.positions(style, words, buffer)) {
                let is_inside = position == Position::Inside;
                counter.add(2 * word as usize + usize::from(!is_inside));
                let name = (is_inside && self.shapes[word as usize].has_capital()).then_some(word);
                seen.extend(before.zip(name).map(Bigram::from));
                before = name;
            }
        };
        for draft in drafts {
            draft.scan(
                || (Vec::new(), counts.counter()),
                visit,
                |capitalised_pairs| {
                    for pair in capitalised_pairs {
                        if pairs.len() < MAX_NAMES || pairs.contains_key(&pair) {
                            *pairs.entry(pair).or_default() += 1;
                        }
                    }
                    Ok(())
                },
            )?;
        }
        Ok((counts.finish(), pairs))
    }

    fn choose_forms(&mut self, tokenizer: Tokenizer, lexicon: &Interner, counts: &[Occurrences]) {
        let (mut families, mut folded) = (Interner::default(), String::new());
        let mut words: Vec<(Symbol, Symbol)> = Vec::with_capacity(lexicon.len());
        for (id, word) in (0..).zip(lexicon.words()) {
            // A word that only skipped pairs have is no evidence.
            if counts[id as usize] != [0; 2] {
                folded.clear();
                tokenizer.fold(word, &mut folded);
                words.push((families.intern(&folded), id));
            }
        }
        let rank = |id: Symbol| {
            let ([inside, elsewhere], word) = (counts[id as usize], lexicon.word(id));
            let capitals = word.chars().filter(|c| c.is_uppercase()).count();
            (Reverse(inside), capitals, Reverse(elsewhere), word)
        };
        words.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| rank(a.1).cmp(&rank(b.1))));
        for family in words.chunk_by(|a, b| a.0 == b.0).filter(|family| family.len() > 1) {
            for &(_, id) in family {
                let mut forms = family.iter().take(MAX_FORMS).map(|&(_, form)| form);
                let form = forms.find(|&form| capitalises_to(lexicon.word(form), lexicon.word(id)));
                self.uncapitalised[id as usize] = form.unwrap_or(id);
                self.usual[id as usize] = family[0].1;
            }
        }
    }

    /// Keeps the pairs that are written with their capitals more often than in any other way.
    fn choose_names(
        &mut self,
        lexicon: &Interner,
        drafts: &[Draft],
        mut pairs: HashMap<Bigram, u64>,
    ) -> Result<()> {
        let rank = |pair: Bigram| (pairs[&pair], pair.map(|id| lexicon.word(id)));
        for &pair in pairs.keys() {
            let best = self.names.entry(pair.map(|id| self.usual[id as usize])).or_insert(pair);
            if rank(pair) > rank(*best) {
                *best = pair;
            }
        }
        self.names.retain(|usual, name| usual != name);
        self.index_names();

        let visit = |buffer: &mut _, style: Style, words: &[Symbol], contradicted: &mut Vec<_>| {
            let positions = self.positions(style, words, buffer);
            for (&pair, positions) in words.array_windows().zip(positions.array_windows()) {
                if !style.is_lower_case && *positions == [Position::Inside; 2] {
                    contradicted.extend(self.name_like(pair).filter(|name| *name != pair));
                }
            }
        };
        for draft in drafts.iter().filter(|draft| draft.has(|style| !style.is_lower_case)) {
            draft.scan(Vec::new, visit, |contradicted| {
                for name in contradicted {
                    pairs.entry(name).and_modify(|lead| *lead = lead.saturating_sub(1));
                }
                Ok(())
            })?;
        }
        self.names.retain(|_, name| pairs[name] > 0);
        self.index_names();
        Ok(())
    }

    fn index_names(&mut self) {
        let mut in_keys = vec![[false; 2]; self.usual.len()];
        for &[first, second] in self.names.keys() {
            in_keys[first as usize][0] = true;
            in_keys[second as usize][1] = true;
        }
        self.in_names = self.usual.iter().map(|&usual| in_keys[usual as usize]).collect();
    }

    /// The name that differs from `pair` in case at most.
    #[inline]
    fn name_like(&self, pair: Bigram) -> Option<Bigram> {
        let may_be_one = self.in_names[pair[0] as usize][0] & self.in_names[pair[1] as usize][1];
        may_be_one.then(|| self.names.get(&pair.map(|id| self.usual[id as usize])).copied())?
    }
}

/// Whether `form` becomes `written` if it, or each part of it, gains a capital.
fn capitalises_to(form: &str, written: &str) -> bool {
    let mut starts_part = true;
    form.chars().zip(written.chars()).all(|(own, seen)| {
        let fits = own == seen || starts_part && seen.is_uppercase();
        starts_part = own == '-';
        fits
    })
}
