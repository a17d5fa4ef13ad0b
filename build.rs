//! Gives the ranking a fingerprint, so that lists that another ranking finished go unused, and all
//! the code a checksum, which does the same for the files in a work folder.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The files and folders whose code and weights decide a finished list.
const RANKING: [&str; 9] = [
    "src/index/graph",
    "src/index/lists.rs",
    "src/index/words",
    "src/lang/function_words.rs",
    "src/lang/negation.rs",
    "src/lang/profile",
    "src/rank/cutoff.rs",
    "src/rank/network.rs",
    "src/rank/pair",
];

/// Adds every file at or below `path`.
fn hash_all(path: &Path, hasher: &mut crc32fast::Hasher) -> io::Result<()> {
    let Ok(entries) = fs::read_dir(path) else {
        return fs::read(path).map(|it| hasher.update(&it));
    };
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.iter().try_for_each(|path| hash_all(path, hasher))
}

fn main() -> io::Result<()> {
    let mut source = crc32fast::Hasher::new();
    hash_all(Path::new("src"), &mut source)?;
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=SOURCE_CHECKSUM={:08x}", source.finalize());

    let mut files = Vec::new();
    for path in RANKING {
        match fs::read_dir(path) {
            Ok(entries) => files.extend(entries.flatten().map(|entry| entry.path())),
            Err(_) => files.push(path.into()),
        }
    }
    files.retain(|file| file.extension().is_some_and(|it| it == "rs" || it == "tsv"));
    files.sort();

    // Comments, layout and line ends change no list.
    let mut hasher = crc32fast::Hasher::new();
    for file in files {
        let text = fs::read_to_string(file)?;
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        code.flat_map(str::split_whitespace).for_each(|word| hasher.update(word.as_bytes()));
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join("fingerprint.rs"), hasher.finalize().to_string())
}
