//! Whether a paraphrase is another word, or the same word in another spelling or form.
//!
//! Letters alone can't tell "grey" for "gray" from "gave" for "give". Translations can: two
//! spellings have the same ones, and two forms have forms of the same one.

use std::iter::zip;

use hashbrown::HashMap;
use itertools::{Itertools, iproduct};

use super::difference::Difference;
use crate::index::graph::{Edge, LanguageId, PhraseId};
use crate::index::words::{Word, WordFlags};
use crate::index::{Relation, Tables};
use crate::lang::WordId;
use crate::store::{Checked, Damaged};

/// The most frequent translations of a word, which stand for all.
const MAIN_TRANSLATIONS: usize = 24;

/// Two words translate alike if the cosine of their translations' counts reaches this.
const ALIKE: f32 = 0.6;

/// Words that are two letters apart need this cosine to be spellings.
const THE_SAME: f32 = 0.95;

/// A word prefers a translation whose share is this much higher than for the other word.
const PREFERENCE: f32 = 0.2;

/// The share of two words' translations that must be in languages where they are forms.
const QUORUM: f32 = 0.3;

/// Forms translate to the same stems, so their sketches have at least this cosine.
const NEAR: f32 = 0.8;
/// Or this, if they have most letters in common.
const NEAR_WITH_TRUNK: f32 = 0.5;

/// Below this cosine, two words that translate to the same stems do so in different forms.
const APART: f32 = 0.45;

/// Irregular forms differ in length by no more. Words that do are abbreviations: "info".
const MAX_ENDING: u8 = 3;

/// A shorter word may be a mere affix: "trash" and "trashcan" are the same.
const MIN_COMPOUND_PART: u8 = 5;

/// Shorter words are a letter apart by chance.
const MIN_LETTERS: u8 = 4;

/// From this length, two spellings may be two letters apart.
const LONG_WORD: u8 = 8;

/// How a word translates.
#[derive(Default)]
struct Translations<'a> {
    main: Vec<MainTranslation<'a>>,
    /// Of the vector of all counts.
    length: f32,
}

/// One of a word's main translations.
struct MainTranslation<'a> {
    pivot: u32,
    count: f32,
    language: LanguageId,
    /// Of the word's main translations into that language.
    share: f32,
    /// The pivot's rarest word.
    text: &'a str,
}

/// Compares phrases, and remembers their words' translations. Each thread has its own.
pub(crate) struct Relations<'a> {
    tables: &'a Tables,
    translations: HashMap<WordId, Translations<'a>>,
    words: [Vec<Word>; 2],
    key: String,
}

impl<'a> Relations<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        let (translations, words, key) = Default::default();
        Self { tables, translations, words, key }
    }

    /// [`Relation::Spelling`] or [`Relation::Inflection`], if the two have the same words.
    #[inline]
    pub fn between(&mut self, phrase: PhraseId, candidate: PhraseId) -> Checked<Option<Relation>> {
        let [mut one, mut other] = std::mem::take(&mut self.words);
        let Tables { words, graph, .. } = self.tables;
        words.traits.of(graph.phrases.get(phrase)?.words, &mut one)?;
        words.traits.of(graph.phrases.get(candidate)?.words, &mut other)?;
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
            return self.of_words(&self.usual(one)?, &self.usual(other)?);
        }
        let are_forms = one.len() == other.len()
            && zip(one, other).all(|(one, other)| traits.are_forms(one, other));
        Ok(are_forms.then_some(Relation::Inflection))
    }

    /// Whether the candidate is the phrase's one word with more added, in a way that a
    /// comparison of stems misses: "gespeichert werden" for "speichern", or a closed compound.
    #[inline]
    pub(super) fn extends(&mut self, difference: &Difference) -> Checked<bool> {
        let (words, vocabulary) = (&self.tables.words, self.tables.vocabulary());
        let [word] = difference.phrase else { return Ok(false) };
        let [other] = difference.candidate else {
            let word = self.usual(word)?;
            for other in difference.candidate.iter().filter(|it| it.stem != word.stem) {
                if self.of_words(&word, &self.usual(other)?)? == Some(Relation::Inflection) {
                    return Ok(true);
                }
            }
            return Ok(false);
        };
        if other.letters < word.letters.saturating_add(MIN_COMPOUND_PART) {
            return Ok(false);
        }
        let [part, whole] = [word, other].map(|it| words.traits.text(it).to_lowercase());
        let rest = whole.strip_prefix(&part).or_else(|| whole.strip_suffix(&part));
        Ok(rest.map(|rest| vocabulary.find_usual(rest)).transpose()?.flatten().is_some())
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
            words.len() != 1
                || words[0].is(WordFlags::HYPHENATED) && !words[0].is(WordFlags::NUMBER)
        };
        let initial = |words: &[Word]| traits.text(words.first()?).bytes().next().map(|it| it | 32);
        (has_break(one) || has_break(other))
            && length(one).abs_diff(length(other)) <= 2
            && !one.iter().chain(other).any(|word| word.is(WordFlags::NUMBER))
            && initial(one) == initial(other)
            && letters(one) == letters(other)
    }

    /// The word in its usual case, which has most of its translations.
    #[inline]
    fn usual(&self, word: &Word) -> Checked<Word> {
        let (words, vocabulary) = (&self.tables.words, self.tables.vocabulary());
        if !word.is(WordFlags::CAPITALISED) {
            return Ok(*word);
        }
        words.traits.get(vocabulary.find_usual(words.traits.text(word))?.unwrap_or(word.id))
    }

    fn of_words(&mut self, one: &Word, other: &Word) -> Checked<Option<Relation>> {
        let traits = &self.tables.words.traits;
        let are_forms = traits.are_forms(one, other);
        let texts = [traits.text(one), traits.text(other)];
        let begin_alike = texts[0].chars().next() == texts[1].chars().next();
        let share_trunk = share_trunk(texts);
        let may_be_akin =
            are_forms || begin_alike || share_trunk || texts[0].get(1..) == texts[1].get(1..);
        if !may_be_akin
            || one.is(WordFlags::NUMBER | WordFlags::ACRONYM)
            || other.is(WordFlags::NUMBER)
        {
            return Ok(are_forms.then_some(Relation::Inflection));
        }
        let spelling_from = spelling_from([one, other], texts, are_forms);
        if are_forms && spelling_from.is_none() {
            return Ok(Some(Relation::Inflection));
        }
        let closeness = self.tables.words.sketches.cosine(one.id, other.id)?;
        let is_near = closeness >= if share_trunk { NEAR_WITH_TRUNK } else { NEAR };
        if spelling_from.is_none() && !is_near {
            return Ok(None);
        }
        let cosine = self.cosine(one.id, other.id)?;
        if spelling_from.is_some_and(|least| cosine >= least) {
            return Ok(Some(Relation::Spelling));
        }
        let is_apart = cosine < APART;
        let may_be_irregular = (share_trunk || begin_alike && is_apart)
            && one.letters.abs_diff(other.letters) <= MAX_ENDING;
        let is_inflection = are_forms
            || is_near
                && may_be_irregular
                && (share_trunk && is_apart || self.translate_to_forms(one.id, other.id));
        Ok(is_inflection.then_some(Relation::Inflection))
    }

    /// Of the counts of the two words' translations, which it remembers.
    fn cosine(&mut self, one: WordId, other: WordId) -> Checked<f32> {
        for word in [one, other] {
            if !self.translations.contains_key(&word) {
                let translations = self.translate(word)?;
                self.translations.insert(word, translations);
            }
        }
        let [one, other] = [one, other].map(|word| &self.translations[&word]);
        let shared = iproduct!(&one.main, &other.main).filter(|(a, b)| a.pivot == b.pivot);
        let product: f32 = shared.map(|(a, b)| a.count * b.count).sum();
        Ok(product / (one.length * other.length).max(f32::MIN_POSITIVE))
    }

    fn translate(&mut self, word: WordId) -> Checked<Translations<'a>> {
        let Tables { graph, pivot_vocabularies, .. } = self.tables;
        let Some(phrase) = self.tables.phrasebook.find(&[word], &mut self.key)? else {
            return Ok(Translations::default());
        };
        let (mut main, mut totals) = (Vec::new(), vec![0.0; pivot_vocabularies.len()]);
        for Edge { to, weight } in self.tables.main_pivots(phrase, MAIN_TRANSLATIONS)? {
            let pivot = graph.pivot(to)?;
            let (language, rarest) = (pivot.language, WordId::rarest(pivot.words).ok_or(Damaged)?);
            let text = self.tables.vocabulary_of(&pivot)?.word(rarest)?;
            totals[usize::from(language)] += weight.count;
            main.push(MainTranslation {
                pivot: to,
                count: weight.count,
                language,
                share: 0.0,
                text,
            });
        }
        main.iter_mut().for_each(|it| it.share = it.count / totals[usize::from(it.language)]);

        // The graph lacks the pivots that only this word has, so all the rest count as equally frequent.
        let phrase = graph.phrases.get(phrase)?;
        let others = (phrase.translations as f32 - main.len() as f32).max(1.0);
        let rest = phrase.count()? - totals.iter().sum::<f32>();
        let squares = main.iter().map(|it| it.count * it.count).sum::<f32>() + rest * rest / others;
        Ok(Translations { main, length: squares.sqrt() })
    }

    /// Whether, in the languages that have most of their translations, those that tell two words
    /// apart are two forms of one word. [`Self::cosine`] has seen both words.
    fn translate_to_forms(&self, one: WordId, other: WordId) -> bool {
        let are_forms = |language| {
            let both =
                self.preferred(one, other, language).zip(self.preferred(other, one, language));
            both.is_some_and(|(a, b)| a != b && share_trunk([a, b]))
        };
        let all = || self.translations[&one].main.iter().chain(&self.translations[&other].main);
        let vote = |it: &MainTranslation| if are_forms(it.language) { it.count } else { 0.0 };
        all().map(vote).sum::<f32>() > QUORUM * all().map(|it| it.count).sum::<f32>()
    }

    /// The translation that `word` takes most readily beside `other`, if it has a clear one.
    fn preferred(&self, word: WordId, other: WordId, language: LanguageId) -> Option<&str> {
        let [own, others] = [word, other].map(|word| &self.translations[&word].main);
        let leads = own.iter().filter(|own| own.language == language).map(|own| {
            let same = others.iter().find(|other| other.pivot == own.pivot);
            (own.share - same.map_or(0.0, |other| other.share), own.text)
        });
        leads.filter(|it| it.0 >= PREFERENCE).max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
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

/// Whether one word holds all but the last two letters of the other, and at least three. A prefix
/// that both have may stand apart, as in "anmelden" and "angemeldet".
fn share_trunk(mut words: [&str; 2]) -> bool {
    let holds = |short: &str, long: &str, min_letters| {
        let letters = short.chars().count().saturating_sub(2).max(min_letters);
        let mut ends = short.char_indices().map(|(at, letter)| at + letter.len_utf8());
        ends.nth(letters - 1).is_some_and(|end| long.contains(&short[..end]))
    };
    words.sort_by_key(|word| word.len());
    let [short, long] = words;
    let prefix = zip(short.char_indices(), long.chars()).find(|((_, a), b)| a != b);
    // A word with only a prefix added is another word: "resolve" and "solve".
    !long.ends_with(short)
        && (holds(short, long, 3)
            || prefix.is_some_and(|((at, _), _)| at > 0 && holds(&short[at..], &long[at..], 4)))
}
