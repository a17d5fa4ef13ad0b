//! Cuts a stream of tokens into words and clauses.

use super::text::{Gap, Text, Word};
use crate::lang::{Kind, Tokenizer};

/// Translators place full stops differently, so colons and semicolons end clauses too.
const CLAUSE_ENDS: &[char] = &[
    '.', '!', '?', ';', ':', '…', '。', '！', '？', '；', '：', '।', '॥', '؟', '؛', '۔', '։', '።',
    '׃', '។', '။',
];
/// A clause with so many words ends at the next punctuation, and one with twice as many anyway.
pub(super) const LONG_CLAUSE: usize = 50;

/// Builds a [`Text`], a token at a time.
pub(super) struct TextBuilder {
    pub text: Text,
    pub tokenizer: Tokenizer,
    /// What has come since the last word.
    gap: Gap,
    /// The last token was one like `l'`, which no space follows.
    leans_right: bool,
}

impl TextBuilder {
    pub fn new(tokenizer: Tokenizer) -> Self {
        Self { text: Text::default(), tokenizer, gap: Gap::ClauseEnd, leans_right: false }
    }

    pub fn finish(self) -> Text {
        let mut text = self.text;
        // Blank lines at the end are no lines.
        text.lines.retain(|&start| start < text.words.len());
        text.lines.push(text.words.len());
        text.clauses.push(text.words.len());
        text
    }

    pub fn start_line(&mut self, ends_clause: bool) {
        self.text.lines.push(self.text.words.len());
        if ends_clause {
            self.gap = Gap::ClauseEnd;
        }
    }

    /// Adds a token, and returns whether it is a word.
    pub fn push(&mut self, token: &str, after_space: bool) -> bool {
        let (kind, text) = (self.tokenizer.kind(token), &mut self.text);
        let last_word = text.words.last().map(|word| text.strings.word(word.spelling));
        let ends_title = token == "." && last_word.is_some_and(is_title);
        let is_bound = std::mem::replace(&mut self.leans_right, kind == Kind::Proclitic)
            || kind == Kind::Enclitic;
        if after_space && !is_bound && !text.written.is_empty() {
            text.written.push(' ');
        }
        let start = text.written.len();
        text.written.push_str(token);
        self.gap = self.gap.max(match kind {
            Kind::Punctuation if token.starts_with(CLAUSE_ENDS) && !ends_title => Gap::ClauseEnd,
            Kind::Punctuation if token != "-" || after_space => Gap::Punctuation,
            Kind::Punctuation | Kind::Enclitic => Gap::Attached,
            _ => Gap::Space,
        });
        if kind == Kind::Punctuation {
            return false;
        }

        let gap = std::mem::replace(&mut self.gap, Gap::Space);
        let longest = match gap {
            Gap::ClauseEnd => 0,
            Gap::Punctuation => LONG_CLAUSE,
            Gap::Space | Gap::Attached => 2 * LONG_CLAUSE,
        };
        if text.words.len() - text.clauses.last().unwrap_or(&0) >= longest {
            text.clauses.push(text.words.len());
        }
        let bytes = start as u32..text.written.len() as u32;
        text.words.push(Word { spelling: text.strings.intern(token), bytes, gap });
        true
    }
}

/// Whether a word looks like "Mr", "Dr" or an initial, whose full stop ends no sentence.
fn is_title(word: &str) -> bool {
    let is_consonant =
        |c: char| c.is_ascii_alphabetic() && !"aeiouy".contains(c.to_ascii_lowercase());
    word.len() <= 3 && word.starts_with(char::is_uppercase) && word.chars().all(is_consonant)
}
