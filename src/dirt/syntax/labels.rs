//! What the tags and labels of UD (1 and 2) and of spaCy's English models mean to us.

use crate::corpus::conllu::Token;
use crate::dirt::inflect::Inflection;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pos {
    Verb,
    Noun,
    Name,
    Pronoun,
    Adjective,
    #[default]
    Other,
}

impl Pos {
    pub fn of(token: &Token) -> Self {
        match if token.upos.is_empty() { token.xpos } else { token.upos } {
            "VERB" | "AUX" | "VB" | "VBD" | "VBG" | "VBN" | "VBP" | "VBZ" => Self::Verb,
            "NOUN" | "NN" | "NNS" => Self::Noun,
            "PROPN" | "NNP" | "NNPS" => Self::Name,
            "PRON" | "PRP" | "PRP$" | "WP" | "WDT" => Self::Pronoun,
            "ADJ" | "JJ" | "JJR" | "JJS" => Self::Adjective,
            _ => Self::Other,
        }
    }

    pub fn fills_slots(self) -> bool {
        matches!(self, Self::Noun | Self::Name | Self::Pronoun)
    }
}

/// What a word is to its head.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    Subject,
    PassiveSubject,
    Object,
    Recipient,
    /// A noun that a preposition joins to a verb or an adjective.
    Oblique,
    /// A noun that a preposition joins to a noun.
    NounModifier,
    Possessor,
    Compound,
    /// A later word of a name, in UD.
    NamePart,
    /// A verb or an adjective that completes a verb and has no subject of its own.
    Complement,
    Clause,
    RelativeClause,
    /// A clause under a noun, such as a participle's.
    NounClause,
    Conjunct,
    /// A preposition under its noun, in UD.
    Case,
    /// A later word of a preposition.
    CasePart,
    /// A preposition above its noun, in spaCy.
    Preposition,
    PrepositionObject,
    Copula,
    /// An auxiliary, or a marker such as "to".
    Auxiliary,
    PassiveAuxiliary,
    Particle,
    Adverb,
    Determiner,
    Expletive,
    #[default]
    Other,
}

impl Role {
    pub fn of(token: &Token) -> Self {
        let (label, subtype) = token.relation.split_once(':').unwrap_or((token.relation, ""));
        match (label, subtype) {
            ("nsubj", "pass") | ("nsubjpass", _) => Self::PassiveSubject,
            ("nsubj", "outer") => Self::Other,
            ("nsubj", _) => Self::Subject,
            ("obj" | "dobj" | "attr", _) => Self::Object,
            ("dative", _) if token.upos == "ADP" || token.xpos == "IN" => Self::Preposition,
            ("iobj" | "dative", _) => Self::Recipient,
            ("nmod" | "det", "poss") | ("poss", _) => Self::Possessor,
            ("obl", _) => Self::Oblique,
            ("nmod", _) => Self::NounModifier,
            ("compound", "prt") | ("prt", _) => Self::Particle,
            ("compound", _) => Self::Compound,
            ("flat" | "name", _) => Self::NamePart,
            ("xcomp" | "acomp" | "oprd", _) => Self::Complement,
            ("ccomp", _) => Self::Clause,
            ("acl", "relcl") | ("relcl", _) => Self::RelativeClause,
            ("acl", _) => Self::NounClause,
            ("conj", _) => Self::Conjunct,
            ("case", _) => Self::Case,
            ("fixed" | "mwe" | "pcomp", _) => Self::CasePart,
            ("prep" | "agent", _) => Self::Preposition,
            ("pobj", _) => Self::PrepositionObject,
            ("cop", _) => Self::Copula,
            ("aux", "pass") | ("auxpass", _) => Self::PassiveAuxiliary,
            ("aux" | "mark", _) => Self::Auxiliary,
            ("advmod" | "neg", _) => Self::Adverb,
            ("det", _) => Self::Determiner,
            ("expl", _) => Self::Expletive,
            _ => Self::Other,
        }
    }
}

/// Which inflected form a verb or a noun has: by its Penn tag, else by its features.
pub(crate) fn inflection(token: &Token, pos: Pos) -> Option<Inflection> {
    match (pos, token.xpos) {
        (Pos::Noun, "NN") | (Pos::Verb, "VB" | "VBP") => None,
        (Pos::Noun, "NNS") => Some(Inflection::Plural),
        (Pos::Noun, _) => token.has("Number=Plur").then_some(Inflection::Plural),
        (Pos::Verb, "VBZ") => Some(Inflection::Present),
        (Pos::Verb, "VBD") => Some(Inflection::Past),
        (Pos::Verb, "VBN") => Some(Inflection::Participle),
        (Pos::Verb, "VBG") => Some(Inflection::Gerund),
        (Pos::Verb, _) => [
            (Inflection::Gerund, &["VerbForm=Ger"][..]),
            (Inflection::Gerund, &["VerbForm=Part", "Tense=Pres"]),
            (Inflection::Participle, &["VerbForm=Part"]),
            (Inflection::Past, &["Tense=Past"]),
            (Inflection::Present, &["Tense=Pres", "Person=3", "Number=Sing"]),
        ]
        .into_iter()
        .find(|(_, features)| features.iter().all(|feature| token.has(feature)))
        .map(|(inflection, _)| inflection),
        _ => None,
    }
}
