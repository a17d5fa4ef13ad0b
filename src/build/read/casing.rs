//! Truecasing: a word whose case only its place explains takes the form it has inside sentences.

use std::cmp::Reverse;

use hashbrown::HashMap;
use rayon::prelude::*;

use super::draft::{Content, Draft, Style};
use super::places::{Place, Shape, find_places};
use crate::Result;
use crate::lang::{Interner, Symbol, Tokenizer};

/// The forms of one word that a capitalised one is compared with, the usual ones first.
const FORMS_TRIED: usize = 8;

/// The most pairs of capitalised words that are remembered. Frequent ones come early.
const MAX_NAMES: usize = 900_000;

type Pair = [Symbol; 2];

/// How often a word stands inside sentences, and how often elsewhere.
type Counts = [u64; 2];

/// The usual forms of one language's words.
pub(super) struct Casing {
    shapes: Vec<Shape>,
    /// For each word, its most frequent form inside sentences.
    usual: Vec<Symbol>,
    /// The same among the forms that would look like it at the start of a sentence: "Us" may be
    /// "us" but not "US".
    uncapitalised: Vec<Symbol>,
    /// Pairs whose forms together are not the usual ones apart, by those: "World Bank".
    names: HashMap<Pair, Pair>,
    /// Whether a word is in a key of `names`, as its first and as its second.
    in_names: Vec<[bool; 2]>,
}

/// What some sentences show.
#[derive(Default)]
struct Evidence {
    inside: Vec<Symbol>,
    elsewhere: Vec<Symbol>,
    capitalised_pairs: Vec<Pair>,
}

impl Casing {
    pub fn learn(tokenizer: Tokenizer, lexicon: &Interner, drafts: &[Draft]) -> Result<Self> {
        let ids = 0..lexicon.len() as Symbol;
        let mut casing = Self {
            shapes: ids.clone().into_par_iter().map(|id| Shape::of(lexicon.word(id))).collect(),
            usual: ids.clone().collect(),
            uncapitalised: ids.collect(),
            names: HashMap::new(),
            in_names: vec![[false; 2]; lexicon.len()],
        };
        if drafts.iter().any(|draft| draft.has(|style| style.content != Content::Settled)) {
            let (counts, pairs) = casing.count(drafts)?;
            casing.choose_forms(tokenizer, lexicon, &counts);
            casing.choose_names(lexicon, drafts, pairs)?;
        }
        Ok(casing)
    }

    /// The true forms of a row. `buffers` is room to work in.
    pub fn recase<'a>(
        &self,
        style: Style,
        words: &[Symbol],
        (places, forms): &'a mut (Vec<Place>, Vec<Symbol>),
    ) -> &'a [Symbol] {
        self.places(style, words, places);
        forms.clear();
        forms.extend(words.iter().zip(&*places).map(|(&word, place)| match place {
            Place::Inside => word,
            Place::Capitalised => self.uncapitalised[word as usize],
            Place::Uniform => self.usual[word as usize],
        }));
        for at in 1..words.len() {
            if places[at - 1..=at] != [Place::Inside; 2]
                && let Some(name) = self.name_like([words[at - 1], words[at]])
                && (at - 1..=at)
                    .zip(name)
                    .all(|(at, form)| places[at] == Place::Uniform || words[at] == form)
            {
                forms[at - 1..=at].copy_from_slice(&name);
            }
        }
        forms
    }

    fn places(&self, style: Style, words: &[Symbol], places: &mut Vec<Place>) {
        let everywhere = match style.content {
            Content::Settled => Place::Inside,
            _ if style.is_lower_case => Place::Uniform,
            Content::Phrases => Place::Inside,
            Content::Sentences => return find_places(words, &self.shapes, places),
        };
        places.clear();
        places.resize(words.len(), everywhere);
    }

    /// Counts each word inside sentences and elsewhere, and pairs of capitalised words inside.
    fn count(&self, drafts: &[Draft]) -> Result<(Vec<Counts>, HashMap<Pair, u64>)> {
        let (mut counts, mut pairs) = (vec![[0; 2]; self.shapes.len()], HashMap::new());
        for draft in drafts {
            let visit = |places: &mut Vec<Place>, style, words: &[Symbol], seen: &mut Evidence| {
                self.places(style, words, places);
                let mut capitalised_before = None;
                for (&word, &place) in words.iter().zip(&*places) {
                    let is_inside = place == Place::Inside;
                    if is_inside { &mut seen.inside } else { &mut seen.elsewhere }.push(word);
                    let capitalised =
                        (is_inside && self.shapes[word as usize].has_capital()).then_some(word);
                    seen.capitalised_pairs
                        .extend(capitalised_before.zip(capitalised).map(Pair::from));
                    capitalised_before = capitalised;
                }
            };
            draft.scan(visit, |seen| {
                seen.inside.iter().for_each(|&word| counts[word as usize][0] += 1);
                seen.elsewhere.iter().for_each(|&word| counts[word as usize][1] += 1);
                for pair in seen.capitalised_pairs {
                    if pairs.len() < MAX_NAMES || pairs.contains_key(&pair) {
                        *pairs.entry(pair).or_default() += 1;
                    }
                }
                Ok(())
            })?;
        }
        Ok((counts, pairs))
    }

    fn choose_forms(&mut self, tokenizer: Tokenizer, lexicon: &Interner, counts: &[Counts]) {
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
                let mut forms = family.iter().take(FORMS_TRIED).map(|&(_, form)| form);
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
        mut pairs: HashMap<Pair, u64>,
    ) -> Result<()> {
        let rank = |pair: Pair| (pairs[&pair], pair.map(|id| lexicon.word(id)));
        for &pair in pairs.keys() {
            let best = self.names.entry(pair.map(|id| self.usual[id as usize])).or_insert(pair);
            if rank(pair) > rank(*best) {
                *best = pair;
            }
        }
        self.names.retain(|usual, name| usual != name);
        self.index_names();

        for draft in drafts.iter().filter(|draft| draft.has(|style| !style.is_lower_case)) {
            let visit = |places: &mut Vec<Place>,
                         style: Style,
                         words: &[Symbol],
                         contradicted: &mut Vec<Pair>| {
                if style.is_lower_case {
                    return;
                }
                self.places(style, words, places);
                for (&pair, places) in words.array_windows().zip(places.array_windows()) {
                    if *places == [Place::Inside; 2] {
                        contradicted.extend(self.name_like(pair).filter(|name| *name != pair));
                    }
                }
            };
            draft.scan(visit, |contradicted| {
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
    fn name_like(&self, pair: Pair) -> Option<Pair> {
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
