//! Where in a sentence a capital says something about the word, and where it does not.

use crate::lang::Symbol;

/// A full stop after one of these, or after a shorter word with a capital, ends no sentence.
const TITLES: [&str; 7] = ["Mrs", "Mme", "Mlle", "Sra", "Sig", "Prof", "Hon"];

/// The most letters of a word that title case leaves alone, of an acronym, and of an abbreviation.
const SHORT_LOWER: usize = 3;
const SHORT_UPPER: usize = 4;
const SHORT_ABBREVIATION: usize = 2;

/// Where a token stands, as far as that affects its case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Position {
    /// Inside a sentence, a word has its true case.
    Inside,
    /// It may have gained a capital, at the start of a sentence or in a title.
    Capitalised,
    /// Its case says nothing: all the text around it is in capitals, or in lower case.
    Uniform,
}

/// What a token looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Lower,
    /// Lower case, and so short that a title would leave it so.
    ShortLower,
    Capitalised,
    /// Capitalised, and likely an abbreviation if a full stop follows.
    Abbreviation,
    Upper,
    /// All capitals, and short enough to be an acronym.
    ShortUpper,
    /// A word of a script without case.
    Caseless,
    FullStop,
    /// Another mark after which a sentence may start.
    Opener,
    ClosingBracket,
    Other,
}

impl Shape {
    pub fn of(word: &str) -> Self {
        let len = word.chars().count();
        match word {
            "." => Self::FullStop,
            "!" | "?" | ":" | "..." | "\"" | "«" | "¿" | "¡" => Self::Opener,
            ")" => Self::ClosingBracket,
            _ if !word.starts_with(char::is_alphabetic) => Self::Other,
            _ if word.starts_with(char::is_lowercase) && len <= SHORT_LOWER => Self::ShortLower,
            _ if word.starts_with(char::is_lowercase) => Self::Lower,
            _ if !word.starts_with(char::is_uppercase) => Self::Caseless,
            _ if !word.contains(char::is_lowercase) && len <= SHORT_UPPER => Self::ShortUpper,
            _ if !word.contains(char::is_lowercase) => Self::Upper,
            _ if len <= SHORT_ABBREVIATION || TITLES.contains(&word) => Self::Abbreviation,
            _ => Self::Capitalised,
        }
    }

    pub fn has_capital(self) -> bool {
        matches!(self, Self::Capitalised | Self::Abbreviation | Self::Upper | Self::ShortUpper)
    }

    fn is_word(self) -> bool {
        self.has_capital() || matches!(self, Self::Lower | Self::ShortLower | Self::Caseless)
    }
}

/// Appends the positions of a sentence's words to `positions`.
pub(super) fn find_positions(words: &[Symbol], shapes: &[Shape], positions: &mut Vec<Position>) {
    let shapes = words.iter().map(|&word| shapes[word as usize]);
    if let Some(position) = heading(shapes.clone()) {
        return positions.resize(words.len(), position);
    }
    let (mut at_start, mut start, mut before) = (true, 0, Shape::Other);
    positions.extend(shapes.enumerate().map(|(at, shape)| {
        let may_have_gained = at_start && shape.has_capital();
        if at_start {
            start = at;
        }
        at_start = match shape {
            Shape::FullStop => before != Shape::Abbreviation,
            Shape::Opener => true,
            // The first word was a label, as in "(b) The" or "(DE) Thank you".
            Shape::ClosingBracket if at <= start + 1 => true,
            _ => at_start && !shape.is_word(),
        };
        before = shape;
        if may_have_gained { Position::Capitalised } else { Position::Inside }
    }));
}

/// The position of every word, if these are the shapes of a heading in capitals or in title case.
fn heading(shapes: impl Iterator<Item = Shape>) -> Option<Position> {
    let (mut upper, mut short_upper, mut capitalised, mut lower) = (0, 0, 0, 0);
    let mut last = Shape::Other;
    for shape in shapes {
        match shape {
            Shape::Lower | Shape::Caseless => return None,
            Shape::ShortLower => lower += 1,
            Shape::Capitalised | Shape::Abbreviation => capitalised += 1,
            Shape::Upper => upper += 1,
            Shape::ShortUpper => short_upper += 1,
            _ => {}
        }
        last = shape;
    }
    if capitalised + lower == 0 {
        (upper > 0 || short_upper > 1).then_some(Position::Uniform)
    } else {
        (capitalised > lower + 1 && last != Shape::FullStop).then_some(Position::Capitalised)
    }
}
