//! Placeholders, escapes and addresses. Each reader gets the text before a sign, and the rest.

use super::{Mark, SPACE, is_letter, prefix, suffix};

/// Reads `%s`, `%1$.2f`, `%(name)s`, `%1`, `%name%`, `%<name>d`, `%[1]s`, `%#@name@` or `%%`.
pub(super) fn percent(before: &str, rest: &str) -> Option<(usize, Mark)> {
    let after = &rest[1..];
    if after.starts_with('%') {
        return Some((2, Mark::Text("%".into())));
    }
    let name = prefix(after, is_of_name);
    // Not the `%dx%` of `%dx%d`.
    if let Some(tail) = after[name.len()..].strip_prefix('%')
        && !name.is_empty()
        && !tail.starts_with(|c: char| {
            c.is_ascii_alphanumeric() || "%.(-@'".contains(c) && name.len() < 4
        })
    {
        return Some((name.len() + 2, Mark::Placeholder));
    }
    let enclosed = |(open, close): (&str, char)| {
        after
            .strip_prefix(open)?
            .trim_start_matches(|c| is_of_name(c) || c == '.')
            .strip_prefix(close)
    };
    if let Some(tail) = enclosed(("#@", '@')) {
        return Some((rest.len() - tail.len(), Mark::Placeholder));
    }
    let named = [("(", ')'), ("<", '>'), ("[", ']')].into_iter().find_map(enclosed);
    let format = named.unwrap_or(after);
    let options = prefix(format, |c| c.is_ascii_digit() || "$.*#+-'_".contains(c));
    let len = match conversion(&format[options.len()..]).len() {
        // Qt numbers its arguments, and gives them no type.
        0 => prefix(format, |c| c.is_ascii_digit()).len(),
        // A percentage that touches a word: "100%ig".
        _ if before.ends_with(|c: char| c.is_ascii_digit()) && !options.contains('$') => {
            return None;
        }
        letters => options.len() + letters,
    };
    (len > 0 || named.is_some()).then(|| (rest.len() - format.len() + len, Mark::Placeholder))
}

/// The letters that end a placeholder, as in `%lu` and `%PRODUCT`, but not a word after them.
fn conversion(text: &str) -> &str {
    let letters = prefix(text, |c| c.is_ascii_alphanumeric());
    let starts_word = |three: &[u8]| {
        three[0].is_ascii_lowercase()
            && three[1].is_ascii_uppercase()
            && three[2].is_ascii_lowercase()
    };
    match letters.as_bytes().windows(3).position(starts_word) {
        _ if text.starts_with('@') => "@",
        Some(last) => &letters[..=last],
        None => letters,
    }
}

/// The length of `$name`, `$(NAME)`, `$NAME$`, `$t(key)`, `:name`, `@name` or `@:key`.
pub(super) fn variable(before: &str, rest: &str) -> Option<usize> {
    let (sign, after) = rest.split_at(1);
    let opens_word =
        before.is_empty() || before.ends_with(|c: char| c.is_whitespace() || "(\"'«“„".contains(c));
    let (open, close) = match sign {
        "$" if after.starts_with("t(") => ("t(", ")"),
        "$" if after.starts_with("(^") => ("(^", ")"),
        "$" if after.starts_with('(') => ("(", ")"),
        "@" if opens_word && after.starts_with(':') => (":", ""),
        "$" => ("", "$"),
        ":" if opens_word && after.starts_with(char::is_lowercase) => ("", ""),
        // Laravel's `:Name`, but not French with its space on the wrong side.
        ":" if before.is_empty() => ("", ""),
        "@" if opens_word => ("", ""),
        _ => return None,
    };
    // After an opening mark comes the key of another message, such as `menu.open`.
    let is_of_key = |c| is_of_name(c) || !open.is_empty() && ".:".contains(c);
    let name = prefix(&after[open.len()..], is_of_key).trim_end_matches(['.', ':']);
    let end = 1 + open.len() + name.len();
    let closed = end + if rest[end..].starts_with(close) { close.len() } else { 0 };
    name.starts_with(|c: char| c.is_ascii_alphabetic()).then_some(closed)
}

/// The bytes before and after the sign that shows a web address, an e-mail address or a drive.
pub(super) fn address(before: &str, rest: &str) -> Option<(usize, usize)> {
    let scheme = suffix(before, |c| c.is_ascii_alphabetic());
    let is_path = rest.starts_with("://") && !scheme.is_empty()
        || rest.starts_with(":\\")
            && scheme.len() == 1
            && !before[..before.len() - 1].ends_with(is_letter)
        || rest.starts_with('.') && scheme == "www";
    let (start, end) = if is_path {
        (scheme, prefix(rest, |c| !c.is_whitespace() && !"<>\"“”«»、。（）「」".contains(c)).len())
    } else {
        let is_of_host = |c: char| c.is_alphanumeric() || is_letter(c) || ".-".contains(c);
        let host = prefix(rest.strip_prefix('@')?, is_of_host).trim_end_matches('.');
        let user = suffix(before, |c| is_of_host(c) || "_+".contains(c));
        if user.is_empty() || !host.contains('.') {
            return None;
        }
        (user, 1 + host.len())
    };
    let len = rest[..end].trim_end_matches(['.', ',', ';', '!', '?']).len();
    (len > 1).then_some((start.len(), len))
}

/// Reads an escape that a program has yet to undo: `\n`, `\'`, `\u00e9`, or MessageFormat's `''`.
pub(super) fn escape(before: &str, rest: &str) -> Option<(usize, Mark)> {
    let code = rest.strip_prefix("\\u").and_then(|it| u32::from_str_radix(it.get(..4)?, 16).ok());
    if let Some(character) = code.and_then(char::from_u32) {
        return Some((6, Mark::Text(character.to_string().into())));
    }
    let mark = match rest.get(..2)? {
        "\\n" => SPACE,
        // Not the `\temp` of a path.
        "\\r" | "\\t" if !rest[2..].starts_with(char::is_lowercase) => SPACE,
        "\\\"" => Mark::Text("\"".into()),
        "\\'" => Mark::Text("'".into()),
        "''" if before.ends_with(is_letter) && rest[2..].starts_with(is_letter) => {
            Mark::Text("'".into())
        }
        _ => return None,
    };
    Some((2, mark))
}

fn is_of_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
