//! Puts the library's messages in the command's terms.
//!
//! The library names its options and functions in backticks. Here `max_words` becomes
//! `--max-words`, `edges: Tight` becomes `--edges tight`, and `build` becomes `pivot build`.

use std::fmt::Display;
use std::sync::LazyLock;

use clap::{Command, CommandFactory};
use pivot::Error;

/// The library's names that are not the ids of their flags, each with that id.
const RENAMED: [(&str, &str); 17] = [
    ("Input::pair", "pair"),
    ("LanguageModelSource::Arpa", "lm"),
    ("LanguageModelSource::None", "no_lm"),
    ("columns", "column"),
    ("destination", "index"),
    ("extra_text", "lm_text"),
    ("language", "lang"),
    ("link_order: SourceFirst", "link_order: src-first"),
    ("min_probability", "min_prob"),
    ("order", "lm_order"),
    ("path", "index"),
    ("pivots", "pivot"),
    ("protected", "protect"),
    ("source", "src"),
    ("stop_words", "stopwords"),
    ("symmetrization", "symmetrize"),
    ("translations", "translation"),
];

static PIVOT: LazyLock<Command> = LazyLock::new(super::Cli::command);

/// Rewords a message. Users' own text, which the library puts in double quotes, stays as it is.
pub fn reword(message: impl Display) -> String {
    let message = message.to_string();
    let (mut reworded, mut rest) = (String::new(), message.as_str());
    while let Some(start) = rest.find(['`', '"']) {
        let (before, mark) = (&rest[..start], &rest[start..=start]);
        let Some((inside, after)) = rest[start + 1..].split_once(mark) else { break };
        reworded += before;
        // Backticks that are part of a longer word belong to a file's name.
        let stands_alone = reworded.chars().next_back().is_none_or(|c| " (\n".contains(c))
            && after
                .trim_start_matches([',', ';', ':', '.', ')'])
                .chars()
                .next()
                .is_none_or(char::is_whitespace);
        match (mark == "`" && stands_alone).then(|| command_term(inside)).flatten() {
            Some(term) => reworded += &term,
            None => reworded.extend([mark, inside, mark]),
        }
        rest = after;
    }
    reworded + rest
}

/// Rewords an error, but not its path.
pub fn reword_error(error: &Error) -> String {
    let message = error.to_string();
    let words = match error {
        Error::Io { action, .. } => *action,
        Error::Input { problem, .. } | Error::Index { problem, .. } => problem,
        _ => &message,
    };
    message.replacen(words, &reword(words), 1)
}

/// The command for a function, or the flag for `field` or `field: value`.
fn command_term(name: &str) -> Option<String> {
    if PIVOT.find_subcommand(name).is_some() {
        return Some(format!("`pivot {name}`"));
    }
    let name = renamed(name);
    let (field, value) = name.split_once(": ").unzip();
    let id = field.map_or(name, renamed);
    let mut arguments = PIVOT.get_subcommands().flat_map(Command::get_arguments);
    let flag = arguments.find_map(|it| it.get_long().filter(|_| it.get_id() == id))?;
    Some(match value {
        None | Some("true") => format!("--{flag}"),
        Some(value) => format!("--{flag} {}", flag_value(value)),
    })
}

fn renamed(name: &str) -> &str {
    RENAMED.iter().find(|(old, _)| *old == name).map_or(name, |(_, id)| id)
}

/// A variant such as `PivotFirst` is `pivot-first` on the command line. Other values stay.
fn flag_value(value: &str) -> String {
    match value.starts_with(char::is_uppercase) {
        true => heck::AsKebabCase(value).to_string(),
        false => value.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_become_flags_and_functions_commands() {
        for (library, command) in [
            ("`top` is 0; lower `max_phrase_len`.", "--top is 0; lower --max-phrase-len."),
            ("choose some (see `pivots`), or `all: true`", "choose some (see --pivot), or --all"),
            (
                "`link_order: PivotFirst` or `link_order: SourceFirst`",
                "--link-order pivot-first or --link-order src-first",
            ),
            ("it needs `memory: 800M`, with `source: en`", "it needs --memory 800M, with --src en"),
            ("make one with `build`", "make one with `pivot build`"),
        ] {
            assert_eq!(reword(library), command);
        }
    }

    #[test]
    fn every_renamed_field_has_a_flag() {
        for (name, _) in RENAMED {
            assert!(command_term(name).is_some(), "{name}");
        }
    }

    #[test]
    fn other_text_stays() {
        for text in ["no column \"a `top` é\"", "`top`.en and a/`top`", "as in `0-0 1-2`", "a ` b"]
        {
            assert_eq!(reword(text), text);
        }
        let error = Error::Index { path: "my `top` file".into(), problem: "see `top`".into() };
        assert_eq!(reword_error(&error), "my `top` file: see --top");
    }
}
