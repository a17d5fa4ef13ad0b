//! Paths as English templates.

use std::borrow::Cow;

use itertools::{Itertools, iproduct};

use super::inflect::{Inflection, Inflector, indefinite_article};
use super::lexicon::Word;
use super::path::{Article, Kind, MAX_STEPS, Path, Relation, Step, Wording};

const X: &str = "X";
const Y: &str = "Y";
/// Stands for a noun that a verb needs, and that is in no slot and no step.
const SOMETHING: &str = "something";

/// The ways that a query may inflect a template's first verb.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tense {
    Singular,
    Plural,
    PastSingular,
    PastPlural,
    Base,
}

/// The template, such as "X finds a solution to Y". X is the path's first slot.
pub(super) fn template(path: &Path, wording: Wording, forms: &Inflector) -> String {
    Writer { path, wording, tense: Tense::Singular, forms, text: String::new() }.write()
}

/// What else a user may type for the template: other tenses, articles and numbers.
pub(super) fn aliases(path: &Path, usual: Wording, forms: &Inflector) -> Vec<String> {
    use Article::{Definite, Indefinite, None};
    let mut nouns = vec![(usual.article, usual.plural)];
    if path.chain.noun().is_some() {
        nouns.extend([(None, false), (Indefinite, false), (Definite, false)]);
        nouns.extend([(None, true), (Definite, true)]);
    }
    let tenses =
        [Tense::Singular, Tense::Plural, Tense::PastSingular, Tense::PastPlural, Tense::Base];
    let objects = [usual.transitive, [false; MAX_STEPS]];
    let mut aliases = iproduct!(tenses, nouns, objects)
        .map(|(tense, (article, plural), transitive)| {
            let wording = Wording { transitive, plural, article };
            Writer { path, wording, tense, forms, text: String::new() }.write()
        })
        .collect_vec();
    if path.chain.steps()[0].negated {
        let contracted = aliases.iter().map(|alias| alias.replacen(" not", "n't", 1)).collect_vec();
        aliases.extend(contracted);
    }
    let template = template(path, usual, forms);
    aliases.into_iter().filter(|alias| *alias != template).sorted_unstable().dedup().collect()
}

/// The words between the slots, if the template is no more than "X deals with Y": in the base form
/// and in the present, and without the first verb's negation.
pub(super) fn predicates(path: Path, wording: Wording, forms: &Inflector) -> Option<[String; 2]> {
    let path = &Path { chain: path.chain.affirmed(), ..path };
    let predicate = |tense| {
        let text = Writer { path, wording, tense, forms, text: String::new() }.write();
        let words = text.strip_prefix(X)?.strip_suffix(Y)?.strip_prefix(' ')?.trim_end();
        (!leaves_a_noun_open(words)).then(|| words.to_owned())
    };
    Some([predicate(Tense::Base)?, predicate(Tense::Singular)?])
}

/// Whether the template says [`SOMETHING`].
pub(super) fn leaves_a_noun_open(template: &str) -> bool {
    template.contains(SOMETHING)
}

/// Swaps X and Y, which are a template's only capitals.
pub(super) fn reversed(template: &str) -> String {
    let swap = |letter| match letter {
        'X' => 'Y',
        'Y' => 'X',
        other => other,
    };
    template.chars().map(swap).collect()
}

struct Writer<'a> {
    path: &'a Path,
    wording: Wording,
    tense: Tense,
    forms: &'a Inflector<'a>,
    text: String,
}

impl<'a> Writer<'a> {
    fn write(mut self) -> String {
        let steps = self.path.chain.steps();
        let [near, far] = self.path.slots;
        let head = &steps[0];
        let has_passive = !matches!(self.forms.base(head.lemma), "be" | "have");
        match (near, steps) {
            // "X's solution to Y"
            (_, [noun]) if noun.kind == Kind::Noun => self.noun(noun, &[(near, X), (far, Y)]),
            // "X solves Y"
            (Relation::Subject, _) => {
                self.push(X);
                self.verb(false, None);
            }
            // "X is rented from Y"
            (Relation::Recipient | Relation::Object, _) if has_passive => {
                self.push(X);
                self.wording.transitive[0] = near == Relation::Recipient;
                self.verb(true, None);
            }
            // "X bike is rented from Y"
            (_, [_, noun]) if has_passive && noun.kind == Kind::Noun => {
                self.noun(noun, &[(far, Y)]);
                self.finite(head, true, self.wording.plural);
                self.words([head.particle, head.adjective]);
                self.slot(near, X);
            }
            // "something is rented from X for Y"
            _ => {
                self.push(SOMETHING);
                let passive = has_passive && std::mem::take(&mut self.wording.transitive[0]);
                self.verb(passive, Some((near, X)));
            }
        }
        self.text
    }

    /// Writes the chain from its finite verb on. `early` is a slot of that verb, yet to be written.
    fn verb(&mut self, passive: bool, mut early: Option<(Relation, &str)>) {
        let steps = self.path.chain.steps();
        let far = self.path.slots[1];
        for (at, step) in steps.iter().enumerate().take_while(|(_, step)| step.kind != Kind::Noun) {
            match step.kind {
                Kind::Verb => self.finite(step, passive, false),
                _ => self.non_finite(step),
            }
            self.words([step.particle]);
            let is_last = at + 1 == steps.len();
            let mut slots = early.take().into_iter().chain(is_last.then_some((far, Y))).peekable();
            let mut has_object = step.kind == Kind::PassiveInfinitive;
            while let Some((relation, name)) = slots.next_if(|slot| slot.0 <= Relation::Object) {
                has_object |= relation == Relation::Object;
                self.push(name);
            }
            match steps.get(at + 1) {
                Some(noun) if noun.kind == Kind::Noun => self.noun(noun, &[(far, Y)]),
                _ if self.wording.transitive[at] && !has_object => self.push(SOMETHING),
                _ => {}
            }
            self.words([step.adjective]);
            slots.for_each(|(relation, name)| self.slot(relation, name));
        }
    }

    fn finite(&mut self, verb: &Step, passive: bool, plural: bool) {
        let tense =
            if plural && self.tense == Tense::Singular { Tense::Plural } else { self.tense };
        let (be, form_of_do, inflection) = match tense {
            Tense::Singular => ("is", "does", Some(Inflection::Present)),
            Tense::Plural => ("are", "do", None),
            Tense::PastSingular => ("was", "did", Some(Inflection::Past)),
            Tense::PastPlural => ("were", "did", Some(Inflection::Past)),
            Tense::Base => ("be", "", None),
        };
        let not = if verb.negated { "not" } else { "" };
        let words = match self.forms.base(verb.lemma) {
            _ if passive => [be.into(), not.into(), self.form(verb, Some(Inflection::Participle))],
            "be" => [be, not, ""].map(Cow::from),
            base if verb.negated => [form_of_do, not, base].map(Cow::from),
            _ => [self.form(verb, inflection), "".into(), "".into()],
        };
        words.iter().for_each(|word| self.push(word));
    }

    fn non_finite(&mut self, verb: &Step) {
        let (marker, inflection) = match verb.kind {
            Kind::PassiveInfinitive => ("to be", Some(Inflection::Participle)),
            Kind::Gerund => ("", Some(Inflection::Gerund)),
            _ => ("to", None),
        };
        self.push(if verb.negated { "not" } else { "" });
        self.push(marker);
        self.push(&self.form(verb, inflection));
    }

    fn noun(&mut self, noun: &Step, slots: &[(Relation, &str)]) {
        let has = |relation| slots.iter().any(|slot| slot.0 == relation);
        let form = self.form(noun, self.wording.plural.then_some(Inflection::Plural));
        self.push(match self.wording.article {
            _ if has(Relation::Possessor) => "",
            Article::Indefinite if has(Relation::Compound) => "a",
            Article::Indefinite => indefinite_article(&form),
            Article::Definite => "the",
            Article::Possessive => "its",
            Article::Any => "any",
            Article::None => "",
        });
        let (before, after) =
            slots.split_at(slots.partition_point(|slot| slot.0 <= Relation::Compound));
        before.iter().for_each(|&(relation, name)| self.slot(relation, name));
        self.push(&form);
        after.iter().for_each(|&(relation, name)| self.slot(relation, name));
    }

    fn slot(&mut self, relation: Relation, name: &str) {
        if let Relation::Preposition(preposition) = relation {
            self.words([preposition]);
        }
        self.push(name);
        if relation == Relation::Possessor {
            self.text.push_str("'s");
        }
    }

    fn form(&self, step: &Step, inflection: Option<Inflection>) -> Cow<'a, str> {
        match inflection {
            Some(inflection) => self.forms.inflect(step.lemma, inflection),
            None => self.forms.base(step.lemma).into(),
        }
    }

    fn words<const N: usize>(&mut self, words: [Word; N]) {
        words.into_iter().for_each(|word| self.push(self.forms.base(word)));
    }

    fn push(&mut self, word: &str) {
        if !self.text.is_empty() && !word.is_empty() {
            self.text.push(' ');
        }
        self.text.push_str(word);
    }
}
