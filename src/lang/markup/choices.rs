//! ICU's plurals and selects: `{n, plural, one {# file} other {# files}}`.

use super::{PLACEHOLDER, balanced};

/// The case that every choice has, and that stands for those it lacks.
pub(super) const OTHER: &str = "other";

/// A choice inside so many others stays whole, and so becomes a placeholder.
const MAX_DEPTH: usize = 4;

/// `message` with the branch for `case` in the place of each choice.
pub(super) fn choose(message: &str, case: &str) -> String {
    choose_within(message, case, MAX_DEPTH)
}

/// The cases that the choices of `message` have, at any depth.
pub(super) fn cases(message: &str) -> Vec<&str> {
    let (mut cases, mut level) = (Vec::new(), vec![message]);
    for _ in 0..MAX_DEPTH {
        let braces = level
            .into_iter()
            .flat_map(|text| balanced(text, ['{', '}']).into_iter().map(move |span| &text[span]));
        let found: Vec<_>;
        (found, level) = braces.flat_map(branches).unzip();
        cases.extend(found);
    }
    cases
}

fn choose_within(message: &str, case: &str, depth: usize) -> String {
    let (mut chosen, mut done) = (String::new(), 0);
    for span in balanced(message, ['{', '}']).into_iter().filter(|_| depth > 0) {
        let branches = branches(&message[span.clone()]);
        let find = |wanted| branches.iter().find(|(case, _)| *case == wanted);
        if let Some((_, branch)) = find(case).or_else(|| find(OTHER)).or(branches.last()) {
            chosen += &message[done..span.start];
            chosen += &with_number_hidden(&choose_within(branch, case, depth - 1));
            done = span.end;
        }
    }
    chosen + &message[done..]
}

/// In a branch, `#` stands for the number, unless it is part of an entity.
fn with_number_hidden(branch: &str) -> String {
    branch.replace('#', PLACEHOLDER).replace(&format!("&{PLACEHOLDER}"), "&#")
}

/// The case and text of each branch, if what is in these braces is a choice.
fn branches(braces: &str) -> Vec<(&str, &str)> {
    let mut parts = braces[1..braces.len() - 1].splitn(3, ',').skip(1);
    let (Some("plural" | "select" | "selectordinal"), Some(body)) =
        (parts.next().map(str::trim), parts.next())
    else {
        return Vec::new();
    };
    let mut done = 0;
    let branch = |span: std::ops::Range<usize>| {
        let label = &body[std::mem::replace(&mut done, span.end)..span.start];
        let case = label.split_whitespace().next_back().unwrap_or(OTHER);
        (if case == "=1" { "one" } else { case }, &body[span.start + 1..span.end - 1])
    };
    balanced(body, ['{', '}']).into_iter().map(branch).collect()
}
