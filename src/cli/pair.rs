//! `--pair`, which names files together with their languages.

use std::path::Path;

use itertools::Itertools;
use pivot::corpus::Input;
use pivot::{Error, Result};

/// The words of each `--pair`. The derive macro would merge them into one list.
pub struct PairFlag(Vec<Vec<String>>);

impl PairFlag {
    pub fn inputs(&self) -> Result<Vec<Input>> {
        self.0.iter().map(|words| parse(words)).flatten_ok().collect()
    }
}

impl clap::Args for PairFlag {
    fn augment_args(command: clap::Command) -> clap::Command {
        let flag = clap::Arg::new("pair").long("pair").value_name("LANG:FILE").num_args(2..);
        let help = "Files whose names don't say their languages: en:FILE de:FILE [links:FILE]";
        command.arg(flag.action(clap::ArgAction::Append).help(help))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for PairFlag {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let pairs = matches.get_occurrences::<String>("pair").into_iter().flatten();
        Ok(Self(pairs.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|pairs| *self = pairs)
    }
}

/// Parses the words of one `--pair`: `LANG:FILE LANG:FILE`, and `links:FILE` once, or twice
/// for the two directions. Words without a prefix that follow are paths of further corpora.
fn parse(words: &[String]) -> Result<Vec<Input>> {
    let (mut sides, mut links, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for word in words {
        match word.split_once(':').filter(|(prefix, _)| is_prefix(prefix)) {
            Some((_, "")) => return Err(pair_usage(&format!("`{word}` names no file"))),
            Some(("links", file)) => links.push(Path::new(file)),
            Some((language, file)) => sides.push((language, Path::new(file))),
            None if sides.len() == 2 => others.push(Input::path(word)),
            None => return Err(pair_usage(&format!("`{word}` names no language"))),
        }
    }
    let sides = sides.try_into().map_err(|_| pair_usage("it takes exactly two languages"))?;
    if links.len() > 2 {
        return Err(pair_usage("it takes one link file, or one for each direction"));
    }
    Ok(std::iter::once(Input::files(sides, &links)).chain(others).collect())
}

/// A single letter is a Windows drive.
fn is_prefix(text: &str) -> bool {
    text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

fn pair_usage(problem: &str) -> Error {
    Error::Request(format!("--pair: {problem}; write --pair en:FILE de:FILE [links:FILE]"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_has_two_languages_and_up_to_two_files_of_links() {
        let parse = |words: &str| parse(&words.split(' ').map(String::from).collect_vec());
        assert_eq!(parse("en:one de:two links:a links:b C:/more").unwrap().len(), 2);
        for wrong in ["en:a", "a b", "en:a de:b fr:b", "en:a de:b links:a links:b links:c"] {
            assert!(parse(wrong).unwrap_err().to_string().contains("--pair en:FILE de:FILE"));
        }
    }
}
