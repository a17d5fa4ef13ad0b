//! Rewrites a UD or a spaCy tree into one shape, in which only content words matter.
//!
//! Each rewrite is triggered by labels that one scheme alone uses, so no scheme is detected.

use std::ops::Range;

use super::labels::{self, Pos, Role};
use crate::corpus::conllu::Token;
use crate::dirt::inflect::Inflection;
use crate::dirt::path::Article;

/// A word, with what its function words say about it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub pos: Pos,
    pub inflection: Option<Inflection>,
    pub(super) role: Role,
    pub(super) head: Option<usize>,
    /// The words of a noun's preposition, such as "out of".
    pub(super) preposition: Range<usize>,
    /// The word that stands for this one in a slot: the last of a name.
    pub(super) filler: usize,
    pub particle: Option<usize>,
    /// As in "is responsible" and "makes it possible".
    pub adjective: Option<usize>,
    pub article: Article,
    pub negated: bool,
    pub(super) passive: bool,
    pub(super) has_to: bool,
    /// The first auxiliary or marker other than "to".
    pub(super) auxiliary: Option<usize>,
}

pub(super) fn normalise(tokens: &[Token], nodes: &mut Vec<Node>) {
    nodes.clear();
    nodes.extend(tokens.iter().enumerate().map(|(position, token)| {
        let pos = Pos::of(token);
        Node {
            pos,
            inflection: labels::inflection(token, pos),
            role: Role::of(token),
            head: token.head,
            filler: position,
            ..Node::default()
        }
    }));
    flatten_conjunctions(nodes);
    fold_prepositions(tokens, nodes);
    raise_copulas(nodes);
    fold_function_words(tokens, nodes);
    skip_quantifiers(tokens, nodes);
    raise_subjects_of_complements(nodes);
    fold_adjectives(nodes);
}

pub(super) fn is_any(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| word.eq_ignore_ascii_case(other))
}

/// spaCy hangs each conjunct on the one before it, and UD hangs all on the first.
fn flatten_conjunctions(nodes: &mut [Node]) {
    for word in 0..nodes.len() {
        if let Node { role: Role::Conjunct, head: Some(head), .. } = nodes[word]
            && nodes[head].role == Role::Conjunct
        {
            nodes[word].head = nodes[head].head;
        }
    }
}

/// Hangs each noun on the word that its preposition joins it to.
fn fold_prepositions(tokens: &[Token], nodes: &mut [Node]) {
    for word in 0..nodes.len() {
        let Some(head) = nodes[word].head else { continue };
        match nodes[word].role {
            Role::Case if nodes[head].preposition.end == word && word > 0 => {
                nodes[head].preposition.end += 1;
            }
            Role::Case => nodes[head].preposition = whole_preposition(tokens, nodes, word),
            Role::PrepositionObject => {
                let mut span = whole_preposition(tokens, nodes, head);
                let mut top = head;
                // "According to" is two prepositions, and "to us and to them" two conjuncts.
                if let Some(above) = nodes[head].head
                    && nodes[above].role == Role::Preposition
                {
                    span.start -= usize::from(above + 1 == span.start);
                    top = above;
                }
                nodes[word].head = nodes[top].head;
                nodes[word].role = Role::Oblique;
                nodes[word].preposition = span;
            }
            _ => {}
        }
    }
}

fn whole_preposition(tokens: &[Token], nodes: &[Node], main: usize) -> Range<usize> {
    let is_child = |word: &usize| nodes.get(*word).is_some_and(|node| node.head == Some(main));
    let opens = |word: &usize| is_any(tokens[*word].form, &["such", "instead", "rather"]);
    let continues =
        |word: &usize| nodes[*word].role == Role::CasePart && nodes[*word].pos != Pos::Verb;
    let start = main.checked_sub(1).filter(is_child).filter(opens).unwrap_or(main);
    start..main + 1 + (main + 1..).take_while(is_child).take_while(continues).count()
}

/// Makes a copula the head of its clause, as spaCy has it.
fn raise_copulas(nodes: &mut [Node]) {
    for copula in 0..nodes.len() {
        let Node { role: Role::Copula, head: Some(predicate), .. } = nodes[copula] else {
            continue;
        };
        for node in nodes.iter_mut() {
            let belongs_to_clause = match node.role {
                Role::Subject | Role::Oblique | Role::Expletive | Role::Complement => true,
                Role::Auxiliary | Role::Adverb => true,
                Role::Conjunct => node.pos == Pos::Verb,
                _ => false,
            };
            if belongs_to_clause && node.head == Some(predicate) {
                node.head = Some(copula);
            }
        }
        (nodes[copula].head, nodes[copula].role) = (nodes[predicate].head, nodes[predicate].role);
        nodes[copula].pos = Pos::Verb;
        let predicate = &mut nodes[predicate];
        predicate.head = Some(copula);
        predicate.role = match predicate.pos {
            _ if !predicate.preposition.is_empty() => Role::Oblique,
            Pos::Adjective => Role::Complement,
            _ => Role::Object,
        };
    }
}

fn fold_function_words(tokens: &[Token], nodes: &mut [Node]) {
    for (word, token) in tokens.iter().enumerate() {
        let Node { role, pos, head: Some(head), .. } = nodes[word] else { continue };
        let is = |words: &[&str]| is_any(token.form, words);
        let head = &mut nodes[head];
        match role {
            Role::Auxiliary if is(&["to"]) => head.has_to = true,
            Role::Auxiliary => {
                head.auxiliary.get_or_insert(word);
                head.negated |= is(&["cannot"]);
            }
            Role::PassiveAuxiliary | Role::PassiveSubject => head.passive = true,
            Role::Particle => head.particle = Some(word),
            Role::NamePart => head.filler = word,
            Role::Adverb => {
                let after_no = word > 0 && is_any(tokens[word - 1].form, &["no"]);
                let next = tokens.get(word + 1).map_or("", |next| next.form);
                head.negated |= (is(&["not", "n't", "n’t", "nt", "never"])
                    && !is_any(next, &["only", "just", "merely"]))
                    || (after_no && is(&["longer"]));
            }
            Role::Determiner if is(&["no", "neither"]) => {
                (head.negated, head.article) = (true, Article::Any)
            }
            Role::Determiner if is(&["a", "an", "another"]) => head.article = Article::Indefinite,
            Role::Determiner if is(&["the", "this", "that", "these", "those"]) => {
                head.article = Article::Definite;
            }
            Role::Possessor if pos == Pos::Pronoun => head.article = Article::Possessive,
            Role::Possessor => head.article = Article::Definite,
            // The schemes disagree about the noun in "there is a problem", and it says little.
            Role::Expletive if is(&["there"]) && is_any(tokens[head.filler].lemma, &["be"]) => {
                head.pos = Pos::Other;
            }
            _ => {}
        }
        nodes[word].negated |= pos.fills_slots() && is(&["nobody", "nothing", "none"]);
    }
}

/// Puts "problems" in the place of "a number of problems" and "some of the problems".
fn skip_quantifiers(tokens: &[Token], nodes: &mut [Node]) {
    for word in 0..nodes.len() {
        let Node { head: Some(amount), ref preposition, .. } = nodes[word] else { continue };
        let is = |words: &[&str]| is_any(tokens[amount].form, words);
        if preposition.start == amount + 1
            && is_any(tokens[amount + 1].form, &["of"])
            && (is(&["all", "any", "both", "each", "many", "most", "much", "one", "some"])
                || (nodes[amount].article == Article::Indefinite
                    && is(&["couple", "lot", "number", "range", "series", "variety"])))
        {
            let Node { role, head, preposition, .. } = nodes[amount].clone();
            nodes[word] = Node { role, head, preposition, ..nodes[word].clone() };
            (nodes[amount].role, nodes[amount].pos) = (Role::Other, Pos::Other);
        }
    }
}

/// In "allows us to vote" and "makes it possible" the noun is the first verb's object, as in UD.
fn raise_subjects_of_complements(nodes: &mut [Node]) {
    for word in 0..nodes.len() {
        if let Node { role: Role::Subject | Role::PassiveSubject, head: Some(head), .. } =
            nodes[word]
            && nodes[head].role == Role::Clause
            && (nodes[head].has_to || nodes[head].pos == Pos::Adjective)
        {
            nodes[head].role = Role::Complement;
            (nodes[word].head, nodes[word].role) = (nodes[head].head, Role::Object);
        }
    }
}

/// Makes one word of a verb and its adjective, since parsers hang "for" on either.
fn fold_adjectives(nodes: &mut [Node]) {
    for word in 0..nodes.len() {
        if let Node { pos: Pos::Adjective, role: Role::Complement, head: Some(verb), .. } =
            nodes[word]
        {
            nodes[verb].adjective.get_or_insert(word);
            nodes[verb].negated |= nodes[word].negated;
        }
    }
    for word in 0..nodes.len() {
        if let Some(head) = nodes[word].head
            && let Some(verb) = nodes[head].head
            && nodes[verb].adjective == Some(head)
            && nodes[word].role != Role::Conjunct
        {
            nodes[word].head = Some(verb);
        }
    }
}
