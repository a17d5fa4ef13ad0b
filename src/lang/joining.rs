//! Which runs of letters and which symbols make one word.
//!
//! The tokeniser cuts text into the smallest pieces, and these rules put them together again.
//! That is why a word comes out the same whether or not another tokeniser had cut it before.

use super::Tokens;
use super::chars::Class;
use super::codes::is_listed;
use super::orthography::Orthography;
use super::tokens::Piece;

/// Nothing more is joined to a word of this many bytes, which keeps the rules' time linear.
const MAX_WORD_LEN: usize = 256;

/// The most pieces that another segmenter may have cut a Chinese or Japanese word into.
const MAX_UNSPACED_PIECES: usize = 4;

/// The unspaced scripts below this, such as Thai, use a space to end a clause, so it must stay.
const FIRST_EAST_ASIAN: char = '\u{3000}';

/// A token near the end of the list. The default stands for one before the start of the text.
#[derive(Clone, Copy, Default)]
struct Recent<'a> {
    text: &'a str,
    is_word: bool,
    /// No space stands between this token and the one before.
    touches: bool,
}

/// Joins the newest piece to those before it, if they are one word.
#[inline]
pub(super) fn join_newest(orthography: &Orthography, tokens: &mut Tokens) {
    let is_plain = |piece: &Piece| piece.class == Class::Spaced;
    match &tokens.pieces[..] {
        [] | [_] => {}
        [.., before, last] if is_plain(before) && is_plain(last) && last.after_space => {}
        _ => apply_rules(orthography, tokens),
    }
}

/// Joins the newest piece of Chinese or Japanese to those before it, if together they pass
/// `is_word`. That undoes another segmenter's cuts inside our words, and keeps its other cuts.
pub(super) fn join_unspaced(tokens: &mut Tokens, is_word: impl Fn(&str) -> bool) {
    let Tokens { text, pieces } = &*tokens;
    let may_join = |piece: &&Piece| {
        piece.class == Class::Unspaced
            && text[piece.text.start..].starts_with(|c| c >= FIRST_EAST_ASIAN)
            && text.len() - piece.text.start < MAX_WORD_LEN
    };
    let most = pieces.iter().rev().take(MAX_UNSPACED_PIECES).take_while(may_join).count();
    let joined = |count: usize| &text[pieces[pieces.len() - count].text.start..];
    if let Some(count) = (2..=most).rev().find(|&count| is_word(joined(count))) {
        tokens.join_last(count);
    }
}

fn apply_rules(orthography: &Orthography, tokens: &mut Tokens) {
    let [earlier, left, middle, last] = [4, 3, 2, 1].map(|back| recent(tokens, back));
    // "arm's-length": before a hyphen, a clitic is part of the compound.
    let hyphen_after_clitic =
        last.text == "-" && last.touches && left.is_word && middle.text.starts_with("'s");
    // How many of the last tokens are one word.
    let count = if hyphen_after_clitic {
        3
    } else if !last.is_word {
        if takes_symbol(orthography, middle, last) { 2 } else { 1 }
    } else if middle.text == "'" {
        around_apostrophe(orthography, earlier, left, middle, last)
    } else if middle.is_word {
        if last.touches && middle.text.ends_with('-') { 2 } else { 1 }
    } else if left.is_word && middle.touches && last.touches {
        if is_inner_symbol(left.text, middle.text, last.text) { 3 } else { 1 }
    } else {
        1
    };
    tokens.join_last(count);
}

fn recent(tokens: &Tokens, back: usize) -> Recent<'_> {
    tokens.len().checked_sub(back).map_or_else(Recent::default, |at| {
        let piece = &tokens.pieces[at];
        let text = &tokens.text[piece.text.clone()];
        let is_word = piece.class == Class::Spaced && text.len() < MAX_WORD_LEN;
        Recent { text, is_word, touches: !piece.after_space }
    })
}

/// Whether `symbol` is the end of `word`, as in `l'`, `U.S.` and `pre-`.
fn takes_symbol(orthography: &Orthography, word: Recent, symbol: Recent) -> bool {
    word.is_word
        && match symbol.text {
            "'" => orthography.is_proclitic(word.text) || orthography.is_clipped(word.text),
            "-" => symbol.touches,
            "." => is_dotted_abbreviation(word.text),
            _ => false,
        }
}

fn is_dotted_abbreviation(word: &str) -> bool {
    let is_initial = |part: &str| {
        (1..=2).contains(&part.chars().count()) && part.chars().all(char::is_alphabetic)
    };
    word.contains('.') && word.split('.').all(is_initial)
}

/// How many tokens become one, now that a word has followed an apostrophe.
fn around_apostrophe(
    orthography: &Orthography,
    earlier: Recent,
    left: Recent,
    apostrophe: Recent,
    right: Recent,
) -> usize {
    if orthography.is_enclitic(right.text) {
        return 2;
    }
    if !left.is_word {
        return 1;
    }
    let is_negation = orthography.contracts_negation
        && right.text.eq_ignore_ascii_case("t")
        && left.text.ends_with(['n', 'N']);
    if is_negation {
        // A lone `n` is what a treebank's `do n't` leaves, and its verb joins too.
        return if left.text.len() == 1 && earlier.is_word { 4 } else { 3 };
    }
    // "main-d'œuvre": after a hyphen, a clitic is part of the compound.
    let ends_in_clitic =
        left.text.rsplit_once('-').is_some_and(|(_, end)| orthography.is_proclitic(end));
    let is_split_suffix = orthography.has_apostrophe_suffixes
        && !apostrophe.touches
        && !right.touches
        && right.text.starts_with(char::is_lowercase);
    let is_one_word = apostrophe.touches && right.touches
        || ends_in_clitic
        || is_listed(orthography.word_beginnings, left.text)
        || right.text == "s" && !right.touches
        || is_split_suffix;
    if is_one_word { 3 } else { 1 }
}

/// Whether a symbol that touches a word on each side is inside one word.
fn is_inner_symbol(left: &str, symbol: &str, right: &str) -> bool {
    let between = |test: fn(char) -> bool| left.ends_with(test) && right.starts_with(test);
    match symbol {
        "_" | "@" | "·" | "״" | "׳" => true,
        "," | ":" => between(char::is_numeric),
        "&" => between(char::is_uppercase),
        // Not where a space is missing between two sentences.
        "." => {
            left.len() <= 2 || !right.starts_with(char::is_uppercase) || between(char::is_uppercase)
        }
        _ => false,
    }
}
