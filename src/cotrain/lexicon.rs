//! Gives the words of all translations common numbers: a form, a root and a class.

use itertools::Itertools;

use super::text::{Gap, Text};
use crate::lang::{Interner, Kind, Profile, Symbol, Tokenizer};

/// The classes of plain text. The function words are the commonest, which make up half the text.
const OWN_CLASSES: [&str; 4] = ["function", "content", "name", "number"];
const FUNCTION: Symbol = 0;
const CONTENT: Symbol = 1;
const NAME: Symbol = 2;
const NUMBER: Symbol = 3;

pub(super) const CONTENT_TAGS: [&str; 7] = ["NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "INTJ"];

/// A text, with three numbers for each of its words.
pub(super) struct Translation {
    pub text: Text,
    /// The word in folded case.
    pub forms: Vec<Symbol>,
    /// Its stem, or that of its lemma. Words with one root count as equal.
    pub roots: Vec<Symbol>,
    pub classes: Vec<Symbol>,
}

/// What the numbers of a [`Translation`] stand for.
pub(super) struct Lexicon {
    /// Every translation came as CoNLL-U. Otherwise lemmas and tags would not be comparable.
    pub is_tagged: bool,
    classes: Interner,
    is_content: Vec<bool>,
    /// For each form, how it is written where no sentence starts.
    usual_spellings: Vec<String>,
}

impl Lexicon {
    pub fn new(texts: Vec<Text>, language: &str) -> (Self, Vec<Translation>) {
        let tokenizer = Tokenizer::new(language, false);
        let stemmer = Profile::of(language).stemmer();
        let is_tagged = texts.iter().all(|text| !text.annotations.is_empty());
        let (mut forms, mut roots) = (Interner::default(), Interner::default());
        let mut number = |string: &str| {
            let mut folded = String::new();
            tokenizer.key(string, &mut folded);
            let root = stemmer.as_ref().map_or(folded.as_str().into(), |rules| rules.stem(&folded));
            (forms.intern(&folded), roots.intern(&root))
        };
        let number_words = |text: Text| {
            let numbers = text.strings.words().map(&mut number).collect_vec();
            let root = |at: usize| match is_tagged {
                true => numbers[text.annotations[at].lemma as usize].1,
                false => numbers[text.words[at].spelling as usize].1,
            };
            let forms = text.words.iter().map(|word| numbers[word.spelling as usize].0).collect();
            let roots = (0..text.words.len()).map(root).collect();
            Translation { text, forms, roots, classes: Vec::new() }
        };
        let mut translations = texts.into_iter().map(number_words).collect_vec();

        let usual_spellings = usual_spellings(&translations, &forms);
        let own_classes = own_classes(&translations, &usual_spellings, tokenizer);
        let mut classes = Interner::default();
        OWN_CLASSES.iter().for_each(|name| _ = classes.intern(name));
        for Translation { text, forms, classes: numbers, .. } in &mut translations {
            numbers.extend(forms.iter().enumerate().map(|(at, &form)| {
                match is_tagged.then(|| text.strings.word(text.annotations[at].upos)) {
                    None | Some("") => own_classes[form as usize],
                    Some(tag) => classes.intern(tag),
                }
            }));
        }
        let is_content = |name| CONTENT_TAGS.contains(&name) || OWN_CLASSES[1..].contains(&name);
        let is_content = classes.words().map(is_content).collect();
        (Self { is_tagged, classes, is_content, usual_spellings }, translations)
    }

    pub fn class_name(&self, class: Symbol) -> &str {
        self.classes.word(class)
    }

    pub fn is_content(&self, class: Symbol) -> bool {
        self.is_content[class as usize]
    }

    pub fn usual_spelling(&self, form: Symbol) -> &str {
        &self.usual_spellings[form as usize]
    }
}

fn usual_spellings(translations: &[Translation], forms: &Interner) -> Vec<String> {
    let mut best = forms.words().map(|folded| (0, folded)).collect_vec();
    for Translation { text, forms, .. } in translations {
        let mut counts = vec![0_u32; text.strings.len()];
        for (word, &form) in
            text.words.iter().zip(forms).filter(|(word, _)| word.gap < Gap::Punctuation)
        {
            let count = &mut counts[word.spelling as usize];
            *count += 1;
            if *count > best[form as usize].0 {
                best[form as usize] = (*count, text.strings.word(word.spelling));
            }
        }
    }
    best.into_iter().map(|(_, spelling)| spelling.to_owned()).collect()
}

/// The class of each form, from its frequency and its look.
fn own_classes(
    translations: &[Translation],
    usual: &[String],
    tokenizer: Tokenizer,
) -> Vec<Symbol> {
    let mut counts = vec![0_u64; usual.len()];
    translations.iter().flat_map(|text| &text.forms).for_each(|&form| counts[form as usize] += 1);
    let top_content_count = count_at_half(&counts);
    let class = |(spelling, count): (&String, u64)| match tokenizer.kind(spelling) {
        Kind::Number => NUMBER,
        Kind::Enclitic | Kind::Proclitic => FUNCTION,
        _ if count > top_content_count => FUNCTION,
        _ if spelling.starts_with(char::is_uppercase) => NAME,
        _ => CONTENT,
    };
    usual.iter().zip(counts).map(class).collect()
}

/// The count of the word with which the commonest words come to more than half of the text.
fn count_at_half(counts: &[u64]) -> u64 {
    let half = counts.iter().sum::<u64>() / 2;
    let mut covered = 0;
    let mut commonest_first = counts.iter().copied().sorted_unstable().rev();
    let passes_half = |count: &u64| {
        covered += count;
        covered > half
    };
    commonest_first.find(passes_half).unwrap_or(0)
}
