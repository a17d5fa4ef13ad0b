//! The source has the shape that `docs/architecture.md` describes.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use imports::Crate;
use itertools::Itertools;

use crate::common::Workspace;

static SOURCE: LazyLock<Crate> = LazyLock::new(Crate::read);

/// The top-level modules, in the order of the page's first table.
fn layers() -> Vec<&'static str> {
    let page = include_str!("../../../docs/architecture.md");
    let rows = page.lines().skip_while(|line| !line.starts_with("| `src/`")).skip(2);
    let cells = rows.map_while(|row| row.split('|').nth(1));
    let entries = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    entries.map(|entry| entry.trim_end_matches(".rs").trim_end_matches('/')).collect()
}

#[test]
fn a_module_uses_only_those_above_it() {
    let layers = layers();
    let layer = |module: &[String]| {
        let name = module.first().map_or("lib", String::as_str);
        let position = layers.iter().position(|&layer| layer == name);
        position.unwrap_or_else(|| panic!("docs/architecture.md does not list {name}"))
    };
    let upward = SOURCE.uses().filter(|it| layer(it.definer) > layer(it.user)).join("\n");
    assert!(upward.is_empty(), "\n{upward}");
}

/// A subfolder counts as one file. A `mod.rs` may call the files that share its types.
#[test]
fn the_files_of_a_folder_have_no_import_cycle() {
    let mut edges = BTreeMap::new();
    for it in SOURCE.uses().filter(|it| !it.definer.starts_with(it.user)) {
        let depth = it.user.iter().zip(it.definer).take_while(|(a, b)| a == b).count();
        let [from, to] = [it.user, it.definer].map(|path| &path[..path.len().min(depth + 1)]);
        // The other test orders the top level.
        if depth > 0 {
            edges.entry((depth, from, to)).or_insert(it);
        }
    }
    let leads_back = |depth, from, to| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![to]);
        while let Some(file) = pending.pop() {
            let used = edges.keys().filter(|edge| (edge.0, edge.1) == (depth, file));
            pending.extend(used.map(|edge| edge.2).filter(|&next| seen.insert(next)));
        }
        seen.contains(from)
    };
    let cycles = edges.iter().filter(|&(&(depth, from, to), _)| leads_back(depth, from, to));
    let cycles = cycles.map(|(_, it)| it).join("\n");
    assert!(cycles.is_empty(), "\n{cycles}");
}

/// The library names fields, which `src/cli/wording.rs` turns into flags.
#[test]
fn only_the_command_names_its_flags() {
    fn flags(text: &str) -> impl Iterator<Item = &str> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        words.filter(|word| word.len() > 2 && word.starts_with("--"))
    }
    let completions = Workspace::new().succeed(&["completions", "bash"]).stdout;
    let known: BTreeSet<_> = flags(&completions).collect();
    assert!(known.contains("--max-phrase-len"));

    let library = SOURCE.texts().filter(|(module, _)| !module.starts_with(&["cli".into()]));
    let named = library.flat_map(|(module, text)| {
        let named = flags(text).filter(|flag| known.contains(flag));
        named.map(|flag| format!("{} names {flag}", module.join("/")))
    });
    assert_eq!(named.collect_vec(), [""; 0]);
}
