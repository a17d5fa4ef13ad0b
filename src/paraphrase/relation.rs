//! Whether a paraphrase is another word, or the same word in another spelling or form.
//!
//! Letters alone can't tell "grey" for "gray" from "gave" for "give". Translations can: two
//! spellings have the same ones, and two forms have forms of the same one.

use std::fmt;
use std::iter::zip;

use hashbrown::HashMap;
use itertools::{Itertools, iproduct};
use serde::Serialize;

use super::Tables;
use super::difference::Difference;
use crate::graph::{Code, Edge, LanguageId};
use crate::store::{Checked, Damaged};
use crate::text::WordId;
use crate::words::Word;

/// The most frequent translations of a word, which stand for all.
const MAIN_TRANSLATIONS: usize = 12;

/// Two words translate alike if the cosine of their translations' counts reaches this.
const ALIKE: f32 = 0.6;

/// Words that are two letters apart need this cosine to be spellings.
const THE_SAME: f32 = 0.95;

/// A word prefers a translation whose share is this much higher than for the other word.
const PREFERENCE: f32 = 0.15;

/// Forms translate to the same stems, so their sketches have at least this cosine.
const NEAR: f32 = 0.7;
/// Or this, if they have most letters in common.
const NEAR_WITH_TRUNK: f32 = 0.5;

/// Below this cosine, two words that merely begin with the same letter may still be forms.
const APART: f32 = 0.3;

/// Shorter words are a letter apart by chance.
const MIN_LETTERS: u8 = 4;

/// From this length, two spellings may be two letters apart.
const LONG_WORD: u8 = 8;

/// How a paraphrase stands to its phrase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    /// Other words that are more likely right than wrong: "in check" for "under control".
    #[default]
    Equivalent,
    /// The same words in another spelling: "color" for "colour".
    Spelling,
    /// The same words in another form: "children" for "child".
    Inflection,
    /// Other words that share translations, but are unlikely to replace the phrase.
    Related,
}

impl Relation {
    /// For other words that have this chance of being right.
    pub(crate) fn by_score(score: f32) -> Self {
        if score >= 0.5 { Self::Equivalent } else { Self::Related }
    }

    /// Its name in lower case, as JSON has it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Equivalent => "equivalent",
            Self::Spelling => "spelling",
            Self::Inflection => "inflection",
            Self::Related => "related",
        }
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// Compares phrases, and remembers their words' translations. Each thread has its own.
pub(crate) struct Relations<'a> {
    tables: Tables<'a>,
    /// The most frequent first.
    translations: HashMap<WordId, Vec<Edge>>,
    words: [Vec<Word>; 2],
    key: String,
}

impl<'a> Relations<'a> {
    pub fn new(tables: Tables<'a>) -> Self {
        let (translations, words, key) = Default::default();
        Self { tables, translations, words, key }
    }

    /// [`Relation::Spelling`] or [`Relation::Inflection`], if the two have the same words.
    #[inline]
    pub fn between(&mut self, phrase: Code, candidate: Code) -> Checked<Option<Relation>> {
        let [mut one, mut other] = std::mem::take(&mut self.words);
        self.tables.words.traits.of(phrase, &mut one)?;
        self.tables.words.traits.of(candidate, &mut other)?;
        let relation = self.of(&Difference::new(&one, &other));
        self.words = [one, other];
        relation
    }

    /// As [`Self::between`].
    #[inline]
    pub(super) fn of(&mut self, difference: &Difference) -> Checked<Option<Relation>> {
        let traits = &self.tables.words.traits;
        let [one, other] = difference.cores;
        if self.differ_only_in_breaks(one, other) {
            return Ok(Some(Relation::Spelling));
        }
        if let Some([one, other]) = difference.single_words() {
            return self.of_words(one, other);
        }
        let are_forms = one.len() == other.len()
            && zip(one, other).all(|(one, other)| traits.are_forms(one, other));
        Ok(are_forms.then_some(Relation::Inflection))
    }

    /// "task force", "task-force" and "taskforce".
    #[inline]
    fn differ_only_in_breaks(&self, one: &[Word], other: &[Word]) -> bool {
        let traits = &self.tables.words.traits;
        let length = |words: &[Word]| words.iter().map(|it| usize::from(it.letters)).sum::<usize>();
        let letters = |words: &'_ [Word]| {
            let all = words.iter().flat_map(|word| traits.text(word).chars());
            all.filter(|&it| it != '-').flat_map(char::to_lowercase).collect::<String>()
        };
        let has_break = |words: &[Word]| {
            words.len() != 1 || words[0].is(Word::HYPHENATED) && !words[0].is(Word::NUMBER)
        };
        let initial = |words: &[Word]| traits.text(words.first()?).bytes().next().map(|it| it | 32);
        (has_break(one) || has_break(other))
            && length(one).abs_diff(length(other)) <= 2
            && !one.iter().chain(other).any(|word| word.is(Word::NUMBER))
            && initial(one) == initial(other)
            && letters(one) == letters(other)
    }

    fn of_words(&mut self, one: &Word, other: &Word) -> Checked<Option<Relation>> {
        let traits = &self.tables.words.traits;
        let are_forms = traits.are_forms(one, other);
        let texts = [traits.text(one), traits.text(other)];
        let begin_alike = texts[0].chars().next() == texts[1].chars().next();
        let may_be_akin = are_forms
            || begin_alike
            || one.unprefixed != one.stem
            || other.unprefixed != other.stem
            || texts[0].get(1..) == texts[1].get(1..);
        if !may_be_akin || one.is(Word::NUMBER | Word::ACRONYM) || other.is(Word::NUMBER) {
            return Ok(are_forms.then_some(Relation::Inflection));
        }
        let spelling_from = spelling_from([one, other], texts, are_forms);
        if are_forms && spelling_from.is_none() {
            return Ok(Some(Relation::Inflection));
        }
        let cosine = self.cosine(one.id, other.id)?;
        if spelling_from.is_some_and(|least| cosine >= least) {
            return Ok(Some(Relation::Spelling));
        }
        let closeness = self.tables.words.sketches.cosine(one.id, other.id)?;
        let looks_irregular = share_trunk(texts) && closeness >= NEAR_WITH_TRUNK
            || begin_alike && cosine < APART && closeness >= NEAR;
        let is_inflection =
            are_forms || looks_irregular && self.translate_to_forms(one.id, other.id)?;
        Ok(is_inflection.then_some(Relation::Inflection))
    }

    /// Of the counts of the two words' translations, which it remembers.
    fn cosine(&mut self, one: WordId, other: WordId) -> Checked<f32> {
        let by_count =
            |a: &Edge, b: &Edge| b.tally.count.total_cmp(&a.tally.count).then(a.to.cmp(&b.to));
        for word in [one, other] {
            if !self.translations.contains_key(&word) {
                let phrase = self.tables.find(&[word], &mut self.key)?;
                let edges = phrase.map(|it| self.tables.graph.pivots_of(it)).transpose()?;
                let main = edges.into_iter().flatten().k_smallest_by(MAIN_TRANSLATIONS, by_count);
                self.translations.insert(word, main.collect());
            }
        }
        let dot = |one: WordId, other: WordId| -> f32 {
            let pairs = iproduct!(&self.translations[&one], &self.translations[&other]);
            pairs.filter(|(a, b)| a.to == b.to).map(|(a, b)| a.tally.count * b.tally.count).sum()
        };
        Ok(dot(one, other) / (dot(one, one) * dot(other, other)).sqrt().max(f32::MIN_POSITIVE))
    }

    /// Whether the translations that tell two words apart are two forms of one word.
    /// [`Self::cosine`] has seen both words.
    fn translate_to_forms(&self, one: WordId, other: WordId) -> Checked<bool> {
        let (own, others) = (self.preferred(one, other), self.preferred(other, one));
        for (own, others) in iproduct!(own, others) {
            let (own, others) = (self.main_word(own)?, self.main_word(others)?);
            if own.0 == others.0 && own.1 != others.1 && share_trunk([own.1, others.1]) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The translations that `word` takes far more readily than `other` does.
    fn preferred(&self, word: WordId, other: WordId) -> impl Iterator<Item = &Edge> + Clone {
        let [own, others] = [word, other].map(|word| &self.translations[&word]);
        let share = |edges: &[Edge], pivot| {
            let found = edges.iter().find(|edge| edge.to == pivot);
            let total: f32 = edges.iter().map(|edge| edge.tally.count).sum();
            found.map_or(0.0, |edge| edge.tally.count / total)
        };
        own.iter().filter(move |edge| share(own, edge.to) - share(others, edge.to) >= PREFERENCE)
    }

    /// The language of a pivot, and its rarest word.
    fn main_word(&self, edge: &Edge) -> Checked<(LanguageId, &'a str)> {
        let pivot = self.tables.graph.pivot(edge.to)?;
        let vocabulary =
            self.tables.pivot_vocabularies.get(usize::from(pivot.language)).ok_or(Damaged)?;
        Ok((pivot.language, vocabulary.word(pivot.words.max().ok_or(Damaged)?)?))
    }
}

/// If two words are a letter or two apart, in a way that no ending explains: the cosine of their
/// translations that makes them spellings.
fn spelling_from([one, other]: [&Word; 2], texts: [&str; 2], are_forms: bool) -> Option<f32> {
    // Japanese may or may not mark a long vowel.
    let [mut first, mut second] = texts.map(|text| text.chars().filter(|&letter| letter != 'ー'));
    if first.clone().dedup().eq(second.clone().dedup()) {
        // A doubled last letter can be an ending, as in French "créé" and "créée".
        let is_ending = ends_doubled(first.clone()) != ends_doubled(second.clone());
        return (!is_ending).then_some(ALIKE);
    }
    let (longest, end_alike) =
        (one.letters.max(other.letters), first.next_back() == second.next_back());
    if longest < MIN_LETTERS
        || one.letters.abs_diff(other.letters) > 2
        || one.stem == other.stem
        || are_forms && (one.ending != other.ending || !end_alike)
    {
        return None;
    }
    match strsim::osa_distance(texts[0], texts[1]) {
        1 => Some(ALIKE),
        2 if longest >= LONG_WORD && one.start == other.start => Some(THE_SAME),
        _ => None,
    }
}

fn ends_doubled(letters: impl DoubleEndedIterator<Item = char>) -> bool {
    letters.rev().take(2).all_equal()
}

/// Whether one word holds all but the last two letters of the other, and at least three.
fn share_trunk(mut words: [&str; 2]) -> bool {
    words.sort_by_key(|word| word.len());
    let [short, long] = words;
    let letters = short.chars().count().saturating_sub(2).max(3);
    let ends = short.char_indices().map(|(at, letter)| at + letter.len_utf8());
    ends.skip(letters - 1).take(1).any(|end| long.contains(&short[..end]))
}
