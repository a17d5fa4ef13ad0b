//! Reads from the source which module uses which, and follows re-exports to the definition.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, fs};

use itertools::Itertools;

/// The segments of a path, such as `["index", "graph"]`.
type Segments = Vec<String>;

/// Every module under `src/`, without its tests.
pub struct Crate(BTreeMap<Segments, Module>);

struct Module {
    text: String,
    tokens: Vec<String>,
    mentions: Vec<Mention>,
}

/// A path in a module's code.
struct Mention {
    path: Segments,
    /// The name that a `use` gives it.
    imported_as: Option<String>,
    is_reexport: bool,
}

/// One module's use of a name from this crate.
pub struct Use<'a> {
    pub user: &'a [String],
    pub definer: &'a [String],
    name: &'a str,
}

impl fmt::Display for Use<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} uses {} from {}", self.user.join("/"), self.name, self.definer.join("/"))
    }
}

impl Crate {
    pub fn read() -> Self {
        let mut source = Self(BTreeMap::new());
        source.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        source
    }

    fn add_folder(&mut self, folder: &Path, parent: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let mut module = parent.to_vec();
            match name {
                "tests" => continue,
                "mod" | "lib" => {}
                _ => module.push(name.to_owned()),
            }
            if path.is_dir() {
                self.add_folder(&path, &module);
            } else if path.extension().is_some_and(|it| it == "rs") {
                self.0.insert(module, Module::parse(&fs::read_to_string(&path).unwrap()));
            }
        }
    }

    /// Each module with its code and comments.
    pub fn texts(&self) -> impl Iterator<Item = (&[String], &str)> {
        self.0.iter().map(|(path, module)| (&path[..], &*module.text))
    }

    /// All uses but re-exports.
    pub fn uses(&self) -> impl Iterator<Item = Use<'_>> {
        self.0.iter().flat_map(move |(user, module)| {
            module.mentions.iter().filter(|it| !it.is_reexport).filter_map(move |it| {
                Some(Use { user, definer: self.definer(user, &it.path)?, name: it.path.last()? })
            })
        })
    }

    /// The module that defines what `path` means in the module `from`, if this crate has it.
    fn definer(&self, from: &[String], path: &[String]) -> Option<&[String]> {
        let mut at = from.to_vec();
        for (position, segment) in path.iter().enumerate() {
            let child = [&at[..], &path[position..=position]].concat();
            match segment.as_str() {
                "crate" => at.clear(),
                "pivot" if position == 0 && !self.0.contains_key(&child) => at.clear(),
                "super" => drop(at.pop()),
                "self" | "*" => {}
                _ if self.0.contains_key(&child) => at = child,
                _ if position == 0 => return None,
                _ => return self.look_up(from, &at, &path[position..]),
            }
        }
        Some(self.0.get_key_value(&at)?.0)
    }

    /// As [`Self::definer`], for a path that begins with an item of the module `at`.
    fn look_up(&self, from: &[String], at: &[String], path: &[String]) -> Option<&[String]> {
        let (at, module) = self.0.get_key_value(at)?;
        if module.defines(&path[0]) {
            return Some(at);
        }
        let mut visible =
            module.mentions.iter().filter(|it| it.is_reexport || from.starts_with(at));
        visible.find_map(|it| match it.imported_as.as_deref()? {
            "*" if it.is_reexport => self.definer(at, &[&it.path, path].concat()),
            name if name == path[0] => self.definer(at, &[&it.path, &path[1..]].concat()),
            _ => None,
        })
    }
}

impl Module {
    fn parse(text: &str) -> Self {
        let text = text.lines().take_while(|line| !line.ends_with("mod tests {")).join("\n");
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let tokens = code.flat_map(tokens).collect_vec();
        let mut mentions = Vec::new();
        let mut rest = &tokens[..];
        while !rest.is_empty() {
            let before = &tokens[..tokens.len() - rest.len()];
            if rest.get(1).is_some_and(|it| it == "::") && is_name(&rest[0]) {
                let mut before = before.iter().rev().map(String::as_str);
                let is_import = before.next() == Some("use");
                let is_reexport = is_import && matches!(before.next(), Some("pub" | ")"));
                parse_tree(&mut rest, Vec::new(), &mut |path, name| {
                    let imported_as = is_import.then_some(name);
                    mentions.push(Mention { path, imported_as, is_reexport });
                });
            } else {
                rest = &rest[1..];
            }
        }
        Self { text, tokens, mentions }
    }

    fn defines(&self, name: &str) -> bool {
        const KEYWORDS: [&str; 8] =
            ["const", "enum", "fn", "mod", "static", "struct", "trait", "type"];
        self.tokens
            .array_windows()
            .any(|[keyword, it]| it == name && KEYWORDS.contains(&&**keyword))
    }
}

fn is_name(token: &str) -> bool {
    token.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Names, `::`, and each other mark on its own.
fn tokens(line: &str) -> impl Iterator<Item = String> {
    let joined = line.chars().map(String::from).coalesce(|token, next| {
        match is_name(&token) && is_name(&next) || token == ":" && next == ":" {
            true => Ok(token + &next),
            false => Err((token, next)),
        }
    });
    joined.filter(|token| !token.trim().is_empty())
}

/// Takes a tree such as `a::{b, c::d as e}` off `tokens`, and gives each path with its name.
fn parse_tree(tokens: &mut &[String], mut path: Segments, found: &mut dyn FnMut(Segments, String)) {
    let take = |tokens: &mut &[String], mark| {
        tokens.first().is_some_and(|it| it == mark) && tokens.split_off_first().is_some()
    };
    if take(tokens, "{") {
        while !take(tokens, "}") && !tokens.is_empty() {
            parse_tree(tokens, path.clone(), found);
            take(tokens, ",");
        }
        return;
    }
    path.extend(tokens.split_off_first().cloned());
    if take(tokens, "::") {
        return parse_tree(tokens, path, found);
    }
    let name = match take(tokens, "as") {
        true => tokens.split_off_first(),
        false => path.iter().rfind(|&segment| segment != "self"),
    };
    let name = name.cloned().unwrap_or_default();
    found(path, name);
}
