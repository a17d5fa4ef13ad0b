//! Grammatical gender, which a paraphrase must keep: any word of its sentence may agree with it.

use hashbrown::HashMap;

use crate::index::{Phrasebook, Tables};
use crate::lang::{GenderMarkers, WordId};
use crate::store::Checked;

/// A noun has the articles of its gender before at least this share of its occurrences.
const MIN_ARTICLE_SHARE: f32 = 0.02;

/// And this many times as often as those of any other.
const DOMINANCE: f32 = 3.0;

/// A place in its language's list of genders.
pub(crate) type Gender = usize;

/// Works out each word's gender once. Each thread has its own.
pub(crate) struct Genders<'a> {
    tables: &'a Tables,
    markers: &'static GenderMarkers,
    known: HashMap<WordId, Option<Gender>>,
}

impl<'a> Genders<'a> {
    /// `None` unless the language is known to have genders. If it has, its words most likely agree
    /// in person and number too.
    pub fn new(tables: &'a Tables) -> Option<Self> {
        let markers = tables.phrasebook.profile.gender_markers.as_ref()?;
        Some(Self { tables, markers, known: HashMap::new() })
    }

    /// The gender of a word, if the corpus shows one.
    #[inline]
    pub fn of(&mut self, word: WordId) -> Checked<Option<Gender>> {
        if let Some(&known) = self.known.get(&word) {
            return Ok(known);
        }
        let gender = self.work_out(word)?;
        self.known.insert(word, gender);
        Ok(gender)
    }

    fn work_out(&self, word: WordId) -> Checked<Option<Gender>> {
        let mut forms = vec![word];
        for &endings in self.markers.plurals {
            forms.extend(self.with_ending(word, endings)?);
        }
        for &form in &forms {
            if let Some(gender) = self.by_article(form)? {
                return Ok(Some(gender));
            }
        }
        for &form in forms.iter().rev() {
            for &[masculine, feminine] in self.markers.endings {
                for (gender, endings) in [(1, [feminine, masculine]), (0, [masculine, feminine])] {
                    if self.with_ending(form, endings)?.is_some() {
                        return Ok(Some(gender));
                    }
                }
            }
        }
        Ok(None)
    }

    fn by_article(&self, word: WordId) -> Checked<Option<Gender>> {
        let Phrasebook { phrases, vocabulary, .. } = &self.tables.phrasebook;
        let Some(phrase) = self.tables.phrasebook.find(&[word], &mut String::new())? else {
            return Ok(None);
        };
        let neighbours = phrases.get(phrase)?.details(|_, _| {})?;
        let mut shares = vec![0.0; self.markers.articles.len()];
        for (share, articles) in shares.iter_mut().zip(self.markers.articles) {
            for article in articles.split(' ') {
                *share += vocabulary.find(article)?.map_or(0.0, |it| neighbours.share_on_left(it));
            }
        }
        let total: f32 = shares.iter().sum();
        Ok(shares.iter().position(|&it| it >= MIN_ARTICLE_SHARE && it >= DOMINANCE * (total - it)))
    }

    /// The word with the `new` ending in place of the `old`, unless it is so rare as to be a slip.
    fn with_ending(&self, word: WordId, [old, new]: [&str; 2]) -> Checked<Option<WordId>> {
        const SLIP: u64 = 100;
        let vocabulary = self.tables.vocabulary();
        let Some(stem) = vocabulary.word(word)?.strip_suffix(old) else { return Ok(None) };
        let Some(other) = vocabulary.find(&format!("{stem}{new}"))? else { return Ok(None) };
        Ok((vocabulary.count(other)? * SLIP >= vocabulary.count(word)?).then_some(other))
    }
}
