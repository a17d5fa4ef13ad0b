//! Which words of the corpus a rewrite may touch, whatever their sentence.

use hashbrown::HashMap;

use crate::index::words::WordFlags;
use crate::index::{Lookup, Tables};
use crate::lang::function_words::is_closed_class;
use crate::lang::{Profile, WordId};
use crate::rank::pair::{Gender, Genders};
use crate::store::Checked;

/// A translation counts as a usual one with this share of a word's.
const USUAL_SHARE: f32 = 0.02;

/// What an edit may do with a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A name, number, negation or punctuation mark: no edit may span it or bring it in.
    Fixed,
    /// A short and frequent word, which says little of the sense of its neighbours.
    Grammar,
    Content,
}

/// Works out each word's role once.
pub(super) struct Roles<'a> {
    tables: &'a Tables,
    lookup: Lookup<'a>,
    known: HashMap<WordId, Role>,
    genders: Option<Genders<'a>>,
    pub profile: &'static Profile,
}

impl<'a> Roles<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        Self {
            tables,
            lookup: Lookup::new(&tables.phrasebook),
            known: HashMap::new(),
            genders: Genders::new(tables),
            profile: tables.phrasebook.profile,
        }
    }

    pub fn of(&mut self, id: WordId) -> Checked<Role> {
        if let Some(&role) = self.known.get(&id) {
            return Ok(role);
        }
        let role = self.work_out(id)?;
        self.known.insert(id, role);
        Ok(role)
    }

    pub fn any_is(&mut self, words: &[WordId], role: Role) -> Checked<bool> {
        words.iter().try_fold(false, |found, &id| Ok(found || self.of(id)? == role))
    }

    /// Whether the language's words agree in gender, person and number.
    pub fn has_agreement(&self) -> bool {
        self.genders.is_some()
    }

    /// The gender of the first content word that has one.
    pub fn gender(&mut self, words: &[WordId]) -> Checked<Option<Gender>> {
        for &id in words {
            let gender = self.genders.as_mut().map_or(Ok(None), |genders| genders.of(id))?;
            if gender.is_some() && self.of(id)? == Role::Content {
                return Ok(gender);
            }
        }
        Ok(None)
    }

    fn work_out(&mut self, id: WordId) -> Checked<Role> {
        let (words, vocabulary) = (&self.tables.words, self.tables.vocabulary());
        let (word, text) = (words.traits.get(id)?, vocabulary.word(id)?);
        if word.is(WordFlags::PUNCTUATION | WordFlags::NUMBER | WordFlags::NEGATION)
            || text.contains(char::is_numeric)
        {
            return Ok(Role::Fixed);
        }
        let translations = self.usual_translations(text)?;
        let has_capital = |text: &str| text.contains(char::is_uppercase);
        let is_common_noun = self.profile.capitalises_nouns
            && translations.first().is_some_and(|first| !has_capital(first));
        let is_number = self.profile.has_numeral(text)
            || translations.iter().any(|translation| translation.chars().all(char::is_numeric));

        let is_grammar =
            is_closed_class(id, text, vocabulary.count(id)?, word.is(WordFlags::FUNCTION));
        Ok(if is_number || has_capital(text) && !is_common_noun {
            Role::Fixed
        } else if is_grammar {
            Role::Grammar
        } else {
            Role::Content
        })
    }

    /// The most frequent first. They show what spelling can't: that "Frankreich" is a name where
    /// "Frage" is not, and that "kaksitoista" is a number.
    fn usual_translations(&mut self, word: &str) -> Checked<Vec<String>> {
        let Some(phrase) = self.lookup.find(word)? else { return Ok(Vec::new()) };
        let (tables, graph) = (self.tables, &self.tables.graph);
        let least = graph.phrases.get(phrase)?.count()? * USUAL_SHARE;
        let edges = tables.main_pivots(phrase, USUAL_SHARE.recip().round() as usize)?;
        let usual = edges.take_while(|edge| edge.weight.count >= least);
        usual.map(|edge| Ok(tables.spell_pivot(&graph.pivot(edge.to)?)?.1)).collect()
    }
}
