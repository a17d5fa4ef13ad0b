//! Who does what to whom in a sentence, whichever scheme it was parsed in.

mod coordination;
mod labels;
mod tree;

use std::ops::Range;

pub(super) use coordination::{Coordination, MAX_VERB_DISTANCE};
pub(super) use labels::Pos;
use labels::Role;
pub(super) use tree::Node;
use tree::is_any;

use super::inflect::Inflection;
use super::path::{Kind, Relation};
use crate::corpus::conllu::Token;

/// The most dependents that a word keeps. Paths pair them, so their cost is quadratic.
const MAX_DEPENDENTS: usize = 16;

/// How a content word depends on another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Edge {
    /// A noun, which could fill a slot. The range holds the words of a preposition.
    Argument(Relation<Range<usize>>),
    /// A verb that completes a verb.
    Complement(Kind),
    Adverb,
}

#[derive(Clone, Debug)]
pub(super) struct Dependent {
    pub edge: Edge,
    pub word: usize,
}

/// The content words of one sentence and their relations. Reuse it: it keeps its buffers.
///
/// A passive's subject is its object, a relative pronoun is its antecedent, and conjuncts share
/// their relations.
#[derive(Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    dependents: Vec<Vec<Dependent>>,
}

impl Graph {
    pub fn analyse(&mut self, tokens: &[Token]) {
        tree::normalise(tokens, &mut self.nodes);
        self.dependents.iter_mut().take(tokens.len()).for_each(Vec::clear);
        self.dependents.resize_with(self.dependents.len().max(tokens.len()), Vec::new);
        (0..tokens.len()).for_each(|word| self.attach(tokens, word));
        for word in 0..tokens.len() {
            if self.nodes[word].pos == Pos::Verb {
                self.complete_verb(tokens, word);
            }
        }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn dependents(&self, word: usize) -> &[Dependent] {
        &self.dependents[word]
    }

    /// The word that is counted when `word` fills a slot.
    pub fn filler(&self, word: usize) -> usize {
        self.nodes[word].filler
    }

    pub fn object(&self, verb: usize) -> Option<usize> {
        self.argument(verb, Relation::Object)
    }

    pub fn is_transitive(&self, verb: usize) -> bool {
        self.nodes[verb].passive || self.object(verb).is_some()
    }

    /// Calls `visit` with each cue of a verb, as a few words: first its auxiliary, negation and
    /// ending, then its governor, then each adverb.
    pub fn cues(&self, tokens: &[Token], verb: usize, mut visit: impl FnMut(&[&str])) {
        let Node { inflection, negated, passive, has_to, auxiliary, head, role, .. } =
            self.nodes[verb];
        let ending = match inflection {
            _ if passive => "be -ed",
            Some(Inflection::Present) => "-s",
            Some(Inflection::Gerund) => "-ing",
            Some(_) => "-ed",
            None => "-",
        };
        let auxiliary =
            auxiliary.map_or(if has_to { "to" } else { "" }, |auxiliary| tokens[auxiliary].form);
        visit(&[auxiliary, if negated { "not" } else { "" }, ending]);
        let is_governed =
            has_to || (inflection == Some(Inflection::Gerund) && role != Role::Conjunct);
        if let Some(governor) = head.filter(|_| is_governed) {
            visit(&[tokens[governor].lemma, "+"]);
        }
        for adverb in self.dependents[verb].iter().filter(|other| other.edge == Edge::Adverb) {
            visit(&[tokens[adverb.word].form]);
        }
    }

    fn argument(&self, verb: usize, relation: Relation<Range<usize>>) -> Option<usize> {
        let edge = Edge::Argument(relation);
        self.dependents[verb].iter().find(|other| other.edge == edge).map(|other| other.word)
    }

    fn add(&mut self, head: usize, edge: Edge, word: usize) {
        if self.dependents[head].len() < MAX_DEPENDENTS {
            self.dependents[head].push(Dependent { edge, word });
        }
    }

    /// The first of the conjuncts that `word` is among.
    fn first_conjunct(&self, word: usize) -> usize {
        self.nodes[word].head.filter(|_| self.nodes[word].role == Role::Conjunct).unwrap_or(word)
    }

    fn attach(&mut self, tokens: &[Token], word: usize) {
        let (node, first) = (&self.nodes[word], &self.nodes[self.first_conjunct(word)]);
        let Some(head) = first.head else { return };
        let head_pos = self.nodes[head].pos;
        if first.role == Role::Adverb {
            return self.add(head, Edge::Adverb, word);
        }
        if node.pos == Pos::Verb && first.role == Role::Complement {
            let kind = match first.inflection {
                _ if first.passive && first.has_to => Kind::PassiveInfinitive,
                Some(Inflection::Gerund) => Kind::Gerund,
                None => Kind::Infinitive,
                Some(_) => return,
            };
            if head_pos == Pos::Verb {
                self.add(head, Edge::Complement(kind), word);
            }
            return;
        }
        let preposition =
            if node.preposition.is_empty() { first } else { node }.preposition.clone();
        let relation = match (head_pos, first.role) {
            _ if !node.pos.fills_slots() => return,
            (Pos::Verb, Role::Subject) if !self.nodes[head].passive => Relation::Subject,
            (Pos::Verb, Role::Subject | Role::PassiveSubject) => Relation::Object,
            (Pos::Verb, Role::Object | Role::Complement) => Relation::Object,
            (Pos::Verb, Role::Recipient) => Relation::Recipient,
            (Pos::Noun, Role::Possessor) => Relation::Possessor,
            (Pos::Noun, Role::Compound) => Relation::Compound,
            (Pos::Verb | Pos::Noun, Role::Oblique | Role::NounModifier)
                if !preposition.is_empty() =>
            {
                Relation::Preposition(preposition)
            }
            _ => return,
        };
        let clause = &self.nodes[self.first_conjunct(head)];
        let is_relative = clause.role == Role::RelativeClause
            && is_any(tokens[word].form, &["that", "which", "who", "whom"]);
        let word = clause.head.filter(|_| is_relative).unwrap_or(word);
        if self.nodes[word].pos.fills_slots() {
            self.add(head, Edge::Argument(relation), word);
        }
    }

    /// Adds the arguments that a verb takes from elsewhere in the sentence.
    fn complete_verb(&mut self, tokens: &[Token], verb: usize) {
        let Node { role, head, inflection, auxiliary, .. } = self.nodes[verb];
        match (role, head.map(|head| (head, self.nodes[head].pos)), inflection) {
            (Role::Conjunct, Some((first, Pos::Verb)), _) => self.share(tokens, first, verb),
            (Role::NounClause, Some((noun, pos)), Some(inflection))
                if pos.fills_slots() && auxiliary.is_none() && !self.has_subject(verb) =>
            {
                match inflection {
                    Inflection::Gerund => self.add_subject(verb, noun, false),
                    Inflection::Participle => self.add_subject(verb, noun, true),
                    _ => {}
                }
            }
            _ => {}
        }
        self.sort_out_objects(verb);
        // "Has no effect on" is "does not have any effect on".
        self.nodes[verb].negated |= self.dependents[verb].iter().any(|dependent| {
            matches!(dependent.edge, Edge::Argument(Relation::Subject | Relation::Object))
                && self.nodes[dependent.word].negated
        });
    }

    /// The word before the verb that the verb agrees with.
    fn surface_subject(&self, verb: usize) -> Option<usize> {
        let relations: &[_] = match self.nodes[verb].passive {
            true => &[Relation::Recipient, Relation::Object],
            false => &[Relation::Subject],
        };
        relations.iter().find_map(|relation| self.argument(verb, relation.clone()))
    }

    fn has_subject(&self, verb: usize) -> bool {
        self.surface_subject(verb).is_some()
    }

    fn add_subject(&mut self, verb: usize, noun: usize, passive: bool) {
        self.nodes[verb].passive = passive;
        let relation = if passive { Relation::Object } else { Relation::Subject };
        self.add(verb, Edge::Argument(relation), noun);
    }

    /// Gives both verbs of "we sign and ratify it" their subject and their object.
    fn share(&mut self, tokens: &[Token], first: usize, later: usize) {
        if self.has_subject(later) {
            return;
        }
        let Node { passive, auxiliary, inflection, .. } = self.nodes[later];
        if let Some(subject) = self.surface_subject(first) {
            let elided = auxiliary.is_none() && inflection == Some(Inflection::Participle);
            self.add_subject(later, subject, passive || (elided && self.nodes[first].passive));
        }
        if later > first && is_any(tokens[later - 1].form, &["or", "nor"]) {
            self.nodes[later].negated |= self.nodes[first].negated;
        }
        if later == first + 2 {
            let objects = [first, later].map(|verb| self.object(verb));
            match objects {
                [Some(object), None] if object > later => {
                    self.add(later, Edge::Argument(Relation::Object), object);
                }
                [None, Some(object)] if object > later => {
                    self.add(first, Edge::Argument(Relation::Object), object);
                }
                _ => {}
            }
        }
    }

    /// A recipient needs an object beside it: "tells us" has none, "we are given time" has one.
    fn sort_out_objects(&mut self, verb: usize) {
        const OBJECT: Edge = Edge::Argument(Relation::Object);
        const RECIPIENT: Edge = Edge::Argument(Relation::Recipient);
        let dependents = &mut self.dependents[verb];
        let objects = || dependents.iter().filter(|dependent| dependent.edge == OBJECT);
        let has_object = objects().next().is_some();
        let has_retained_object = self.nodes[verb].passive
            && objects()
                .any(|object| self.nodes[object.word].role == Role::Object && object.word > verb);
        for dependent in dependents {
            if dependent.edge == RECIPIENT && !has_object {
                dependent.edge = OBJECT;
            } else if dependent.edge == OBJECT && has_retained_object && dependent.word < verb {
                dependent.edge = RECIPIENT;
            }
        }
    }
}
