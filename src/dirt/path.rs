//! A dependency path: a chain of content words, with a slot at either end.

use super::lexicon::Word;

/// The most words between two slots: "X tries to find a solution to Y".
pub(super) const MAX_STEPS: usize = 3;

/// The grammatical relation of a slot to its word. Two slots of one word are read in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Relation<P = Word> {
    Subject,
    Recipient,
    /// Also the subject of a passive, and the noun after a copula.
    Object,
    Possessor,
    Compound,
    Preposition(P),
}

impl<P> Relation<P> {
    pub fn map<Q>(self, convert: impl FnOnce(P) -> Q) -> Relation<Q> {
        match self {
            Self::Subject => Relation::Subject,
            Self::Recipient => Relation::Recipient,
            Self::Object => Relation::Object,
            Self::Possessor => Relation::Possessor,
            Self::Compound => Relation::Compound,
            Self::Preposition(word) => Relation::Preposition(convert(word)),
        }
    }
}

/// What a word of a chain is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// The verb that starts a chain.
    #[default]
    Verb,
    Infinitive,
    PassiveInfinitive,
    Gerund,
    /// The object of the verb before it, or the only word.
    Noun,
}

/// A word of a chain, with the words that change its meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub kind: Kind,
    pub negated: bool,
    pub lemma: Word,
    pub particle: Word,
    pub adjective: Word,
}

impl Step {
    /// The word that says most: the adjective of "is responsible", and otherwise the lemma.
    pub fn meaning(&self) -> Word {
        if self.adjective == Word::default() { self.lemma } else { self.adjective }
    }
}

/// Words that each govern the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Chain {
    steps: [Step; MAX_STEPS],
    len: u8,
}

impl Chain {
    pub fn steps(&self) -> &[Step] {
        &self.steps[..self.len.into()]
    }

    /// The chain with one more word, if it has room.
    pub fn followed_by(mut self, step: Step) -> Option<Self> {
        *self.steps.get_mut(usize::from(self.len))? = step;
        self.len += 1;
        Some(self)
    }

    /// The chain without its first word's negation.
    pub fn affirmed(mut self) -> Self {
        self.steps[0].negated = false;
        self
    }

    pub fn noun(&self) -> Option<&Step> {
        self.steps().last().filter(|step| step.kind == Kind::Noun)
    }

    /// The [meaning](Step::meaning) of its last word.
    pub fn meaning(&self) -> Word {
        self.steps().last().map(Step::meaning).unwrap_or_default()
    }

    pub fn verbs(&self) -> usize {
        self.steps().len() - usize::from(self.noun().is_some())
    }

    pub fn map_words(mut self, convert: impl Fn(Word) -> Word) -> Self {
        for Step { lemma, particle, adjective, .. } in &mut self.steps {
            (*lemma, *particle, *adjective) =
                (convert(*lemma), convert(*particle), convert(*adjective));
        }
        self
    }
}

/// The first slot depends on the chain's first word, and the second on its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Path {
    pub chain: Chain,
    pub slots: [Relation; 2],
}

impl Path {
    /// The path in the active voice, and whether that swaps its slots.
    pub fn active(self) -> (Self, bool) {
        let agent = Relation::Preposition(Word::BY);
        let with = |far| Self { slots: [Relation::Subject, far], ..self };
        match (self.chain.steps(), self.slots) {
            ([_], [Relation::Object, far]) if far == agent => (with(Relation::Object), true),
            ([_, noun], [near, far]) if near == agent && noun.kind == Kind::Noun => {
                (with(far), false)
            }
            _ => (self, false),
        }
    }

    pub fn argument_slots(&self) -> [ArgumentSlot; 2] {
        let steps = self.chain.steps();
        [ArgumentSlot::new(&steps[..1], self.slots[0]), ArgumentSlot::new(steps, self.slots[1])]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Article {
    Indefinite,
    Definite,
    #[default]
    None,
    Possessive,
    /// What "no" becomes when its negation moves to the verb.
    Any,
}

/// The details that a template needs to read as English, and that do not change its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Wording {
    /// Whether each word has an object.
    pub transitive: [bool; MAX_STEPS],
    /// Whether the chain's noun is plural.
    pub plural: bool,
    pub article: Article,
}

/// One slot on its own, at the end of a chain: "solve _", "find solution to _".
///
/// A path needs two nouns and this only one, so a corpus has far more examples of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ArgumentSlot {
    pub chain: Chain,
    pub relation: Relation,
}

impl ArgumentSlot {
    /// The slot that has `relation` to the last of `steps`. The first's form and negation are
    /// ignored.
    pub fn new(steps: &[Step], relation: Relation) -> Self {
        let mut chain = Chain { len: steps.len() as u8, ..Chain::default() };
        chain.steps[..steps.len()].copy_from_slice(steps);
        let first = &mut chain.steps[0];
        first.negated = false;
        if first.kind != Kind::Noun {
            first.kind = Kind::Verb;
        }
        Self { chain, relation }
    }
}
