//! Meteor matches its table against sentences that it has tokenised, so phrases are cut its way.

use crate::export::dump::layout::{end_word, words};
use crate::lang::{Kind, Tokenizer, Tokens, base_language};

/// Where `meteor -norm` cuts at an apostrophe between letters.
#[derive(Clone, Copy, PartialEq)]
enum Apostrophe {
    /// `don 't`
    Before,
    /// `l' eau`
    After,
    /// `geht ' s`
    Around,
}

/// Gives phrases the tokens that they have inside a sentence that Meteor scores.
pub(super) struct Normaliser {
    tokenizer: Tokenizer,
    /// `None` for verbatim tokens, and for a language that `-norm` refuses. Users then tokenise
    /// their sentences themselves, and the table has the index's tokens.
    apostrophe: Option<Apostrophe>,
    tokens: Tokens,
    chars: Vec<char>,
    cut: String,
    result: String,
}

impl Normaliser {
    pub fn new(language: &str, tokenizer: Tokenizer) -> Self {
        let apostrophe = match &*base_language(language) {
            _ if tokenizer.is_verbatim() => None,
            "en" => Some(Apostrophe::Before),
            "fr" => Some(Apostrophe::After),
            "cs" | "de" | "es" | "ru" => Some(Apostrophe::Around),
            _ => None,
        };
        let (tokens, chars, cut, result) = Default::default();
        Self { tokenizer, apostrophe, tokens, chars, cut, result }
    }

    /// `text` in lower case, with a space between its tokens.
    pub fn normalise(&mut self, text: &str) -> &str {
        self.result.clear();
        match self.apostrophe {
            _ if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' ') => {
                self.result.push_str(text);
            }
            Some(apostrophe) => {
                self.cut_at_symbols(text, apostrophe);
                settle_full_stops(&self.cut, &mut self.result);
            }
            None => {
                self.tokenizer.tokenize(text, &mut self.tokens);
                for word in self.tokens.texts().flat_map(words) {
                    end_word(&mut self.result);
                    self.result.push_str(word);
                }
            }
        }
        self.result.make_ascii_lowercase();
        if self.result.contains(char::is_uppercase) {
            self.result = self.result.to_lowercase();
        }
        &self.result
    }

    /// Fills `self.cut`. Full stops stay on their words for now.
    fn cut_at_symbols(&mut self, text: &str, apostrophe: Apostrophe) {
        // A clitic at an edge will have a letter beside it.
        let is = |word: Option<&str>, kind| word.is_some_and(|it| self.tokenizer.kind(it) == kind);
        let leans_left = text.starts_with('\'') && is(words(text).next(), Kind::Enclitic);
        let leans_right = text.ends_with('\'') && is(words(text).last(), Kind::Proclitic);
        let edge = |leans| if leans { 'a' } else { ' ' };

        self.chars.clear();
        self.chars.push(edge(leans_left));
        // Two hyphens count as one.
        let parts = text.split_inclusive("--");
        let parts = parts.map(|part| &part[..part.len() - usize::from(part.ends_with("--"))]);
        self.chars.extend(parts.flat_map(str::chars));
        self.chars.push(edge(leans_right));
        self.cut.clear();
        // Meteor's patterns can't overlap, so of two cuts around one letter it makes the first.
        let (mut last_hyphen, mut last_apostrophe) = (None, None);
        for (at, &[before, c, after]) in self.chars.array_windows().enumerate() {
            let is_clear = |last: &mut Option<usize>| {
                let is_clear = last.is_none_or(|last| last + 2 < at);
                *last = is_clear.then_some(at);
                is_clear
            };
            let (ends_word, starts_word) = match c {
                _ if c.is_whitespace() || c.is_control() => {
                    end_word(&mut self.cut);
                    continue;
                }
                '-' if (is_letter_or_digit(before) || before == '.')
                    && is_letter_or_digit(after)
                    && is_clear(&mut last_hyphen) =>
                {
                    end_word(&mut self.cut);
                    continue;
                }
                '\'' if apostrophe != Apostrophe::Around
                    && is_letter(before)
                    && is_letter(after) =>
                {
                    let cuts = is_clear(&mut last_apostrophe);
                    let cuts_before = apostrophe == Apostrophe::Before;
                    (cuts && cuts_before, cuts && !cuts_before)
                }
                '\'' if apostrophe == Apostrophe::Before && before.is_ascii_digit() => {
                    (true, after != 's')
                }
                ',' if before.is_ascii_digit() && after.is_ascii_digit() => (false, false),
                '.' => (before != '.' && after == '.', before == '.' && after != '.'),
                _ if c == '-' || is_letter_or_digit(c) => (false, false),
                _ => (true, true),
            };
            if ends_word {
                end_word(&mut self.cut);
            }
            self.cut.push(if c == '–' { '-' } else { c });
            if starts_word {
                end_word(&mut self.cut);
            }
        }
    }
}

/// Appends the words of `cut`. "U.S." loses its stops, an abbreviation keeps its own, and one that
/// may end a sentence becomes a word.
fn settle_full_stops(cut: &str, result: &mut String) {
    let mut words = words(cut).peekable();
    while let Some(word) = words.next() {
        end_word(result);
        match word.strip_suffix('.').filter(|stem| !stem.is_empty() && !stem.ends_with('.')) {
            Some(stem) if stem.contains('.') && stem.contains(is_letter) => {
                result.extend(stem.split('.'));
            }
            Some(stem)
                if !is_title(stem)
                    && !words.peek().is_some_and(|next| next.starts_with(char::is_lowercase)) =>
            {
                result.extend([stem, " ."]);
            }
            _ => result.push_str(word),
        }
    }
}

/// Meteor has lists of words such as "Mr", "Dr" and "J". This goes by their shape.
fn is_title(word: &str) -> bool {
    word.len() <= 3
        && word.starts_with(char::is_uppercase)
        && word.chars().skip(1).all(char::is_lowercase)
}

/// To Meteor, any character but these and the digits is a word of its own.
fn is_letter(c: char) -> bool {
    matches!(c, 'a'..='z' | 'A'..='Z' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ž' | '\u{400}'..='\u{527}')
}

fn is_letter_or_digit(c: char) -> bool {
    is_letter(c) || c.is_ascii_digit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_get_the_tokens_that_meteor_gives_a_sentence() {
        for (language, text, expected) in [
            ("en", "the Go-Ahead", "the go ahead"),
            ("en", "one-a-day, pre- and post-war", "one a-day , pre- and post war"),
            ("en", "don't", "don 't"),
            ("en", "'s 'own' 1990's", "'s ' own ' 1990 's"),
            ("en", "the U.S. and Mr. Li left.", "the us and mr. li left ."),
            ("en", "1,500.25 (5%)... etc. more", "1,500.25 ( 5 % ) ... etc. more"),
            ("en", "a--b – 中文", "a b - 中 文"),
            ("fr-CA", "l'Été de l'", "l' été de l'"),
            ("de", "geht's Über", "geht ' s über"),
            ("it", "dell'Unione, così", "dell' unione , così"),
            ("el", "ΟΔΟΣ", "οδος"),
        ] {
            let mut normaliser = Normaliser::new(language, Tokenizer::new(language, false));
            assert_eq!(normaliser.normalise(text), expected);
        }
    }

    #[test]
    fn verbatim_tokens_only_lose_their_case_and_line_ends() {
        let mut normaliser = Normaliser::new("en", Tokenizer::new("en", true));
        assert_eq!(normaliser.normalise("Go-Ahead &apos;s a\rb"), "go-ahead &apos;s a b");
    }
}
