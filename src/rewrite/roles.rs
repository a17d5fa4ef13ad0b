//! Which words of the corpus a rewrite may touch, whatever their sentence.

use hashbrown::HashMap;

use crate::index::words::WordFlags;
use crate::index::{Lookup, Tables};
use crate::lang::{WordId, is_listed};
use crate::rank::pair::{Gender, Genders};
use crate::store::Checked;

/// A translation counts as a usual one with this share of a word's.
const USUAL_SHARE: f32 = 0.02;

/// Grammar words are among this many most frequent words, and are short or very frequent.
const GRAMMAR_RANKS: u32 = 300;
const GRAMMAR_LETTERS: usize = 5;

/// In a tiny corpus every word has a high rank, so a grammar word must also occur this often.
const GRAMMAR_COUNT: u64 = 200;

/// Number words that are seldom translated by digits. Their plurals in -s count too.
const NUMERALS: &[(&str, &str)] = &[
    (
        "en",
        "zero one two three four five six seven eight nine ten eleven twelve twenty hundred thousand million billion trillion dozen first second third twice",
    ),
    (
        "de",
        "null zwei drei vier fünf sechs sieben acht neun zehn elf zwölf hundert tausend tausende million millionen milliarde milliarden mio mrd",
    ),
    (
        "fr",
        "zéro deux trois quatre cinq six sept huit neuf dix cent mille centaine millier million milliard",
    ),
    (
        "es",
        "cero dos tres cuatro cinco seis siete ocho nueve diez cien ciento mil miles millón millone",
    ),
    (
        "it",
        "zero due tre quattro cinque sei sette otto nove dieci cento mille milione milioni miliardo miliardi",
    ),
];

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
    /// Whether every noun of the language has a capital, so that one doesn't make a name.
    pub capitalises_nouns: bool,
    numerals: &'static str,
}

impl<'a> Roles<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        let language = &*tables.phrasebook.base_language;
        Self {
            tables,
            lookup: Lookup::new(&tables.phrasebook),
            known: HashMap::new(),
            genders: Genders::new(tables),
            capitalises_nouns: matches!(language, "de" | "lb"),
            numerals: NUMERALS.iter().find(|row| row.0 == language).map_or("", |row| row.1),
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
        let is_common_noun =
            self.capitalises_nouns && translations.first().is_some_and(|first| !has_capital(first));
        let is_number = self.has_numeral(text)
            || translations.iter().any(|translation| translation.chars().all(char::is_numeric));

        let letters = text.chars().count();
        let is_frequent = id.rank() < GRAMMAR_RANKS && vocabulary.count(id)? >= GRAMMAR_COUNT;
        let is_grammar = is_frequent && letters <= GRAMMAR_LETTERS
            || word.is(WordFlags::FUNCTION) && (is_frequent || text.len() <= 2);
        Ok(if is_number || has_capital(text) && !is_common_noun {
            Role::Fixed
        } else if is_grammar {
            Role::Grammar
        } else {
            Role::Content
        })
    }

    /// Whether `word`, or a part of it between hyphens, is among [`NUMERALS`].
    fn has_numeral(&self, word: &str) -> bool {
        word.to_lowercase().split('-').any(|part| {
            let singular = part.strip_suffix('s');
            is_listed(self.numerals, part)
                || singular.is_some_and(|it| is_listed(self.numerals, it))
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
