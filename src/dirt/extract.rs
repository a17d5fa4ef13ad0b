//! Finds the paths of sentences.

use std::ops::Range;

use super::inflect::{FormCounts, Inflection};
use super::lexicon::{Lexicon, Word};
use super::path::{ArgumentSlot, Article, Chain, Kind, MAX_STEPS, Path, Relation, Step, Wording};
use super::syntax::{Coordination, Edge, Graph, MAX_VERB_DISTANCE, Pos};
use super::verbs::VerbCounts;
use crate::corpus::conllu::Token;
use crate::store::Rows;

/// A path in a sentence. `P` is the path itself, or its number.
#[derive(Clone, Copy)]
pub(super) struct Occurrence<P = Path> {
    pub path: P,
    pub fillers: [Word; 2],
    pub wording: Wording,
}

/// What was found in a batch of sentences. Its words are numbered by its own lexicon.
#[derive(Default)]
pub(super) struct Extract {
    pub lexicon: Lexicon,
    pub occurrences: Vec<Occurrence>,
    /// Every filled slot, with its filler and the range of its verb's `cues`.
    pub slots: Vec<(ArgumentSlot, Word, Range<usize>)>,
    pub cues: Vec<Word>,
    pub forms: FormCounts,
    pub verbs: VerbCounts,
    graph: Graph,
    /// The current sentence's words as steps.
    steps: Vec<Step>,
    /// A row for each of those words.
    arguments: Rows<Argument>,
}

#[derive(Clone, Copy)]
struct Argument {
    relation: Relation,
    filler: Word,
    word: usize,
}

/// A chain as it is followed down from its first word.
#[derive(Clone, Copy)]
struct Walk {
    chain: Chain,
    words: [usize; MAX_STEPS],
    /// Where the first word's cues begin.
    cues: usize,
}

impl Extract {
    pub fn add_sentence(&mut self, tokens: &[Token]) {
        self.graph.analyse(tokens);
        self.number_words(tokens);
        self.number_arguments(tokens);
        for word in 0..tokens.len() {
            let walk =
                Walk { chain: Chain::default(), words: [0; MAX_STEPS], cues: self.cues.len() };
            match self.graph.nodes()[word].pos {
                Pos::Verb => {
                    self.graph.cues(tokens, word, |words| {
                        self.cues.push(self.lexicon.phrase(words.iter().copied()));
                    });
                    self.note_verb(tokens, word, self.cues[walk.cues]);
                }
                Pos::Noun => {}
                _ => continue,
            }
            self.follow(walk, word, None);
        }
    }

    fn number_words(&mut self, tokens: &[Token]) {
        self.steps.clear();
        for (token, node) in tokens.iter().zip(self.graph.nodes()) {
            let mut step = Step { kind: Kind::Noun, ..Step::default() };
            if node.pos == Pos::Verb || node.pos.fills_slots() {
                step.lemma = self.lexicon.word(token.lemma);
            }
            if node.pos == Pos::Verb {
                let mut form =
                    |word: Option<usize>| self.lexicon.phrase(word.map(|at| tokens[at].form));
                (step.particle, step.adjective) = (form(node.particle), form(node.adjective));
                (step.kind, step.negated) = (Kind::Verb, node.negated);
            }
            if let Some(inflection) = node.inflection {
                let form = self.lexicon.word(token.form);
                *self.forms.entry((step.lemma, inflection, form)).or_default() += 1;
            }
            self.steps.push(step);
        }
    }

    fn number_arguments(&mut self, tokens: &[Token]) {
        self.arguments.clear();
        for head in 0..tokens.len() {
            for dependent in self.graph.dependents(head) {
                let Edge::Argument(relation) = dependent.edge.clone() else { continue };
                let forms = |span: Range<usize>| tokens[span].iter().map(|token| token.form);
                let relation = relation.map(|span| self.lexicon.phrase(forms(span)));
                let filler = self.steps[self.graph.filler(dependent.word)].lemma;
                if filler != Word::default() {
                    self.arguments.items.push(Argument { relation, filler, word: dependent.word });
                }
            }
            self.arguments.end_row();
        }
    }

    fn note_verb(&mut self, tokens: &[Token], word: usize, form: Word) {
        let Self { graph, steps, verbs, .. } = self;
        let verb = steps[word].meaning();
        verbs.forms.push((verb, form));
        let objects =
            if steps[word].negated { &mut verbs.denied_objects } else { &mut verbs.objects };
        objects.extend(graph.object(word).map(|object| (verb, steps[graph.filler(object)].lemma)));
        let earlier = word.saturating_sub(MAX_VERB_DISTANCE)..word;
        for first in earlier.filter(|&first| steps[first].kind == Kind::Verb) {
            let pairs = match graph.coordination(tokens, first, word) {
                Some(Coordination::Partners) => &mut verbs.partners,
                Some(Coordination::Contrast) => &mut verbs.contrasts,
                None => continue,
            };
            let other = steps[first].meaning();
            pairs.extend([(verb, other), (other, verb)]);
        }
    }

    /// Extends `walk` by `word`, and notes what ends there or further down.
    /// `kind` is that of a verb which completes the one before it.
    fn follow(&mut self, mut walk: Walk, word: usize, kind: Option<Kind>) {
        let step = Step { kind: kind.unwrap_or(self.steps[word].kind), ..self.steps[word] };
        let Some(chain) = walk.chain.followed_by(step) else { return };
        walk.words[chain.steps().len() - 1] = word;
        walk.chain = chain;
        self.note(walk);
        if step.kind == Kind::Noun {
            return;
        }
        for at in 0..self.graph.dependents(word).len() {
            let dependent = &self.graph.dependents(word)[at];
            match dependent.edge {
                Edge::Complement(kind) => self.follow(walk, dependent.word, Some(kind)),
                Edge::Argument(Relation::Object)
                    if self.graph.nodes()[dependent.word].pos == Pos::Noun =>
                {
                    self.follow(walk, dependent.word, None);
                }
                Edge::Argument(_) | Edge::Adverb => {}
            }
        }
    }

    /// Notes the paths and slots whose chain is exactly that of `walk`.
    fn note(&mut self, Walk { chain, words, cues }: Walk) {
        let steps = chain.steps();
        let words = &words[..steps.len()];
        let [firsts, seconds] =
            [words[0], words[words.len() - 1]].map(|word| &self.arguments[word]);
        let has_complement = steps.get(1).is_some_and(|step| step.kind != Kind::Noun);
        for second in seconds {
            let slot = ArgumentSlot::new(steps, second.relation);
            self.slots.push((slot, second.filler, cues..self.cues.len()));
            for first in firsts.iter().filter(|first| first.word != second.word) {
                let is_path = match steps.len() {
                    // Two arguments of one word meet twice, and make one path.
                    1 => self.reading_order(first.relation) < self.reading_order(second.relation),
                    // A complement's subject is one of its governor's nouns.
                    _ if has_complement => second.relation != Relation::Subject,
                    // The chain's noun is the object itself.
                    _ => first.relation != Relation::Object,
                };
                if is_path {
                    self.occurrences.push(Occurrence {
                        path: Path { chain, slots: [first.relation, second.relation] },
                        fillers: [first.filler, second.filler],
                        wording: self.wording(words, [first.relation, second.relation]),
                    });
                }
            }
        }
    }

    /// Among prepositions "of" comes first and "by" last, as in "the sale of X to Y".
    fn reading_order(&self, relation: Relation) -> Relation<(bool, bool, &str)> {
        relation.map(|word| self.lexicon.text(word)).map(|text| (text == "by", text != "of", text))
    }

    fn wording(&self, words: &[usize], slots: [Relation; 2]) -> Wording {
        let last = &self.graph.nodes()[words[words.len() - 1]];
        let is_transitive = |at| words.get(at).is_some_and(|&word| self.graph.is_transitive(word));
        // The published form is "X rents Y bike", whatever the sentence has.
        let keeps_article = last.pos == Pos::Noun && !slots.contains(&Relation::Compound);
        Wording {
            transitive: std::array::from_fn(is_transitive),
            plural: keeps_article && last.inflection == Some(Inflection::Plural),
            article: if keeps_article { last.article } else { Article::None },
        }
    }
}
