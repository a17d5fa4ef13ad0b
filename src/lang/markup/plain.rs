//! Messages as their readers see them.

use itertools::Itertools;

use super::choices::{self, OTHER};
use super::{Mark, scan};

const SPACED_PLACEHOLDER: &str = " \u{fffc} ";

/// The most sentence pairs that the plurals and selects of one message give.
const MAX_CASES: usize = 8;

/// The sentence pairs of a message and its translation: one, or one for each case of a plural or
/// select that both have.
pub(crate) fn plain_pairs([one, other]: [&str; 2]) -> Vec<[String; 2]> {
    let pair = |one: &str, other: &str| alternatives([plain(one, other), plain(other, one)]);
    if !one.contains('{') && !other.contains('{') {
        return pair(one, other);
    }
    let theirs = choices::cases(other);
    let ours = choices::cases(one).into_iter().filter(|&case| case != OTHER).unique();
    let shared = ours.take(MAX_CASES - 1).filter(|case| theirs.contains(case));
    let in_case = |case| pair(&choices::choose(one, case), &choices::choose(other, case));
    shared.chain([OTHER]).flat_map(in_case).collect()
}

/// The one pair of a message and its translation, with the most general case of any choice.
pub(crate) fn plain_pair(messages: [&str; 2]) -> [String; 2] {
    let [one, other] = messages.map(|message| choices::choose(message, OTHER));
    [plain(&one, &other), plain(&other, &one)]
}

/// Symfony, Laravel and Vue write plurals as `one page|many pages`.
fn alternatives(pair: [String; 2]) -> Vec<[String; 2]> {
    if pair[0].contains('|') {
        let [ours, theirs] =
            pair.each_ref().map(|it| it.split('|').map(without_range).collect_vec());
        if ours.len() == theirs.len() && !ours.contains(&"") && !theirs.contains(&"") {
            return ours.into_iter().zip(theirs).map(|(a, b)| [a.into(), b.into()]).collect();
        }
    }
    vec![pair]
}

/// A plural form without the `[2,*]` or `]1,Inf[` that says when it is used.
fn without_range(form: &str) -> &str {
    let form = form.trim();
    let split = form.strip_prefix(['[', ']']).and_then(|rest| rest.split_once(['[', ']']));
    let is_range =
        |range: &str| range.contains(',') && range.contains(|c: char| c.is_ascii_digit());
    split.filter(|(range, _)| is_range(range)).map_or(form, |(_, text)| text.trim_start())
}

/// `message` without its markup, on one line. Its `translation` tells an identifier, which both
/// have, from a word with a mnemonic.
pub(crate) fn plain(message: &str, translation: &str) -> String {
    let (mut text, mut done) = (String::with_capacity(message.len()), 0);
    let spans = scan(message);
    // A message has one mnemonic.
    let keys = spans.iter().filter(|(_, mark)| matches!(mark, Mark::Mnemonic | Mark::Doubtful));
    let has_one_key = keys.count() == 1;
    for (span, mark) in spans {
        push_spaced(&mut text, &message[done..span.start]);
        done = span.end;
        match (mark, &message[span]) {
            (Mark::Doubtful, word) if has_one_key && !translation.contains(word) => {
                text.extend(word.split(['_', '&', '~']));
            }
            (Mark::Placeholder | Mark::Doubtful, _) => push_spaced(&mut text, SPACED_PLACEHOLDER),
            (Mark::Text(meant), _) => push_spaced(&mut text, &meant),
            (Mark::Formatting | Mark::Mnemonic, _) => {}
        }
    }
    push_spaced(&mut text, &message[done..]);
    text.truncate(text.trim_ascii_end().len());
    text
}

/// What takes the place of the `code` that a memory has set apart from its text: a placeholder, a
/// space for a line break, or nothing for formatting. `None` if it is no markup that we know.
pub(crate) fn stand_in(code: &str) -> Option<&'static str> {
    let marks = scan(code).into_iter().map(|(_, mark)| mark).collect_vec();
    if marks.contains(&Mark::Placeholder) {
        Some(SPACED_PLACEHOLDER)
    } else if marks.iter().any(|mark| matches!(mark, Mark::Text(it) if it.trim().is_empty()))
        || !code.is_empty() && code.trim().is_empty()
    {
        Some(" ")
    } else {
        (!marks.is_empty()).then_some("")
    }
}

/// Appends `more`, with one space for each run of spaces and control characters.
fn push_spaced(text: &mut String, more: &str) {
    let mut push = |piece: &str| {
        let is_after_space = text.is_empty() || text.ends_with(' ');
        text.push_str(if is_after_space { piece.trim_ascii_start() } else { piece });
    };
    // Without an early exit, the search is vectorised.
    let has_controls = more.bytes().fold(false, |found, byte| found | byte.is_ascii_control());
    if !has_controls && !more.contains("  ") {
        return push(more);
    }
    let words = more.split(|c: char| c == ' ' || c.is_ascii_control());
    Itertools::intersperse(words, " ").for_each(push);
}
