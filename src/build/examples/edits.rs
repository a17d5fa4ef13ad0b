//! Finds a sentence's words in its written text, and records what differs.
//!
//! Any text comes back exactly, wherever its words are taken to be. Finding them well keeps the
//! edits short, and lets an example mark the right words.

use std::iter::zip;
use std::ops::Range;

use crate::index::examples::{Edit, expects_space};
use crate::lang::{Tokenizer, Tokens};

/// The most tokens of markup, or of a plural's other cases, that may stand before a word.
const MAX_GAP_TOKENS: usize = 64;

/// Keeps its buffers from one sentence to the next.
#[derive(Default)]
pub(super) struct Editor {
    spans: Vec<Range<usize>>,
    tokens: Tokens,
}

impl Editor {
    /// Replaces the contents of `edits` with those that turn `words` into `text`.
    pub fn edit(&mut self, tokenizer: Tokenizer, words: &[&str], text: &str, edits: &mut Vec<u8>) {
        if self.find_plainly(words, text).is_none() {
            self.find_by_letters(tokenizer, words, text);
        }
        self.spans.push(text.len()..text.len());
        edits.clear();
        let (mut done, mut before, mut skipped) = (0, "", 0);
        for (&word, span) in zip(words.iter().chain([&""]), &self.spans) {
            let (gap, written) = (&text[done..span.start], &text[span.clone()]);
            let (expected, other) = if expects_space(before, word) { (" ", "") } else { ("", " ") };
            (done, before) = (span.end, word);
            let edit = match (gap == expected, written == word) {
                (true, true) => {
                    skipped += 1;
                    continue;
                }
                (false, true) if gap == other => Edit::OtherSpacing,
                (true, false) if is_capitalised(word, written) => Edit::Capital,
                _ => Edit::Literal { gap, word: written },
            };
            edit.write(std::mem::take(&mut skipped), edits);
        }
    }

    /// Most text is its words in some case, with spaces or none between them. `None` if it is not.
    fn find_plainly(&mut self, words: &[&str], text: &str) -> Option<()> {
        self.spans.clear();
        let mut rest = text;
        for word in words {
            rest = rest.trim_ascii_start();
            let (start, (written, after)) =
                (text.len() - rest.len(), rest.split_at_checked(word.len())?);
            written
                .eq_ignore_ascii_case(word)
                .then(|| self.spans.push(start..start + word.len()))?;
            rest = after;
        }
        Some(())
    }

    /// Finds each word as a run of the text's tokens with the same letters. That sees through
    /// normalised characters, markup, mnemonics and subword pieces.
    fn find_by_letters(&mut self, tokenizer: Tokenizer, words: &[&str], text: &str) {
        let Self { spans, tokens } = self;
        tokenizer.tokenize(text, tokens);
        spans.clear();
        let (mut next, mut done) = (0, 0);
        for word in words {
            // A mark is not looked for further on, where it may be another.
            let reach = if word.contains(char::is_alphanumeric) { MAX_GAP_TOKENS } else { 1 };
            let run_from = |start| Some(start..end_of_word(tokenizer, word, tokens, start)?);
            let mut span = done..done;
            if let Some(run) = (next..tokens.len()).take(reach).find_map(run_from) {
                span = tokens.get(run.start).span.start.max(done)
                    ..tokens.get(run.end - 1).span.end.max(done);
                (next, done) = (run.end, span.end);
            }
            spans.push(span);
        }
        // A word that was not found, such as one with an entity, is what stands between its neighbours.
        let mut end = text.len();
        for (span, word) in zip(spans, words).rev() {
            if span.start == span.end && word.contains(char::is_alphanumeric) {
                let between = &text[span.start..end];
                let start = end - between.trim_start().len();
                (*span, end) = (start..start + between.trim().len(), span.start);
            } else {
                end = span.start;
            }
        }
    }
}

/// The token after those from `start` on that have the letters and digits of `word`, if any do.
fn end_of_word(tokenizer: Tokenizer, word: &str, tokens: &Tokens, start: usize) -> Option<usize> {
    let first = tokens.get(start).text;
    if tokenizer.same_but_for_case(first, word) {
        return Some(start + 1);
    }
    let letters = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    let (wanted, mut seen) = (letters(word), String::new());
    for at in (start..tokens.len()).take(MAX_GAP_TOKENS) {
        seen += &letters(tokens.get(at).text);
        if seen.is_empty() || !wanted.starts_with(&seen) {
            break;
        } else if seen == wanted {
            return Some(at + 1);
        }
    }
    None
}

fn is_capitalised(word: &str, written: &str) -> bool {
    match (word.as_bytes(), written.as_bytes()) {
        ([small, rest @ ..], [capital, same @ ..]) => {
            small.to_ascii_uppercase() == *capital && rest == same
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::index::examples::Written;

    fn round_trip(words: &[&str], text: &str) -> (Written, usize) {
        let mut edits = Vec::new();
        Editor::default().edit(Tokenizer::new("fr", false), words, text, &mut edits);
        (Written::restore(words, &edits).unwrap(), edits.len())
    }

    #[test]
    fn any_text_comes_back_whatever_its_words() {
        let pieces = [
            "a", "A", "é", "É", "e\u{301}", " ", "  ", ",", "'", "’", "ﬁ", "…", "文", "&amp;",
            "%s", "\n",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut some = |max| {
                (0..random.usize(..max)).map(|_| pieces[random.usize(..pieces.len())]).collect_vec()
            };
            let (text, mut tokens) = (some(12).concat(), Tokens::default());
            Tokenizer::new("fr", false).tokenize(&text, &mut tokens);
            for words in [tokens.texts().collect(), some(6)] {
                assert_eq!(round_trip(&words, &text).0.text, text, "{words:?}");
            }
        }
    }

    #[test]
    fn words_are_found_through_markup_and_other_spellings() {
        for (words, text, expected) in [
            ("ouvrir \u{fffc} ici", "<b>Ou_vrir</b> %s ici", "Ou_vrir||ici"),
            ("l' été go-ahead", "L’E\u{301}TÉ  go - ahead", "L’|E\u{301}TÉ|go - ahead"),
            ("un café noir", "un caf&eacute; no@@ ir", "un|caf&eacute;|no@@ ir"),
        ] {
            let words = words.split(' ').collect_vec();
            let (written, _) = round_trip(&words, text);
            let mut found = (0..words.len()).map(|at| &text[written.span(&(at..at + 1))]);
            assert_eq!(found.join("|"), expected);
        }
    }

    #[test]
    fn an_ordinary_sentence_takes_one_byte() {
        assert_eq!(round_trip(&["oui", ",", "c'", "est", "vrai", "."], "Oui, c'est vrai.").1, 1);
    }
}
